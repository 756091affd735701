// Works a page as a person does, with a mouse or a finger, and only through what can be seen.
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { DOUBLE_TAP_MS } from "./browser.ts";

export const DESKTOP = { viewport: { width: 1200, height: 680 } };
export const PHONE = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true };

/** Runs in the page. A control may have to be scrolled to within its card, but nothing may lie over it. */
function obstructions() {
  const nameOf = (element) =>
    element?.id || element?.ariaLabel || element?.textContent.slice(0, 30) || element?.tagName;
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  const found = [];
  for (const control of shown("button, input, select, summary, a")) {
    const scrollers = [];
    for (let box = control.parentElement; box; box = box.parentElement) scrollers.push([box, box.scrollTop]);
    control.scrollIntoView({ block: "nearest" });
    const { left, top, width, height } = control.getBoundingClientRect();
    const spots = [
      [0.5, 0.5],
      [0.2, 0.2],
      [0.8, 0.2],
      [0.2, 0.8],
      [0.8, 0.8],
    ];
    const hits = spots.map(([across, down]) => document.elementFromPoint(left + across * width, top + down * height));
    const cover = hits.findIndex((hit) => !control.contains(hit));
    if (cover >= 0) found.push(`${nameOf(control)} is under ${nameOf(hits[cover]) ?? "the edge"}`);
    for (const [box, scrollTop] of scrollers) box.scrollTop = scrollTop;
  }
  const cards = shown(".card, #actions").map((card) => ({ name: nameOf(card), box: card.getBoundingClientRect() }));
  for (const [i, { name, box: a }] of cards.entries()) {
    if (a.left < 0 || a.top < 0 || a.right > innerWidth + 1 || a.bottom > innerHeight + 1)
      found.push(`${name} is cut off`);
    for (const { name: other, box: b } of cards.slice(i + 1))
      if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
        found.push(`${name} overlaps ${other}`);
  }
  return found;
}

export const obstructionsIn = (page: Page) => page.evaluate(obstructions);

/** Names over the world move aside at the next frame, so it allows for a few. */
export function expectAllReachable(page: Page, state = "") {
  const message = `${state} at ${JSON.stringify(page.viewportSize())}`;
  return expect.poll(() => obstructionsIn(page), { message, timeout: 15_000 }).toEqual([]);
}

export function handsOn(page: Page, { hasTouch = false }) {
  let last = { x: 0, y: 0, atMs: 0 };
  const devtools = page.context().newCDPSession(page);

  /** The events carry their own times, so that a pair stays a pair however busy the machine is. */
  async function pressAt(x: number, y: number, times = 1) {
    if (Math.hypot(x - last.x, y - last.y) < 30) await page.waitForTimeout(last.atMs + DOUBLE_TAP_MS - Date.now());
    const [input, startMs] = [await devtools, Date.now()];
    for (let clickCount = 1; clickCount <= times; clickCount++) {
      if (clickCount > 1) await page.waitForTimeout(250);
      const timestamp = (startMs + 250 * (clickCount - 1)) / 1000;
      const mouse = { x, y, timestamp, clickCount, button: "left" };
      const events = hasTouch
        ? [
            { type: "touchStart", touchPoints: [{ x, y }], timestamp },
            { type: "touchEnd", touchPoints: [], timestamp },
          ]
        : [
            { ...mouse, type: "mousePressed" },
            { ...mouse, type: "mouseReleased" },
          ];
      await Promise.all(events.map((event) => input.send(`Input.dispatch${hasTouch ? "Touch" : "Mouse"}Event`, event)));
    }
    last = { x, y, atMs: Date.now() };
  }

  /** Presses whatever is on top where the control is, so a covered one does nothing. */
  async function press(control: Locator | string | RegExp, times = 1) {
    const found =
      typeof control === "string" || control instanceof RegExp ? page.getByRole("button", { name: control }) : control;
    await found.waitFor();
    const { x, y, width, height } = await found.evaluate((element) => {
      element.scrollIntoView({ block: "nearest" });
      return element.getBoundingClientRect().toJSON();
    });
    await pressAt(x + width / 2, y + height / 2, times);
  }
  return { press, pressAt, tab: (name: string) => press(page.getByRole("tab", { name })) };
}
