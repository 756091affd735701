import { expect, test, vi } from "vitest";
import { subprotocolsFor } from "../../protocol/socket.ts";
import { admit, callerOf, isAmongOrAdmin } from "./admission.ts";
import { RefusalLimit } from "./refusals.ts";
import { Tokens } from "./tokens.ts";

const tokens = await Tokens.open();
const store = { readStanding: async () => ({}) };
const DEFAULTS = {
  tokens,
  proxies: 0,
  store,
  refusals: new RefusalLimit(60),
  guests: "loopback",
  build: "admins",
  admins: "owner",
  origins: [],
  authenticate: undefined,
};
const ELSEWHERE = { from: "203.0.113.9", host: "play.example" };

/** Judges a made-up request; no socket is opened. */
function knock({ from = "127.0.0.1", token = undefined, httpVersion = "1.1", ...headers } = {}, rules = {}) {
  const all = { host: "localhost:4000", "sec-websocket-protocol": subprotocolsFor(token).join(", "), ...headers };
  return admit({ headers: all, httpVersion, socket: { remoteAddress: from } }, { ...DEFAULTS, ...rules });
}

test.each([
  {},
  { from: "::1", host: "[::1]:4000" },
  { from: "::ffff:127.0.0.1", host: "127.0.0.1:4000", origin: "http://127.0.0.1:4000" },
  { origin: "http://localhost:5173" },
])("a guest on this machine comes in, and may build only if that is asked for: %j", async (request) => {
  expect(await knock(request)).toMatchObject({ visitor: { mayBuild: false }, guestToken: expect.any(String) });
  for (const rules of [{ build: "loopback" }, { admins: "loopback" }])
    expect(await knock(request, rules)).toMatchObject({ visitor: { mayBuild: true } });
});

test.each([
  ELSEWHERE,
  { from: "203.0.113.9" },
  { "x-forwarded-for": "203.0.113.9" },
  { forwarded: "for=203.0.113.9" },
  { host: "play.example", origin: "http://play.example" },
  { host: "127.0.0.1.example" },
  { httpVersion: "1.0" },
])("one from elsewhere, or through a proxy, comes in only when asked for and may not build: %j", async (request) => {
  expect(await knock(request)).toMatchObject({ refusal: { code: "unauthorized", retry: false } });
  expect(await knock(request, { guests: true, build: "loopback" })).toMatchObject({ visitor: { mayBuild: false } });
  expect(await knock(request, { guests: true, build: true })).toMatchObject({ visitor: { mayBuild: true } });
});

test("a page from another site is refused unless it is listed", async () => {
  for (const origin of ["https://game.example", "null"]) {
    expect(await knock({ origin })).toMatchObject({ refusal: { code: "forbidden-origin" } });
  }
  const listed = { origins: ["https://game.example"], guests: true };
  expect(await knock({ origin: "https://game.example" }, listed)).toHaveProperty("visitor");
});

test("a listed site's page is not this machine, even behind a proxy that leaves no trace", async () => {
  const [page, rules] = [{ origin: "https://game.example" }, { origins: ["https://game.example"] }];
  expect(await knock(page, rules)).toMatchObject({ refusal: { code: "unauthorized" } });
  expect(await knock({ ...page, token: await tokens.issue("ann") }, rules)).toMatchObject({
    visitor: { mayBuild: false },
  });
});

test("a guest's token resumes that guest, but only where guests are welcome", async () => {
  const { visitor, guestToken: token } = await knock();
  expect((await knock({ token })).visitor.account).toBe(visitor.account);
  expect((await knock()).visitor.account).not.toBe(visitor.account);
  expect(await knock({ token }, { guests: false })).toHaveProperty("refusal");
  expect(await knock({ token, ...ELSEWHERE })).toHaveProperty("refusal");
});

test("an account's token works from anywhere until it expires", async () => {
  const token = await tokens.issue("account-1", 1);
  const visitor = { account: "account-1", mayBuild: false, tokensFromMs: 0 };
  expect(await knock({ token, ...ELSEWHERE }, { guests: false })).toEqual({ visitor });
  vi.setSystemTime(Date.now() + 25 * 3_600_000);
  const late = await knock({ token });
  vi.useRealTimers();
  expect(late).toMatchObject({ refusal: { code: "unauthorized" } });
});

