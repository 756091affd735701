const DOUBLE_TAP_MS = 500;
/** Pixels between the two taps of a pair. */
const DOUBLE_TAP_REACH = 24;
/** Controls that are meant to be pressed again and again. */
const REPEATING = "[data-repeats], .leaflet-bar";

/**
 * Makes a double tap on a button one action. The first tap often puts something else under the finger, such as Stop
 * where Send was, so the second is dropped whatever it lands on.
 */
export function ignoreDoubleTaps(): void {
  let first: { button: Element; event: PointerEvent } | undefined;
  let dropping = false;
  const buttonOf = ({ target }: Event): Element | null => (target as Element).closest("button, a");
  const isSecond = (event: PointerEvent): boolean =>
    first !== undefined &&
    event.timeStamp - first.event.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(event.clientX - first.event.clientX, event.clientY - first.event.clientY) < DOUBLE_TAP_REACH &&
    !(buttonOf(event) === first.button && first.button.closest(REPEATING));
  const drop = (event: Event): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };

  addEventListener(
    "pointerdown",
    (event) => {
      dropping = isSecond(event);
      if (dropping) drop(event);
    },
    true,
  );
  addEventListener(
    "click",
    (event) => {
      // A click without a count comes from a key.
      if (event.detail === 0) return;
      const button = buttonOf(event);
      if (dropping) drop(event);
      else first = button ? { button, event } : undefined;
    },
    true,
  );
}
