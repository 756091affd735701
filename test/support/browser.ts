import { chromium, type Page } from "playwright-core";
import { ensureBrowser } from "./find-browser.ts";

const FRAME_GAP_MS = 150;
/** Two presses on one spot count as two only with this much between them. */
export const DOUBLE_TAP_MS = 550;

/** Runs in the page. Drawing in software as often as it can, one page would take every core. */
function paceFrames(gapMs: number) {
  const [request, cancel] = [requestAnimationFrame, cancelAnimationFrame];
  const cancels = new Map<number, () => void>();
  globalThis.requestAnimationFrame = (callback) => {
    const id = window.setTimeout(() => {
      const frame = request((nowMs) => cancels.delete(id) && callback(nowMs));
      cancels.set(id, () => cancel(frame));
    }, gapMs);
    cancels.set(id, () => clearTimeout(id));
    return id;
  };
  globalThis.cancelAnimationFrame = (id) => {
    cancels.get(id)?.();
    cancels.delete(id);
  };
}

/** This list takes the place of Playwright's own. The address bar's pop-ups cost a second of CPU for each window. */
const UNWANTED_FEATURES = [
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "DestroyProfileOnBrowserClose", "PaintHolding", "HttpsUpgrades"],
  // These would call the browser's makers.
  ...["OptimizationHints", "NetworkTimeServiceQuerying", "PreconnectToSearch", "AimEnabled", "MediaRouter"],
];

/** WebGL is drawn in software, so that the tests run alike with and without a graphics card. */
export async function launchBrowser() {
  const browser = await chromium.launch({
    executablePath: ensureBrowser(),
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      // Through emulated graphics, putting a page together costs ten times as much.
      "--disable-gpu-compositing",
      `--disable-features=${UNWANTED_FEATURES}`,
    ],
  });
  const newContext = browser.newContext.bind(browser);
  // `newPage` comes through here too.
  browser.newContext = async (options) => {
    const context = await newContext(options);
    await context.addInitScript(paceFrames, FRAME_GAP_MS);
    return context;
  };
  return browser;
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
