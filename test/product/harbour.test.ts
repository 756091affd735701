import { resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { faultsOf, launchBrowser, untilDrawn } from "../support/browser.ts";
import { folderWith, serve } from "../support/command.ts";
import { PATIENCE } from "../support/viewer.ts";

test("two players meet in the harbour: one jumps onto a crate, and shoots the other", async () => {
  const server = await serve(folderWith(), [resolve("examples/harbour/game.ts")]);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const join = async (isSlow = false) => {
    const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
    page.setDefaultTimeout(PATIENCE.timeout);
    const faults = faultsOf(page);
    const held = [];
    // What a handler throws belongs to no test, so this one only holds the requests.
    if (isSlow) await page.route("**/drawing/files/**", (route) => void held.push(route));
    await page.goto(server.url);
    if (isSlow) {
      await page.getByText("The level is still loading.").waitFor();
      await page.waitForTimeout(2500);
      expect([held.length > 0, await page.locator("#world").getAttribute("aria-busy")]).toEqual([true, "true"]);
      // That lets the held requests go on.
      await page.unrouteAll();
    }
    await untilDrawn(page);
    const place = () => page.locator("#owned li small", { hasText: /^at / }).textContent();
    return { page, faults, place };
  };
  const [ann, bob] = [await join(), await join(true)];
  const start = await bob.place();

  await ann.page.keyboard.down("d");
  await expect.poll(ann.place, PATIENCE).toMatch(/^at -15,/);
  await ann.page.keyboard.press("Space");
  await expect.poll(ann.place, PATIENCE).toMatch(/^at -13,/);
  await ann.page.keyboard.up("d");

  await ann.page.keyboard.press("e");
  await ann.page.locator(".notice", { hasText: "A hit!" }).waitFor();
  await expect.poll(bob.place, PATIENCE).not.toBe(start);
  expect([...ann.faults, ...bob.faults]).toEqual([]);
});
