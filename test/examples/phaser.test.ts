import { createServer } from "vite";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { faultsOf, launchBrowser } from "../support/browser.ts";
import { folderWith, listening } from "../support/command.ts";
import { installExample } from "../support/examples.ts";

const FOLDER = "examples/phaser";
const TILE = 16;
const PATIENTLY = { timeout: 30_000, interval: 20 };

beforeAll(() => installExample(FOLDER));

/** Runs in the page: what Phaser is drawing, in the map's pixels. */
function drawn() {
  const { sprites, cameras } = window.phaser.scene.scenes[0];
  const { x, y, anims, frame } = sprites.get(window.client.me.id);
  return {
    x,
    y,
    pose: anims.isPlaying ? anims.getName() : `frame ${frame.name}`,
    view: { x: cameras.main.scrollX, y: cameras.main.scrollY },
    playing: [...sprites.values()].filter((sprite) => sprite.anims.isPlaying).map((sprite) => sprite.anims.getName()),
  };
}

test("a farmer walks the Tiled map by keys and by click, with animations to match, and outlasts a restart", async () => {
  const data = folderWith();
  const start = (port) => listening(FOLDER, ["npm", "start", "--", "--port", port, "--data", data]);
  const world = await start("0");
  const site = await createServer({ root: FOLDER, logLevel: "warn", server: { host: "127.0.0.1", port: 0 } });
  onTestFinished(() => site.close());
  await site.listen();
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  // The game's own size, so that a pixel of the page is one of the map.
  const page = await browser.newPage({ viewport: { width: 480, height: 288 } });
  const faults = faultsOf(page);
  await page.goto(`${site.resolvedUrls.local[0]}?server=${world.url}`);
  await page.waitForFunction(() => window.phaser?.scene.scenes[0]?.sprites.get(window.client.me.id)?.x > 0);
  const farmer = () => page.evaluate(drawn);
  const until = (expected) => expect.poll(farmer, PATIENTLY).toMatchObject(expected);
  const standingOn = (column, row) => ({
    x: expect.closeTo((column + 0.5) * TILE, -0.5),
    y: expect.closeTo((row + 0.5) * TILE, -0.5),
    pose: expect.stringMatching(/^frame/),
  });
  const click = async (column, row) => {
    const { view } = await farmer();
    await page.mouse.click((column + 0.5) * TILE - view.x, (row + 0.5) * TILE - view.y);
  };
  await until(standingOn(19, 14));
  // A run can be over between two looks from outside, so the page notes every animation that starts.
  await page.evaluate(() => {
    window.played = [];
    window.phaser.scene.scenes[0].sprites
      .get(window.client.me.id)
      .on("animationstart", ({ key }) => window.played.push(key));
  });
  const played = (pose) => expect.poll(() => page.evaluate(() => window.played), PATIENTLY).toContain(pose);

  // A bush on row 10 stops it a radius short. It then stands, in the first frame of the row that faces north.
  await page.keyboard.down("w");
  await played("farmer run north");
  await until({ y: expect.closeTo(11.3 * TILE, -0.5), pose: "frame 12" });
  await page.keyboard.up("w");

  // Into the pen, whose gate is on its far side.
  await click(12, 19);
  await played("farmer run south");
  await played("farmer run west");
  await until(standingOn(12, 19));

  await until({ playing: expect.arrayContaining([expect.stringMatching(/^(hen|sheep) walk /)]) });
  expect(faults).toEqual([]);

  await world.stop("SIGTERM");
  await page.getByText("The connection was lost").waitFor();
  await start(new URL(world.url).port);
  await page.getByText("Click to walk").waitFor();
  await page.waitForFunction(() => window.client.me);
  await until(standingOn(12, 19));
  await click(13, 19);
  await until(standingOn(13, 19));
});
