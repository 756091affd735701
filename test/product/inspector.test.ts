import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { faultsOf, launchBrowser, untilDrawn } from "../support/browser.ts";
import { BUILT_COMMAND, folderWith, listening, serve } from "../support/command.ts";
import { expectAllReachable, PHONE } from "../support/hands.ts";
import { joinAs, runsIn, soon, untilRecorded, yardGame } from "../support/recordings.ts";

const SCREEN = { width: 1000, height: 640 };
/** The hen stands 6 m east of the player, who is in the middle. */
const HEN = [SCREEN.width / 2 + 123, SCREEN.height / 2 - 8] as const;
const WALLED_OFF = "at(2, () => hen.travelTo({ x: 24, y: 8 }));";

const browser = await launchBrowser();
afterAll(() => browser.close());

async function open(url: string) {
  const page = await browser.newPage({ viewport: SCREEN });
  page.setDefaultTimeout(60_000);
  const faults = faultsOf(page);
  onTestFinished(() => page.close());
  await page.goto(url);
  await untilDrawn(page);
  return { page, faults, text: (selector: string) => soon(() => page.textContent(selector)) };
}

test("an admin clicks a creature, reads why it stands, and sees the overlays and budgets", async () => {
  const server = await serve(folderWith({ "game.ts": yardGame(WALLED_OFF) }), ["game.ts"]);
  // The link is pasted over a guest's open page.
  const { page, faults, text } = await open(server.url);
  expect(await page.locator("#inspect").count()).toBe(0);
  await Promise.all([page.waitForEvent("load"), page.goto(server.link)]);
  await untilDrawn(page);
  expect([page.url(), server.output.stderr.includes(server.secret)]).toEqual([`${server.url}/`, false]);
  const [operator] = await Promise.all([page.waitForEvent("popup"), page.click("#operate")]);
  await operator.locator(".who", { hasText: "owner" }).waitFor();
  await operator.close();
  await page.click("#inspect");
  await page.locator("#budgets").waitFor();
  await page.mouse.click(...HEN);
  await text("#explanation p").toBe('It has no order. Its last journey order ended with "no-route".');
  await text("[data-row='Last order']").toContain("journey to 24, 8: no-route");
  await text("[data-row=At]").toContain("16.50, 8.50");
  await text("[data-graph=tickMs] p").toMatch(/peak [\d.]+ of 16.7/);
  expect(await page.locator("#budgets figure").count()).toBe(6);

  // Of the ground by the hen: blue less red.
  const blueness = async () => {
    const clip = { x: SCREEN.width / 2 + 100, y: SCREEN.height / 2 - 60, width: 60, height: 30 };
    const { data, channels } = decode(await page.screenshot({ clip }));
    return (
      data.reduce((sum, value, i) => sum + ([-1, 0, 1][i % channels] ?? 0) * value, 0) / (clip.width * clip.height)
    );
  };
  const bare = await blueness();
  await page.check("[name=reachable]");
  await soon(blueness).toBeGreaterThan(bare + 30);
  await page.check("[name=held]");
  await soon(() => page.getAttribute("#plan .held", "d")).toBe("M1,1h30v30h-30z");

  await page.keyboard.press("KeyI");
  await page.locator("#inspector").waitFor({ state: "detached" });
  await text("#owned").toContain("at 10, 8");
  expect(faults).toEqual([]);
});

test("a player who is no admin is offered no inspector", async () => {
  const server = await serve(folderWith({ "game.ts": yardGame() }), ["game.ts", "--admin", "ada"]);
  const { page, faults } = await open(server.url);
  const [answer] = await Promise.all([page.waitForResponse("**/inspector"), page.reload()]);
  await untilDrawn(page);
  expect([await answer.json(), await page.locator("#inspect").count(), faults]).toEqual([{ admin: false }, 0, []]);
});

test("a replay is stepped, sought, played and inspected, and says where it left the recording", async () => {
  const folder = folderWith({ "game.ts": yardGame() });
  const path = join(folder, "run.rec");
  const server = await serve(folder, ["game.ts", "--record", path]);
  const joinedAt = Math.ceil((await joinAs(server.url)).tick);
  await untilRecorded(path, joinedAt + 90);
  await server.stop("SIGTERM");
  const { lastTick } = runsIn(path)[0];
  const strayAt = joinedAt + 60;
  writeFileSync(join(folder, "other.ts"), yardGame(`at(${strayAt}, () => hen.teleport({ x: 15.5, y: 8.5 }));`));
  const replay = await listening(folder, [
    ...BUILT_COMMAND,
    "replay",
    path,
    "other.ts",
    "--port",
    "0",
    "--tick",
    `${joinedAt}`,
  ]);
  const { page, faults, text } = await open(replay.link);
  const atTick = (tick: number) => text("#clock").toMatch(new RegExp(`^tick ${tick} · \\d`));
  await atTick(joinedAt);
  await text("#in-view").toBe("3");
  await page.click("#step");
  await page.keyboard.press("Period");
  await atTick(joinedAt + 2);
  await page.click("#back");
  await atTick(joinedAt + 1);

  await page.click("#inspect");
  await page.locator("#budgets").waitFor();
  await soon(async () => {
    await page.mouse.click(...HEN);
    return page.locator("#explanation").count();
  }).toBe(1);
  await page.check("[name=walkable]");
  await page.fill("#seek", `${strayAt - 1}`);
  await text("#inspector h2").toContain(`tick ${strayAt - 1}`);
  await text("#verdict").toBe("As recorded so far.");
  await text("[data-row=At]").toContain("16.50, 8.50");
  await page.click("#step");
  await text("#verdict").toContain(`Left the recording at tick ${strayAt}. It differs in positions`);
  await text("[data-row=At]").toContain("15.50, 8.50");

  await page.click("#speeds [value='16']");
  await soon(() => page.getAttribute("#speeds [value='16']", "aria-pressed")).toBe("true");
  await page.click("#play");
  await atTick(lastTick);
  await text("#play").toBe("Play");
  await expectAllReachable(page, "inspecting");
  await page.setViewportSize(PHONE.viewport);
  await expectAllReachable(page, "inspecting");
  await page.click("#inspect");
  await expectAllReachable(page, "replaying");
  expect(faults).toEqual([]);
  for (const path of ["replay/frame", "replay/control", "inspector"])
    expect((await fetch(`${replay.url}/${path}`, { method: "POST" })).status).toBe(403);
});
