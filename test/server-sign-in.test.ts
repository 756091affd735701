import { once } from "node:events";
import { request } from "node:http";
import { expect, test } from "vitest";
import { connect } from "../src/client/node.ts";
import { serveVale } from "./support/companion-world.ts";

async function pair(call, token) {
  const { code } = (await call(token, "POST", "/pairings")).body;
  return (await call(undefined, "POST", "/tokens", { code })).body.token;
}

const refusalOf = (url, token) =>
  connect(url, { token }).then(
    (client) => client.close(),
    ({ code, message }) => ({ code, message }),
  );

test("a ban ends the socket and open event streams at once, and refuses every token with its reason", async () => {
  const { url, server, call, player } = await serveVale();
  const [ann, bo] = [await player("ann"), await player("bo")];
  const phone = await pair(call, ann.token);
  const stream = await fetch(`${url}/api/v1/events`, { headers: { authorization: `Bearer ${phone}` } });
  await server.ban("ann", { reason: "Duplicating <swords>" });
  await expect.poll(() => ann.client.status).toBe("closed");
  expect(await stream.text()).toContain("event: heartbeat");
  const message = "This account is banned: Duplicating <swords>";
  for (const token of [ann.token, phone, await server.issueToken("ann")]) {
    expect(await refusalOf(url, token)).toEqual({ code: "banned", message });
    expect(await call(token, "GET", "/entities")).toMatchObject({
      status: 403,
      body: { code: "banned", detail: message },
    });
  }
  expect([bo.client.status, (await bo.call("GET", "/entities")).status]).toEqual(["connected", 200]);
  await server.unban("ann");
  expect((await call(phone, "GET", "/entities")).status).toBe(200);
});

test.each(["revokeTokens", "deleteAccount"])(
  "%s voids earlier tokens and pairing codes, and no later one",
  async (name) => {
    const { url, server, call, player } = await serveVale();
    const ann = await player("ann");
    const phone = await pair(call, ann.token);
    const { code } = (await ann.call("POST", "/pairings")).body;
    await ann.call("PUT", "/notebook/pets/rex", { legs: 4 });
    expect((await server.exportAccount("ann")).notebook).toEqual([
      { collection: "pets", key: "rex", value: { legs: 4 } },
    ]);
    await server[name]("ann");
    expect(await refusalOf(url, ann.token)).toEqual({ code: "unauthorized", message: "The token has been revoked." });
    expect((await call(phone, "GET", "/account")).status).toBe(401);
    expect((await call(undefined, "POST", "/tokens", { code })).status).toBe(401);
    const again = await player("ann");
    const kept = name === "revokeTokens";
    expect([again.id === ann.id, (await again.call("GET", "/notebook/pets/rex")).status]).toEqual([
      kept,
      kept ? 200 : 404,
    ]);
  },
);

test("a request for a pairing code that is under way when its token is revoked gets none", async () => {
  const { url, server, call, player } = await serveVale();
  const { token } = await player("ann");
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json", expect: "100-continue" };
  const slow = request(`${url}/api/v1/pairings`, { method: "POST", headers });
  const answered = once(slow, "response");
  await once(slow, "continue");
  // By the time that a later request is answered, this one's token has been accepted.
  await call(token, "GET", "/entities");
  await server.revokeTokens("ann");
  slow.end("{}");
  const [response] = await answered;
  expect(response.resume().statusCode).toBe(401);
});

test("authenticate gives claims, and refuses with a reason, a paired phone too", async () => {
  let subscribed = true;
  const seen = [];
  function authenticate(token, _request, known) {
    if (known) seen.push(known);
    if (token === "huge") return { account: "ann", claims: { text: "x".repeat(5000) } };
    if (token !== "ticket" && known?.account !== "ann") return undefined;
    return subscribed ? { account: "ann", claims: { role: "moderator" } } : { refuse: "Your subscription has ended." };
  }
  const logger = { info() {}, warn() {}, error: (_fields, message) => seen.push(message) };
  const { url, server, call } = await serveVale({}, { authenticate, logger });
  const phone = await pair(call, "ticket");
  const client = await connect(url, { token: phone });
  expect(await server.players()).toMatchObject([{ account: "ann", claims: { role: "moderator" } }]);
  expect(seen).toEqual([{ account: "ann", paired: true, issuedAtMs: expect.closeTo(Date.now(), -5) }]);
  client.close();
  expect(await refusalOf(url, "huge").then(() => seen.at(-1))).toMatch(/claims must be at most 4096 bytes/);

  subscribed = false;
  for (const token of ["ticket", phone]) {
    expect(await refusalOf(url, token)).toEqual({ code: "unauthorized", message: "Your subscription has ended." });
    expect((await call(token, "GET", "/account")).body).toMatchObject({
      status: 401,
      detail: "Your subscription has ended.",
    });
  }
});

test("an address that has had too many different tokens refused is not answered, and others are", async () => {
  let asked = 0;
  const authenticate = (token) => (++asked && token === "ticket" ? "ann" : undefined);
  const { url, server, call } = await serveVale({}, { authenticate, proxies: 1, limits: { refusalsPerMinute: 3 } });
  const statusOf = async (token, address = "203.0.113.9") =>
    (await call(token, "GET", "/account", undefined, { "x-forwarded-for": address })).status;
  const statuses = [];
  for (const token of ["stale", "stale", "stale", "stale", "ticket", "a", "b", "c", "ticket"])
    statuses.push(await statusOf(token));
  expect([statuses, asked]).toEqual([[401, 401, 401, 401, 200, 401, 401, 429, 429], 7]);
  expect([await statusOf("ticket", "203.0.113.10"), await statusOf(await server.issueToken("bo"))]).toEqual([200, 200]);

  const codes = [];
  for (const token of ["a", "b", "c", "d"]) codes.push((await refusalOf(url, token)).code);
  expect(codes).toEqual(["unauthorized", "unauthorized", "unauthorized", "rate-limit"]);
});

test("the operator's routes are for admins, whose names go in the audit log", async () => {
  const { url, server } = await serveVale({}, { admins: ["root"] });
  const post = async (account, name, body) => {
    const token = account && (await server.issueToken(account));
    const headers = { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) };
    return (await fetch(`${url}/admin/api/${name}`, { method: "POST", headers, body: JSON.stringify(body) })).status;
  };
  const ban = { account: "../x", reason: "Spam" };
  for (const name of ["status", "players", "ban", "exportAccount", "deleteAccount", "auditLog"])
    expect([await post(undefined, name, ban), await post("ann", name, ban)]).toEqual([401, 403]);
  for (const body of [{}, [], 7, { ...ban, forMs: -1 }, { ...ban, account: 7 }, { ...ban, reason: "x".repeat(501) }])
    expect(await post("root", "ban", body)).toBe(400);
  expect(await post("root", "ban", ban)).toBe(200);
  expect(await server.auditLog()).toMatchObject([{ by: "admin root", action: "ban", target: "../x" }]);
});
