// Takes the pictures in docs/images from the built package: npm run screenshots. It needs pngquant.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchBrowser, untilDrawn } from "./browser.ts";

const PICTURE = "docs/images/wildlands.png";
const data = mkdtempSync(join(tmpdir(), "wayfare-picture-"));
const command = ["dist/cli/main.js", "serve", "examples/wildlands/game.ts", "--port", "0", "--data", data];
const server = spawn(process.execPath, command, { stdio: ["ignore", "pipe", "inherit"] });
const [url] = /http:\S+/.exec(String(await once(server.stdout, "data")));
const browser = await launchBrowser();
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 810 } });
  page.setDefaultTimeout(180_000);
  await page.goto(`${url}/?quality=high`);
  await untilDrawn(page);
  // The guide's second step frames the town, the river and the stag's way to the bridge.
  await page.dispatchEvent("#guide-action", "click");
  await page.getByText("Knock it down").waitFor();
  await page.waitForTimeout(3000);
  await untilDrawn(page);
  await page.screenshot({ path: PICTURE });
  execFileSync("pngquant", ["--force", "--strip", "--nofs", "--output", PICTURE, PICTURE]);
} finally {
  await browser.close();
  server.kill();
  await once(server, "close");
  rmSync(data, { recursive: true });
}
