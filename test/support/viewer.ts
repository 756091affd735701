import { onTestFinished } from "vitest";
import { faultsOf, untilDrawn } from "./browser.ts";
import { folderWith, movingAiMap, serve } from "./command.ts";

const SCREEN = { width: 800, height: 560 };
export const MIDDLE = { x: SCREEN.width / 2, y: SCREEN.height / 2 };
export const PATIENCE = { timeout: 60_000 };
/** A corridor from west to east. Players enter in the middle of its first chunk. */
const CORRIDOR = movingAiMap(["@".repeat(32), ...Array(5).fill(`@${".".repeat(30)}@`), "@".repeat(32)]);

/** Serves a world, and opens its viewer as the owner. */
export async function openViewer(browser, args: string[], files = { "corridor.map": CORRIDOR }) {
  const server = await serve(folderWith(files), args);
  const page = await browser.newPage({ viewport: SCREEN });
  page.setDefaultTimeout(PATIENCE.timeout);
  const faults = faultsOf(page);
  onTestFinished(() => page.close());
  await page.goto(server.link);
  await untilDrawn(page);
  /** The cell that the roster gives for a creature, once it stands. */
  const spotOf = async (name = "(you)") => {
    const text = await page.locator("#owned li", { hasText: name }).locator("small", { hasText: /^at / }).textContent();
    const [x, y] = text.match(/-?\d+/g).map(Number);
    return { x, y };
  };
  const notice = (text) => page.locator(".notice", { hasText: text }).last().textContent();
  return { page, faults, server, spotOf, notice };
}
