// Who a browser is, across tabs, restarts and worlds at one address.
import { decodeJwt } from "jose";
import { pino } from "pino";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { Terrain } from "../../src/index.ts";
import { defineWorld, startServer } from "../../src/server/index.ts";
import { launchBrowser } from "../support/browser.ts";
import { folderWith } from "../support/command.ts";

const browser = await launchBrowser();
afterAll(() => browser.close());
const game = defineWorld({
  kinds: { hero: { speed: 3 } },
  maps: { yard: { load: () => ({ terrain: Terrain.flat(8, 8) }) } },
  newAccount: { map: "yard", kind: "hero", at: { x: 4, y: 4 } },
});

/** One browser, and one address at which `serve` replaces the world. */
async function setUp() {
  const context = await browser.newContext({ viewport: { width: 320, height: 240 } });
  let [server, port] = [undefined, 0];
  onTestFinished(() => context.close().then(() => server.close()));
  const serve = async (data: string) => {
    await server?.close();
    server = await startServer({ game, data, port, logger: pino({ level: "error" }) });
    port = Number(new URL(server.url).port);
    return server;
  };
  const whoIs = async (page) => {
    await page.locator("#curtain").waitFor({ state: "hidden" });
    const { sub, owner } = decodeJwt(await page.evaluate(() => sessionStorage.getItem("wayfare-token")));
    return { account: sub, isOwner: owner !== undefined };
  };
  const visit = async (url = server.url) => {
    const page = await context.newPage();
    await page.goto(url);
    const now = () => expect.poll(() => whoIs(page).catch(() => undefined), { timeout: 30_000 });
    return { page, now, ...(await whoIs(page)) };
  };
  return { serve, visit };
}

test("each world at an address keeps its guest, in a new tab or an open one, and a second tab is another", async () => {
  const { serve, visit } = await setUp();
  const [town, cave] = [folderWith(), folderWith()];
  await serve(town);
  const first = await visit();
  const second = await visit();
  expect(second.account).not.toBe(first.account);
  await second.page.close();
  await first.page.close();
  await serve(cave);
  const caver = await visit();
  expect([first.account, second.account]).not.toContain(caver.account);
  await serve(town);
  await caver.now().toMatchObject({ account: first.account });
  await caver.page.close();
  await serve(cave);
  expect((await visit()).account).toBe(caver.account);
});

test("the owner's link, new at each start, gives its power to the same character, until a sign-out", async () => {
  const { serve, visit } = await setUp();
  const data = folderWith();
  await serve(data);
  const guest = await visit();
  expect(await guest.page.getByText("You are the owner").isVisible()).toBe(false);
  await guest.page.close();
  const owner = await visit(await (await serve(data)).ownerLink());
  expect(owner).toMatchObject({ account: guest.account, isOwner: true });
  await owner.page.close();
  const link = await (await serve(data)).ownerLink();
  const [again, beside] = [await visit(link), await visit(link)];
  expect([again.account, again.isOwner, beside.isOwner]).toEqual([guest.account, true, true]);

  const companion = await again.page.context().newPage();
  await companion.goto(link.replace("/#", "/companion#"));
  await companion.getByRole("button", { name: /^hero/i }).waitFor();
  await companion.close();

  await again.page.getByText("You are the owner").click();
  await again.page.getByRole("button", { name: "Sign out" }).click();
  await again.now().toMatchObject({ isOwner: false });
  await beside.now().toMatchObject({ isOwner: false });
  const remembered = await again.page.evaluate(() => JSON.parse(localStorage.getItem("wayfare-guests:/")));
  expect(remembered.filter(({ token }) => "owner" in decodeJwt(token))).toEqual([]);
});
