import { readFileSync } from "node:fs";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/client/node.ts";
import { faultsOf, launchBrowser } from "../support/browser.ts";
import { folderWith, run, serve } from "../support/command.ts";

const GAME = `
import { Terrain } from "wayfare";
import { defineService, defineWorld } from "wayfare/server";
const load = () => ({ terrain: Terrain.flat(60, 60) });
export default defineWorld({
  title: "Vale",
  kinds: { hero: { speed: 5 } },
  maps: { town: { load }, cave: { load } },
  newAccount: { map: "town", kind: "hero" },
  services: { bell: defineService({ state: () => ({ rung: 0 }), on: { ring: ({ state }, times) => (state.rung += times) } }) },
  onJoin({ account, character }) {
    character.data.bag = new Map([["gold", 12n]]);
    if (account.startsWith("<")) throw new Error("No welcome for " + account);
  },
});`;
const MARKUP = '<img src="x"><b>eve</b>';
const PATIENT = { timeout: 30_000 };

const browser = await launchBrowser();
afterAll(() => browser.close());

async function start(...args: string[]) {
  const folder = folderWith({ "game.ts": GAME });
  const server = await serve(folder, ["game.ts", "--workers", "1", ...args]);
  const admin = (...words: string[]) => run(folder, "admin", "--url", server.url, ...words);
  async function join(account: string) {
    const client = await connect(server.url, { token: (await run(folder, "token", account)).stdout.trim() });
    onTestFinished(() => client.close());
    return { client, closed: new Promise((resolve) => client.on("close", resolve)) };
  }
  return { server, admin, join };
}

test("the command lists, moves, calls, exports, bans and deletes, in an admin's name", async () => {
  const { admin: asOwner, join } = await start("--admin", "root");
  const admin = async (...words: string[]) => {
    const { stdout, stderr } = await asOwner("--as", "root", ...words);
    return stdout + stderr;
  };
  const ann = await join("ann\u001b[2J");
  expect(await asOwner("players")).toMatchObject({ code: 1, stderr: expect.stringContaining("--as") });
  expect(await admin("players")).toMatch(/^ACCOUNT +ZONE.*\nann�\[2J +town/);
  expect(await admin("move", "ann\u001b[2J", "cave", "--at", "3.5,4.5")).toMatch(/^Moved/);
  expect(await admin("call", "bell", "ring", "3")).toBe("3\n");
  expect(JSON.parse(await admin("export", "ann\u001b[2J")).entities).toMatchObject([
    { map: "cave", x: 3.5, data: { bag: [["gold", "12"]] } },
  ]);
  await admin("ban", "ann\u001b[2J", "Spam", "--for", "2h");
  expect(await ann.closed).toMatchObject({ code: "banned" });
  expect(await admin("delete", "ann\u001b[2J")).toMatch(/^error: .*--yes/);
  expect(await admin("delete", "ann\u001b[2J", "--yes")).toMatch(/^Deleted/);
  expect(JSON.parse(await admin("log", "--json", "--limit", "2"))).toMatchObject([
    { by: "admin root", action: "deleteAccount" },
    { by: "admin root", action: "ban", detail: "Spam (for 2 h)" },
  ]);
});

test("the page needs the owner's link, shows the world, asks before it acts, and keeps text as text", async () => {
  const { server, join } = await start();
  const [ann, eve] = [await join("ann"), await join(MARKUP)];
  const page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  onTestFinished(() => page.close());
  const button = (name: string, within = page.locator("main")) => within.getByRole("button", { name, exact: true });
  const [dialog, rowOf] = [page.locator("dialog"), (hasText: string) => page.locator("tr", { hasText })];
  const text = (selector: string) => expect.poll(() => page.textContent(selector), PATIENT);
  const open = async (pane: string) => {
    await page.locator("nav button", { hasText: pane }).click();
    await page.locator("main section").first().waitFor();
  };

  await page.goto(`${server.url}/admin/`);
  await page.fill("[name=token]", ann.client.token);
  await page.keyboard.press("Enter");
  await text("[role=alert]").toContain("This is for admins");
  const faults = faultsOf(page);
  await page.fill("[name=token]", server.link);
  await page.keyboard.press("Enter");
  await text("article[aria-label=town]").toMatch(/running.*:\d+ · 2 entities.*mean [\d.]+ ms.*2 players/);
  await expect.poll(() => page.getAttribute("polyline.mean", "points"), PATIENT).toMatch(/^(\S+ ){2}/);

  await open("Services");
  await button("ring").click();
  await page.fill("[name=json]", "4");
  await button("Call", dialog).click();
  await text("output").toBe("ring answered 4");
  await page.click("summary");
  await text("pre").toContain('"rung": 4');

  await open("Players");
  await button("Kick", rowOf("ann")).click();
  await button("Cancel", dialog).click();
  await button("Move", rowOf("ann")).click();
  await page.fill("[name=zone]", "moon");
  await button("Move", dialog).click();
  await text("dialog [role=alert]").toBe('The game has no map "moon".');
  await page.fill("[name=zone]", "cave");
  await button("Move", dialog).click();
  await rowOf("cave").waitFor();
  await button("Kick", rowOf("ann")).click();
  await page.fill("[name=reason]", "Take a break");
  await button("Kick", dialog).click();
  expect(await ann.closed).toMatchObject({ code: "kicked", message: "Take a break" });
  await text("output").toBe("Kicked ann.");
  await button("Ban", rowOf(MARKUP)).click();
  await page.fill("[name=reason]", MARKUP);
  await button("Ban", dialog).click();
  expect(await eve.closed).toMatchObject({ code: "banned" });
  await text("section[aria-label=Bans]").toContain(`${MARKUP}${MARKUP}owner`);

  await page.setViewportSize({ width: 360, height: 740 });
  await page.getByLabel("Account").fill("ann");
  await button("Export").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button("Export", dialog).click()]);
  expect(JSON.parse(readFileSync(await download.path(), "utf8")).entities).toMatchObject([{ map: "cave" }]);
  await button("Delete").click();
  await page.fill("[name=typed]", "an");
  await page.keyboard.press("Enter");
  await text("dialog [role=alert]").toContain("not the account's name");
  await page.fill("[name=typed]", "ann");
  await page.keyboard.press("Enter");
  await text("output").toBe("Deleted ann.");

  const expected = {
    Overview: "cave",
    Players: MARKUP,
    Services: "bell",
    Faults: `No welcome for ${MARKUP}`,
    Audit: MARKUP,
  };
  for (const [pane, words] of Object.entries(expected)) {
    await open(pane);
    await text("main").toContain(words);
    expect(await page.locator("img, b").count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
  const actions = await page.locator("td[data-label=Did]").allTextContents();
  expect(actions).toEqual(["delete", "export", "ban", "kick", "move", "call"]);
  expect(faults).toEqual([expect.stringContaining("400")]);
});
