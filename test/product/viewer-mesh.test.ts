import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launchBrowser } from "../support/browser.ts";
import { box, house, objOf } from "../support/levels.ts";
import { MIDDLE, openViewer, PATIENCE } from "../support/viewer.ts";

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

test("a level is drawn as its own mesh, shows what is walkable, and takes a click indoors", async () => {
  const level = objOf({ ...house(), Spawn: box([1.4, 0, -1.6], [1.6, 1, -1.4]) });
  const files = { "house.obj": new TextDecoder().decode(level) };
  const { page, faults, spotOf } = await openViewer(browser, ["house.obj", "--creatures", "0"], files);
  const button = page.locator("#walkable");
  await button.waitFor();
  expect(await spotOf()).toEqual({ x: 1, y: -2 });
  const view = { clip: { x: MIDDLE.x - 150, y: MIDDLE.y + 70, width: 40, height: 20 } };
  const plain = await page.screenshot(view);
  await page.keyboard.press("g");
  expect(await button.getAttribute("aria-pressed")).toBe("true");
  await expect.poll(async () => (await page.screenshot(view)).equals(plain), PATIENCE).toBe(false);

  // The roof and the upper floor are cut away, so the click means the ground floor.
  await page.mouse.click(MIDDLE.x + 70, MIDDLE.y);
  await expect.poll(async () => (await spotOf()).x, PATIENCE).toBeGreaterThan(3);
  expect(faults).toEqual([]);
});
