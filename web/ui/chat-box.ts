import { onShortcut } from "../input/keyboard.ts";
import { chatOutbox } from "../net/chat-outbox.ts";
import type { Game } from "../net/join.ts";
import { byId, create } from "./dom.ts";

const MOST_LINES = 500;

/** Shown only for a game that has chat. */
export function showChat(game: Game): void {
  const [box, lines, input] = [byId("chat"), byId("chat-lines"), byId<HTMLInputElement>("chat-input")];
  game.onMessage("viewer/welcome", ({ hasChat }) => {
    box.hidden = !hasChat;
  });
  game.onMessage("viewer/chat", ({ from, text, channel }) => {
    const speaker = create("b", { textContent: channel ? `[${channel}] ${from}` : from });
    // One who has scrolled back to read is left there.
    const isAtEnd = lines.scrollHeight - lines.scrollTop - lines.clientHeight < 8;
    lines.append(create("p", { className: channel ? "channel" : "" }, speaker, new Text(` ${text}`)));
    if (lines.childElementCount > MOST_LINES) lines.firstChild?.remove();
    if (isAtEnd) lines.scrollTop = lines.scrollHeight;
  });
  const say = chatOutbox(game);
  box.onsubmit = (event) => {
    event.preventDefault();
    lines.scrollTop = lines.scrollHeight;
    if (input.value !== "") say(input.value);
    input.value = "";
    input.blur();
  };
  input.onkeydown = ({ code }) => {
    if (code === "Escape") input.blur();
  };
  for (const code of ["Enter", "NumpadEnter"]) onShortcut(code, () => input.focus());
  if (matchMedia("(pointer: coarse)").matches) input.placeholder = "Tap to chat";
}
