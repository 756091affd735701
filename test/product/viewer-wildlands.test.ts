// Apart from the other tests of the viewer, so that those run while the stag walks.
import { resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { DOUBLE_TAP_MS, launchBrowser } from "../support/browser.ts";
import { MIDDLE, openViewer } from "../support/viewer.ts";

const browser = await launchBrowser();
const play = (...how) => openViewer(browser, ...how);
afterAll(() => browser.close());

test("in Wildlands, the guide has a newcomer send a stag, fell the bridge and see it turn back", async () => {
  const { page, faults, spotOf, notice } = await play([resolve("examples/wildlands/game.ts")]);
  const step = (title) => page.locator("#guide-title", { hasText: title }).waitFor();
  const home = await spotOf("Stag");
  await page.click("text=Send the stag");
  await page.waitForTimeout(DOUBLE_TAP_MS);
  await page.dblclick("text=Knock it down");
  await notice("The bridge falls");
  await step("It has seen, and turns back");
  // Only the other bridge is left to get it there.
  const [x, y] = (await notice("Stag arrived")).match(/\d+/g).map(Number);
  expect(Math.hypot(x - home.x, y - home.y)).toBeGreaterThan(130);
  await page.click("text=Mend the bridge");
  await notice("The bridge stands again");
  expect(faults).toEqual([]);
});

test("another creature of one's own can be sent somewhere, and switched to", async () => {
  const { page, faults, notice } = await play([resolve("examples/wildlands/game.ts")]);
  const stag = page.locator("#owned li", { hasText: "Stag" });
  await stag.getByText("Send").click();
  await page.mouse.click(MIDDLE.x - 60, MIDDLE.y + 40);
  await notice("Stag arrived");
  await stag.getByText("Switch").click();
  await stag.getByText("Stag (you)").waitFor();
  await page.locator(".place.distant:visible").first().click();
  await stag.getByText(/min to go/).waitFor();
  expect(faults).toEqual([]);
});
