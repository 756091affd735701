import { afterAll, expect, test } from "vitest";
import { launchBrowser, untilDrawn } from "../support/browser.ts";
import { movingAiMap } from "../support/command.ts";
import { MIDDLE, openViewer, PATIENCE } from "../support/viewer.ts";

const browser = await launchBrowser();
const play = (...how) => openViewer(browser, ...how);
afterAll(() => browser.close());

test("a click walks the character there, and a reload keeps it", async () => {
  const { page, faults, server, spotOf, notice } = await play(["corridor.map", "--creatures", "20"]);
  const start = await spotOf();
  await page.mouse.click(MIDDLE.x + 150, MIDDLE.y);
  const [x, y] = (await notice("arrived")).match(/\d+/g).map(Number);
  // 150 pixels are a little over 8 m from where the camera starts.
  expect([x - start.x, y - start.y]).toEqual([8, 0]);
  await expect.poll(spotOf, PATIENCE).toEqual({ x, y });
  expect(await page.textContent("#in-view")).toBe("21");
  await page.reload();
  expect(await spotOf()).toEqual({ x, y });
  // So does the owner's link, when it is opened again.
  await page.evaluate(() => sessionStorage.clear());
  await page.goto(server.link.replace("#", "?again#"));
  expect(await spotOf()).toEqual({ x, y });
  expect(faults).toEqual([]);
});

test("WASD steers under 150 ms of round trip, and the server agrees where it ended", async () => {
  const { page, faults, spotOf } = await play(["corridor.map", "--creatures", "5"]);
  await page.click("#network summary");
  await page.fill("#delay", "150");
  await page.fill("#jitter", "20");
  await page.check("#prediction");
  await expect
    .poll(async () => Number.parseInt(await page.textContent("#round-trip"), 10), PATIENCE)
    .toBeGreaterThanOrEqual(140);

  // Held into the north-east corner, sliding along the wall on the way.
  const seen = [];
  await page.keyboard.down("KeyD");
  await page.keyboard.down("KeyW");
  await expect.poll(async () => seen[seen.push(await spotOf()) - 1], PATIENCE).toEqual({ x: 30, y: 1 });
  await page.keyboard.up("KeyD");
  await page.keyboard.up("KeyW");
  await page.waitForTimeout(1000);
  await page.reload();
  expect(await spotOf()).toEqual({ x: 30, y: 1 });
  expect(faults).toEqual([]);
});

test("a dragged wall bars the way until it is cleared", async () => {
  const { page, faults, notice } = await play(["corridor.map", "--creatures", "0"]);
  const drag = async (tool, from, to) => {
    await page.click(`[data-tool=${tool}]`);
    await page.mouse.move(MIDDLE.x + from[0], MIDDLE.y + from[1]);
    await page.mouse.down();
    await page.mouse.move(MIDDLE.x + to[0], MIDDLE.y + to[1], { steps: 4 });
    await page.mouse.up();
    await page.keyboard.press("Digit1");
  };
  await drag("wall", [36, 50], [36, -50]);
  await page.mouse.click(MIDDLE.x + 150, MIDDLE.y);
  await notice("as near as possible");
  await drag("clear", [0, 0], [70, 0]);
  await page.mouse.click(MIDDLE.x + 150, MIDDLE.y);
  await notice("arrived");
  expect(faults).toEqual([]);
});

test("it stays usable among 5,000 creatures", async () => {
  const files = { "plain.map": movingAiMap(Array(150).fill(".".repeat(150))) };
  const { page, faults, notice } = await play(["plain.map", "--creatures", "5000"], files);
  await page.locator("#in-view", { hasText: "5,001" }).waitFor();
  await page.mouse.click(MIDDLE.x + 100, MIDDLE.y + 40);
  await notice("arrived");
  expect(faults).toEqual([]);
});

test("a refused or dropped player is told so", async () => {
  const { page, server } = await play(["corridor.map"]);
  await page.goto(`${server.url}/?again#token=nonsense`);
  await page.locator("#curtain", { hasText: "not signed in to this world" }).waitFor();
  expect(page.url()).not.toContain("nonsense");
  await page.reload();
  await untilDrawn(page);
  await server.stop("SIGTERM");
  await page.locator("#curtain", { hasText: "Trying again" }).waitFor();
});