test("a wrong token is never taken for a new guest", async () => {
  const foreign = await (await Tokens.open()).issue("account-1");
  for (const token of [foreign, "nonsense", ""]) expect(await knock({ token })).toHaveProperty("refusal");
});

test("a guest's token from another world gives a new guest, where guests are taken", async () => {
  const token = await (await Tokens.open()).issue("guest:1");
  const { visitor, guestToken } = await knock({ token });
  expect([visitor.account === "guest:1", typeof guestToken]).toEqual([false, "string"]);
  expect(await knock({ token }, { guests: false })).toHaveProperty("refusal");
});

test("a page that was opened as a file is told what to do", async () => {
  expect((await knock({ origin: "null" })).refusal.message).toMatch(/file:\/\/.*Serve its folder/);
});

test("the game's own sign-in is asked first", async () => {
  const rules = { guests: false, authenticate: async (token) => (token === "ticket" ? "account-2" : undefined) };
  expect((await knock({ token: "ticket" }, rules)).visitor.account).toBe("account-2");
  expect(await knock({ token: "other" }, rules)).toHaveProperty("refusal");
});

test("the owner's secret makes a builder anywhere, unseen by the game, and no renewal outlasts it", async () => {
  const rules = { guests: false, authenticate: vi.fn(() => undefined) };
  const token = await tokens.issueOwnerSecret();
  const first = await knock({ token, ...ELSEWHERE }, rules);
  const again = await knock({ token: first.guestToken, ...ELSEWHERE }, rules);
  expect([first.visitor.mayBuild, again.visitor]).toEqual([true, first.visitor]);
  for (const admins of [[], ["ann"]]) expect(await knock({ token }, { ...rules, admins })).toHaveProperty("refusal");
  expect(rules.authenticate).not.toHaveBeenCalled();
  expect(await knock({ token }, { build: false })).toMatchObject({ visitor: { mayBuild: false } });
  expect(await knock({ token: await (await Tokens.open()).issueOwnerSecret() })).toHaveProperty("refusal");

  vi.setSystemTime(Date.now() + 8 * 86_400_000);
  const late = [await knock({ token }), await knock({ token: again.guestToken })];
  vi.useRealTimers();
  expect(late).toMatchObject([{ refusal: {} }, { visitor: { account: first.visitor.account, mayBuild: false } }]);
});

test("a named admin may build", async () => {
  for (const account of ["ann", "bo"]) {
    const { visitor } = await knock({ token: await tokens.issue(account) }, { admins: ["ann"] });
    expect(visitor.mayBuild).toBe(account === "ann");
  }
});

test("a page on another port of this machine cannot sign in with the browser's cookie", async () => {
  const rules = { guests: false, authenticate: (token, { headers }) => token ?? headers.cookie };
  const [cookie, origin] = ["ann", "http://localhost:5173"];
  expect(await knock({ cookie, origin }, rules)).toHaveProperty("refusal");
  for (const verdict of [
    knock({ cookie, origin: "http://localhost:4000" }, rules),
    knock({ cookie, origin }, { ...rules, origins: [origin] }),
    knock({ token: "ann", origin }, rules),
  ])
    expect(await verdict).toMatchObject({ visitor: { account: "ann" } });
});

test("while the store is away no player gets past a ban, and admins can still see what is wrong", async () => {
  const rules = { ...DEFAULTS, store: { readStanding: () => Promise.reject(new Error("Away")) } };
  const bearing = (token) => ({ headers: { authorization: `Bearer ${token}` }, socket: {} });
  const ann = bearing(await tokens.issue("ann"));
  await expect(callerOf(ann, rules)).rejects.toThrow("Away");
  expect(await isAmongOrAdmin(false, ann, { ...rules, admins: ["ann"] })).toBe(true);
  expect(await callerOf(bearing(await tokens.issueOwnerSecret()), rules)).toMatchObject({ isOwner: true });
});

test("a guest's token that is renewed just as it is revoked gives no token that works", async () => {
  const token = await tokens.issue("guest:1", 30, { issuedAt: Date.now() / 1000 - 60, paired: true });
  const revoked = { readStanding: async () => ({ tokensFromMs: Date.now() - 1000 }) };
  const { guestToken } = await knock({ token });
  expect(await tokens.read(guestToken)).toMatchObject({ paired: true });
  expect(await knock({ token: guestToken }, { store: revoked })).toMatchObject({ refusal: { code: "unauthorized" } });
});
