import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Page } from "playwright-core";

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!found) throw new Error("The browser tests need Chromium or Chrome: put one on PATH, or its path in CHROMIUM.");
  return found;
}

/** WebGL is drawn in software, so that the tests run alike with and without a graphics card. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: findChromium(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
}

/** Waits until the player has joined and the terrain that has arrived is drawn. */
export async function untilDrawn(page: Page) {
  await page.locator("#in-view", { hasText: /\d/ }).waitFor();
  await page.locator("#world[aria-busy=false]").waitFor();
}

/** Collects a page's exceptions and console errors, which is where broken shaders show. */
export function faultsOf(page: Page) {
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  return faults;
}
