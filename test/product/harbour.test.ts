import { resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { faultsOf, launchBrowser, untilDrawn } from "../support/browser.ts";
import { folderWith, serve } from "../support/command.ts";
import { PATIENCE } from "../support/viewer.ts";

test("two players meet in the harbour: one jumps onto a crate, and shoots the other", {
  timeout: 180_000,
}, async () => {
  const server = await serve(folderWith(), [resolve("examples/harbour/game.ts")]);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const join = async (isSlow = false) => {
    const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
    page.setDefaultTimeout(PATIENCE.timeout);
    const faults = faultsOf(page);
    if (isSlow)
      await page.route("**/drawing/files/**", async (route) => {
        await page.getByText("The level is still loading.").waitFor();
        await page.waitForTimeout(2500);
        if ((await page.locator("#world").getAttribute("aria-busy")) !== "true") faults.push("Drawn without its level");
        await route.continue();
      });
    await page.goto(server.url);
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
