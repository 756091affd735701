// Who owns the keyboard. A key belongs to the control that has the focus if that has a use for it, and else to the world.

/** The first that matches the focused element decides which key codes it keeps. */
const USES: [selector: string, codes: RegExp][] = [
  ["select, textarea, input:not([type=checkbox], [type=range])", /^/],
  ["[type=range]", /^(Arrow|Home|End|Page)/],
  ["#map-panel *", /^(Arrow|Equal|Minus|Escape|Space|(Numpad)?Enter)/],
  ["button, a, summary, [type=checkbox]", /^(Space|(Numpad)?Enter)/],
];

/** Hears the keys that are the world's, repeats included. None is while the curtain is down, or with a modifier. */
export function onWorldKey(listener: (event: KeyboardEvent) => void): void {
  addEventListener("keydown", (event) => {
    const { code, ctrlKey, metaKey, altKey, target } = event;
    const kept = USES.find(([selector]) => (target as Element).matches(selector))?.[1].test(code);
    if (!(kept || ctrlKey || metaKey || altKey || document.querySelector("#curtain:not([hidden])"))) listener(event);
  });
}

/** Runs `action` once for each press of a key that is the world's. */
export function onShortcut(code: string, action: () => unknown): void {
  onWorldKey((event) => {
    if (event.code !== code || event.repeat) return;
    event.preventDefault();
    action();
  });
}

/** A clicked control would keep Enter and Space for itself. Those in the map panel do, since the player works there. */
export function returnFocusAfterClicks(): void {
  addEventListener("click", ({ detail, target }) => {
    const control = (target as Element).closest<HTMLElement>("button, summary, [type=checkbox]");
    if (detail > 0 && control?.matches(":not(#map-panel *)")) control.blur();
  });
}
