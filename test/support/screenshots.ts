// Takes the pictures in docs/images from the built package: npm run screenshots [-- viewer|companion]
// The viewer's picture is made smaller with pngquant, which must be on PATH.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect } from "../../src/client/node.ts";
import { launchBrowser, untilDrawn } from "./browser.ts";

const data = mkdtempSync(join(tmpdir(), "wayfare-pictures-"));
const command = ["dist/cli/main.js", "serve", "examples/wildlands/game.ts", "--port", "0", "--data", data];
const server = spawn(process.execPath, command, { stdio: ["ignore", "pipe", "inherit"] });
const [, url, secret] = /(http:\S+)\/(#token=\S+)/.exec(String(await once(server.stdout, "data")));
const browser = await launchBrowser();

async function viewer() {
  const page = await browser.newPage({ viewport: { width: 1440, height: 810 } });
  page.setDefaultTimeout(180_000);
  await page.goto(`${url}/?quality=high${secret}`);
  await untilDrawn(page);
  // The guide's second step frames the town, the river and the stag's way to the bridge.
  await page.dispatchEvent("#guide-action", "click");
  await page.getByText("Knock it down").waitFor();
  await page.waitForTimeout(3000);
  await untilDrawn(page);
  const path = "docs/images/wildlands.png";
  await page.screenshot({ path });
  execFileSync("pngquant", ["--force", "--strip", "--nofs", "--output", path, path]);
  await page.close();
}

async function companion() {
  const guest = await connect(url);
  guest.close();
  const phone = await browser.newPage({ viewport: { width: 360, height: 680 }, isMobile: true, hasTouch: true });
  phone.setDefaultTimeout(180_000);
  await phone.goto(`${url}/companion#token=${guest.token}`);
  await phone.getByRole("button", { name: /^Hound/ }).tap();
  await phone.getByRole("tab", { name: "Plan" }).tap();
  await phone.getByLabel("A place").selectOption("Briarwick");
  await phone.getByRole("button", { name: "Add place" }).tap();
  await phone.getByText(/min · /).waitFor();
  await phone.waitForTimeout(1000);
  await phone.locator(".leaflet-tile:not(.leaflet-tile-loaded)").first().waitFor({ state: "detached" });
  await phone.waitForTimeout(1000);
  await phone.screenshot({ path: "docs/images/companion.png" });
}

try {
  for (const take of [viewer, companion]) if ((process.argv[2] ?? take.name) === take.name) await take();
} finally {
  await browser.close();
  server.kill();
  await once(server, "close");
  rmSync(data, { recursive: true });
}
