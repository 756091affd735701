import { onWorldKey } from "../input/keyboard.ts";
import type { Game } from "../net/join.ts";
import { byId, create, setText } from "./dom.ts";

/** The game's actions as buttons. Each button lasts as long as its label, so that none is swapped under a click. */
export function showActions(game: Game): void {
  const bar = byId("actions");
  let buttons = new Map<string, HTMLButtonElement>();
  const makeButton = (label: string): HTMLButtonElement =>
    create(
      "button",
      { onclick: () => game.send("viewer/act", label) },
      create("kbd"),
      create("span", { textContent: label }),
    );

  game.onMessage("viewer/actions", (actions) => {
    const before = buttons;
    buttons = new Map(actions.map(({ label }) => [label, before.get(label) ?? makeButton(label)]));
    for (const [label, button] of before) if (!buttons.has(label)) button.remove();
    actions.forEach(({ label, hint = "", key = "", waitSeconds }, place) => {
      const button = buttons.get(label) as HTMLButtonElement;
      Object.assign(button, { title: hint, disabled: waitSeconds > 0, ariaKeyShortcuts: key.toUpperCase() });
      setText(button.firstChild as HTMLElement, waitSeconds > 0 ? `${waitSeconds} s` : key.toUpperCase());
      button.firstElementChild?.classList.toggle("wait", waitSeconds > 0);
      if (bar.children[place] !== button) bar.insertBefore(button, bar.children[place] ?? null);
    });
  });
  onWorldKey(({ code, repeat }) => {
    if (repeat) return;
    [...buttons.values()].find((button) => code === `Key${button.ariaKeyShortcuts}`)?.click();
  });
}
