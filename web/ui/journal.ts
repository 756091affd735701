import type { Commands } from "../input/commands.ts";
import type { Game } from "../net/join.ts";
import { byId, create, setText } from "./dom.ts";

/** The game's lines about the player: tasks, scores, and places that a click travels to. */
export function showJournal(game: Game, commands: Commands): void {
  const list = byId("journal");
  game.onMessage("viewer/journal", (lines) => {
    while (list.childElementCount > lines.length) list.lastChild?.remove();
    // Rows are kept, since a score may change several times a second and a click must not be lost to that.
    lines.forEach(({ text, done, at }, place) => {
      const row = (list.children[place] ??
        list.appendChild(create("li", {}, create("span"), create("button", { textContent: "Go" })))) as HTMLElement;
      const [words, go] = row.children as unknown as HTMLElement[];
      row.className = done === undefined ? "" : done ? "task done" : "task";
      setText(words, text);
      go.hidden = !at;
      go.onclick = () => at && commands.goTo(at);
    });
  });
}
