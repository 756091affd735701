// The pages off the straight path, by mouse and by finger. The tests share one server and one browser.
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/client/node.ts";
import { createCompanion } from "../../src/companion/index.ts";
import { faultsOf, launchBrowser, untilDrawn } from "../support/browser.ts";
import { DESKTOP, expectAllReachable, handsOn, obstructionsIn, PHONE } from "../support/hands.ts";
import { CELLAR_STEPS, servePagesWorld } from "../support/pages-world.ts";

const [{ server, zones, done, bodyOf }, browser] = await Promise.all([servePagesWorld(), launchBrowser()]);
afterAll(() => Promise.all([browser.close(), server.close()]));
const soon = (read) => expect.poll(read, { timeout: 30_000 });
let accounts = 0;

async function open(path, device, prepare = async () => {}) {
  const account = `player-${++accounts}`;
  const token = await server.issueToken(account);
  if (path === "companion") (await connect(server.url, { token })).close();
  const page = await browser.newPage(device);
  onTestFinished(() => page.close());
  page.setDefaultTimeout(30_000);
  const faults = faultsOf(page);
  await prepare(page);
  await page.goto(`${server.url}/${path}#token=${token}`);
  const see = (text) => page.getByText(text).first().waitFor();
  return { page, account, faults, see, api: createCompanion(server.url, { token }), ...handsOn(page, device) };
}

/** A closed square of wall round a spot. */
function wallIn(map, { x, y }, blocked = true) {
  for (let i = -3; i <= 3; i++)
    for (const [east, south] of [
      [i, -3],
      [i, 3],
      [-3, i],
      [3, i],
    ])
      zones[map].terrain.setCell(x + east, y + south, { blocked });
}

describe.each([
  [
    "a desktop",
    DESKTOP,
    [
      [1024, 600],
      [720, 900],
    ],
  ],
  [
    "a phone",
    PHONE,
    [
      [320, 568],
      [780, 360],
    ],
  ],
])("on %s", (_, device, otherSizes) => {
  test("every control of the viewer can be reached, and the keyboard and tools have one owner", async () => {
    const { page, account, faults, api, press, tab, see } = await open("", device);
    await untilDrawn(page);
    await press(page.locator("#chat-input"));
    await page.keyboard.type("mi2q\n");
    await see("Me mi2q");
    await page.locator("#inspect").waitFor();
    const sweep = async (state) => {
      for (const [width, height] of [...otherSizes, Object.values(device.viewport)]) {
        await page.setViewportSize({ width, height });
        await expectAllReachable(page, state);
      }
    };
    await sweep("playing");
    await press(/Inspect$/);
    await page.locator("#budgets").waitFor();
    await sweep("inspecting");
    await page.keyboard.press("KeyI");

    await api.put("routes", "r", { name: "Old road", waypoints: [{ x: 30, y: 20 }] });
    await press(/Map$/);
    await tab("Routes");
    await press(/^Old road/);
    await sweep("with the map");
    await press("Rename");
    await page.locator("input:focus").waitFor();
    await page.keyboard.type("qrm 2i wd\n");
    await see("qrm 2i wd");
    expect([done, await page.locator("[data-tool=walk][aria-pressed=true], #inspector").count()]).toEqual([[], 1]);
    await press(/^Forget/, 2);
    expect((await api.list("routes")).entries).toHaveLength(1);
    await press(/^Really forget/);
    await see("No saved routes yet");
    await page.keyboard.press("Escape");
    await page.locator("#map-panel").waitFor({ state: "hidden" });
    await page.keyboard.press("KeyQ");
    await soon(() => done.splice(0)).toEqual(["Quake"]);

    const inHand = () => page.locator("[data-tool][aria-pressed=true]").getAttribute("data-tool");
    await press(/Bridge$/);
    await soon(inHand).toBe("bridge");
    await press(/Bridge$/);
    await soon(inHand).toBe("walk");
    await press(/Bridge$/);
    await soon(inHand).toBe("bridge");
    await bodyOf(account).transfer({ map: "cellar", ...CELLAR_STEPS });
    await soon(inHand).toBe("walk");
    expect(faults).toEqual([]);
  });

  test("the companion acts once on a double tap, keeps what was typed, and shows what is true", async () => {
    const refuse = (route) => route.fulfill({ status: 503, json: { code: "unavailable", detail: "zone vale" } });
    const { page, account, api, press, pressAt, tab, see } = await open("companion", device, (page) =>
      page.route("**/maps/vale", refuse),
    );
    await see("The map did not arrive. The world cannot be reached just now.");
    await press("Try again");
    await page.unrouteAll({ behavior: "wait" });
    await page.locator(".pin.chosen").waitFor();

    await press(/^Castle/);
    await tab("Plan");
    await page.getByLabel("A place").selectOption("Stonegate");
    await press("Add place");
    await see(/\d+ min · \d+ m/);
    expect(await page.getByRole("button", { name: /^Send/ }).allTextContents()).toEqual(["Send Rider"]);
    await expectAllReachable(page, "planning");
    await press("Save route");
    await press("Rename");
    await page.locator("input:focus").waitFor();
    await page.keyboard.type("Long way");
    const [{ key, value }] = (await api.list("routes")).entries;
    await api.put("routes", key, { ...value, name: "Elsewhere" });
    await page.getByRole("button", { name: /^Elsewhere/ }).waitFor();
    await press("Rename");
    await see("changed on another device");
    expect(await page.getByLabel("New name").inputValue()).toBe("Long way");
    await press("Rename");
    await press(/^Send Rider along Long way/, 2);
    await press(/^Rider/);
    await see(/to go · Long way/);
    expect(bodyOf(account).journey).toMatchObject({ name: "Long way" });

    const trapped = { x: bodyOf(account).x, y: bodyOf(account).y };
    wallIn("vale", trapped);
    await see("Held up · Long way");
    wallIn("vale", trapped, false);
    await see(/to go · Long way/);
    await bodyOf(account).transfer({ map: "cellar", ...CELLAR_STEPS });
    await soon(() => page.getByLabel("The map on show").inputValue()).toBe("cellar");
    let [x, y] = [0, 0];
    await soon(async () => {
      // The map's frame may still be taking its size.
      const map = await page.getByRole("application").boundingBox();
      [x, y] = [map.x + map.width / 2, map.y + map.height / 2];
      const pin = await page.locator(".pin.chosen").boundingBox();
      return Math.hypot(pin.x + pin.width / 2 - x, pin.y + pin.height / 2 - y);
    }).toBeLessThan(20);

    await pressAt(x - 70, y - 70);
    await soon(() => page.locator(".summary b").textContent()).toMatch(/^\d+ s · \d+ m/);
    wallIn("cellar", CELLAR_STEPS);
    await see("Cannot get all the way there");
    wallIn("cellar", CELLAR_STEPS, false);
    await expectAllReachable(page, "warned");
  });
});

test("a covered control is found out", async () => {
  const { page } = await open("companion", PHONE);
  await page.getByRole("tab", { name: "Plan" }).waitFor();
  await page.locator("header").evaluate(({ style }) => Object.assign(style, { translate: "0 730px", zIndex: 9 }));
  expect(await obstructionsIn(page)).toContainEqual(expect.stringMatching(/^Plan is under/));
});
