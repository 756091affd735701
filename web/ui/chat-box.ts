import type { Game } from "../net/join.ts";
import { byId, create } from "./dom.ts";

const MOST_LINES = 50;

/** Shown only for a game that has chat. */
export function showChat(game: Game): void {
  const [box, lines, input] = [byId("chat"), byId("chat-lines"), byId<HTMLInputElement>("chat-input")];
  game.onMessage("viewer/welcome", ({ hasChat }) => {
    box.hidden = !hasChat;
  });
  game.onMessage("viewer/chat", ({ from, text, channel }) => {
    const speaker = create("b", { textContent: channel ? `[${channel}] ${from}` : from });
    lines.append(create("p", { className: channel ? "channel" : "" }, speaker, new Text(` ${text}`)));
    if (lines.childElementCount > MOST_LINES) lines.firstChild?.remove();
    lines.scrollTop = lines.scrollHeight;
  });
  box.onsubmit = (event) => {
    event.preventDefault();
    game.send("viewer/say", input.value);
    input.value = "";
    input.blur();
  };
  input.onkeydown = (event) => {
    // Or typing would steer.
    event.stopPropagation();
    if (event.code === "Escape") input.blur();
  };
  // A clicked button would keep the focus, and take the next Enter for itself.
  addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && target instanceof Element) target.closest("button")?.blur();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.target !== document.body) return;
    event.preventDefault();
    input.focus();
  });
}
