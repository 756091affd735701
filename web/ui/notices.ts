import { byId, create } from "./dom.ts";

const SHOWN_MS = 6000;
const MOST_SHOWN = 3;

export function notify(text: string): void {
  const list = byId("notices");
  const notice = create("p", { className: "notice", textContent: text });
  if (list.lastChild?.textContent === text) list.lastChild.remove();
  list.append(notice);
  if (list.childElementCount > MOST_SHOWN) list.firstChild?.remove();
  setTimeout(() => notice.remove(), SHOWN_MS);
}

/** Covers the page with a message, or uncovers it. */
export function showSplash(text: string | undefined): void {
  byId("curtain").hidden = text === undefined;
  byId("curtain-text").textContent = text ?? "";
}
