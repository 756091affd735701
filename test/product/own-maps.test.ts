// A map as its author drew it, in the built command and a real browser.
import { decode, encode } from "fast-png";
import { afterAll, expect, test } from "vitest";
import { launchBrowser, untilDrawn } from "../support/browser.ts";
import { folderWith, run, serve } from "../support/command.ts";
import { objectLayer, tiledMap, tileLayer, tileset, voxChunk, voxFile, voxModel } from "../support/maps.ts";
import { MIDDLE, openViewer, PATIENCE } from "../support/viewer.ts";

const browser = await launchBrowser();
afterAll(() => browser.close());

/** One tile, whose left half is red and whose right half is blue. */
const HALVES = encode({
  width: 16,
  height: 16,
  channels: 3,
  data: Uint8Array.from({ length: 16 * 16 * 3 }, (_, i) => (i % 3 === (Math.floor(i / 3) % 16 < 8 ? 0 : 2) ? 255 : 0)),
});
const marks = [
  { name: "Enemy spawn", x: 8, y: 8 },
  { name: "Player", x: 168, y: 168 },
  { name: "Back door", x: 168, y: 88 },
];
const hall = JSON.stringify(
  tiledMap(21, 21, [tileLayer("Floor", Array(21).fill("1".repeat(21))), objectLayer("Marks", marks)], {
    tilesets: [tileset([], { image: "halves.png", imagewidth: 16 })],
  }),
);
const HALL = ["hall.tmj", "--collision", "none", "--creatures", "0"];

/** The share of a box's pixels in which one channel, counting from red, far outshines the others. */
async function shareOf(page, channel: number, clip = { x: MIDDLE.x + 30, y: MIDDLE.y - 20, width: 80, height: 40 }) {
  const { data, channels, width, height } = decode(await page.screenshot({ clip }));
  const pixels = Array.from({ length: width * height }, (_, i) => [...data.subarray(i * channels, i * channels + 3)]);
  const isPure = (pixel) => pixel.every((value, i) => i === channel || value < pixel[channel] / 3);
  return pixels.filter(isPure).length / pixels.length;
}

test("a Tiled map shows its tileset and its door in the viewer and the companion, and starts at its spawn", async () => {
  const { page, faults, spotOf } = await openViewer(browser, HALL, { "hall.tmj": hall, "halves.png": HALVES });
  expect(await spotOf()).toEqual({ x: 10, y: 10 });
  for (const channel of [0, 2]) await expect.poll(() => shareOf(page, channel), PATIENCE).toBeGreaterThan(0.3);
  await page.locator(".place", { hasText: "Back door" }).click();
  await expect.poll(spotOf, PATIENCE).toEqual({ x: 10, y: 5 });
  await page.keyboard.press("m");
  const tile = page.locator(".art canvas").first();
  await tile.waitFor();
  const { x, y, width, height } = await page.locator(".world-map").boundingBox();
  const middle = { x: x + width / 2 - 40, y: y + height / 2, width: 80, height: 60 };
  await expect.poll(() => shareOf(page, 0, middle), PATIENCE).toBeGreaterThan(0.2);
  expect(faults).toEqual([]);
});

test("the map panel lays out an isometric map of loose images as its editor does", async () => {
  const tiles = Array.from({ length: 3 }, (_, id) => ({ id, image: `${id}.png`, imagewidth: 16, imageheight: 16 }));
  const floor = tileLayer("Floor", Array(20).fill("123".repeat(7)));
  const tilesets = [{ firstgid: 1, name: "Loose", tilewidth: 16, tileheight: 16, columns: 0, tiles }];
  const map = tiledMap(21, 20, [floor], { orientation: "isometric", tileheight: 8, tilesets });
  const files = { "hall.tmj": JSON.stringify(map), ...Object.fromEntries(tiles.map(({ image }) => [image, HALVES])) };
  const { page, faults, spotOf } = await openViewer(browser, HALL, files);
  const from = await spotOf();
  await page.keyboard.press("m");
  await page.locator(".art canvas").first().waitFor();
  const { x, y, width } = await page.locator(".pin.chosen").boundingBox();
  // Straight up the picture is north-west on the ground. Below the pin is its name.
  await page.mouse.click(x + width / 2, y - 50);
  await page.getByRole("button", { name: /^Send/ }).click();
  await expect.poll(async () => (await spotOf()).x, PATIENCE).toBeLessThan(from.x - 2);
  const to = await spotOf();
  expect(Math.abs(to.x - from.x - (to.y - from.y))).toBeLessThanOrEqual(2);
  expect([faults, await page.getByText("missing").count()]).toEqual([[], 0]);
});

test("without its image it says so once, and is drawn as any other", async () => {
  const { page, faults, server, notice } = await openViewer(browser, HALL, { "hall.tmj": hall });
  expect(await notice("halves.png")).not.toContain("wayfare-test-");
  expect(await shareOf(page, 2)).toBe(0);
  await page.reload();
  await untilDrawn(page);
  expect((server.output.stdout + server.output.stderr).match(/halves\.png\W+ was not found/g)).toHaveLength(1);
  expect(faults).toEqual([]);
});

test("a roof is cut away round the player, and a click picks the floor under it", async () => {
  // A blue floor, under a smaller red roof.
  const square = (from, to, z, colour) =>
    Array.from({ length: (to - from) ** 2 }, (_, i) => [
      from + (i % (to - from)),
      from + Math.floor(i / (to - from)),
      z,
      colour,
    ]);
  const palette = Buffer.concat([Buffer.of(0, 0, 255, 255, 255, 0, 0, 255), Buffer.alloc(1016)]);
  const barn = voxFile(
    voxModel([31, 31, 5], [...square(0, 31, 0, 1), ...square(1, 30, 4, 2)]),
    voxChunk("RGBA", palette),
  );
  const { page, faults, spotOf } = await openViewer(browser, ["barn.vox", "--creatures", "0"], { "barn.vox": barn });
  const start = await spotOf();
  await expect.poll(() => shareOf(page, 2), PATIENCE).toBeGreaterThan(0.9);
  await page.mouse.click(MIDDLE.x + 150, MIDDLE.y);
  await expect.poll(spotOf, PATIENCE).toEqual({ x: start.x + 8, y: start.y });
  expect(faults).toEqual([]);
});

test("--creatures changes a stored world's wanderers, and a flag that can do nothing is refused", async () => {
  const folder = folderWith({ "yard.csv": "0,0,0,0\n".repeat(4) });
  const said = [];
  for (const flags of [
    ["--creatures", "3"],
    ["--creatures", "5"],
    ["--seed", "2"],
  ]) {
    const server = await serve(folder, ["yard.csv", "--workers", "0", ...flags]);
    await server.stop("SIGTERM");
    said.push(/\d+ wanderers are replaced.*/.exec(server.output.stdout)?.[0]);
  }
  expect(said).toEqual([
    undefined,
    "3 wanderers are replaced by 5, of seed 1",
    "5 wanderers are replaced by 5, of seed 2",
  ]);
  expect((await run(folder, "serve", "--record-zone", "yard")).stderr).toContain("--record-zone does not apply");
  expect((await run(folder, "serve", "--database", "postgres://ann:x/hunter@db/world")).stderr).toContain(
    "postgres://user:password@host:port",
  );
});
