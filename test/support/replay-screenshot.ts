// Takes docs/images/replay.jpg from the built package: npx tsx test/support/replay-screenshot.ts
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../../src/client/node.ts";
import type { ViewerGame } from "../../src/server/index.ts";
import { launchBrowser, untilDrawn } from "./browser.ts";

const SCREEN = { width: 1300, height: 800 };
const folder = mkdtempSync(join(tmpdir(), "wayfare-picture-"));
const recording = join(folder, "wildlands.rec");

async function whileRunning<Result>(args: string[], use: (url: string) => Promise<Result>) {
  const child = spawn(process.execPath, ["dist/cli/main.js", ...args, "--port", "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  try {
    for await (const text of child.stdout.iterator({ destroyOnReturn: false })) {
      const url = /http:\S+#token=\S+/.exec(String(text));
      if (url) return await use(url[0]);
    }
    throw new Error(`wayfare ${args[0]} ended before it listened.`);
  } finally {
    child.kill();
    await closed;
  }
}

/** Follows the guide: sends the stag off, and knocks down the bridge ahead of it. Gives the tick before that. */
async function play(link: string) {
  const [url, token] = link.split("/#token=");
  const game = await connect<ViewerGame>(url, { token });
  const joinedAt = Math.ceil(game.tick);
  await new Promise<void>((done) => {
    game.onMessage("viewer/guide", (step) => {
      const action = step?.action;
      if (action?.send !== undefined) game.travel(action.send, [action.at], { nearest: true }).catch(() => {});
      else if (action) done(game.send("viewer/bridge", action.at));
    });
    game.send("viewer/look", {});
  });
  await sleep(20_000);
  game.close();
  return joinedAt;
}

const browser = await launchBrowser();
try {
  const joinedAt = await whileRunning(
    ["serve", "examples/wildlands/game.ts", "--data", folder, "--record", recording],
    play,
  );
  await whileRunning(["replay", recording, "examples/wildlands/game.ts", "--tick", `${joinedAt}`], async (url) => {
    const page = await browser.newPage({ viewport: SCREEN });
    page.setDefaultTimeout(300_000);
    await page.goto(url);
    await untilDrawn(page);
    await page.keyboard.press("KeyI");
    await page.locator("#budgets").waitFor();
    // The stag stands 3 m east of the player.
    await page.mouse.click(SCREEN.width / 2 + 77, SCREEN.height / 2 - 12);
    await page.locator("#explanation").waitFor();
    for (const layer of ["reachable", "believed", "held", "sleepers"])
      await page.dispatchEvent(`[name=${layer}]`, "click");
    await page.fill("#seek", `${joinedAt + 90}`);
    await page.locator("#inspector h2", { hasText: `tick ${joinedAt + 90}` }).waitFor();
    await page.locator("#seek").blur();
    await page.mouse.wheel(0, 350);
    await page.waitForTimeout(5000);
    await untilDrawn(page);
    await page.screenshot({ path: "docs/images/replay.jpg", quality: 80 });
  });
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
