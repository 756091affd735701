import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { MAX_COMMAND_BYTES } from "../src/protocol/commands.ts";
import { eventually, serveField } from "./support/field.ts";

const textAt = async (url, options) => (await fetch(url, options)).text();
const viaProxy = (address) => ({ headers: { "x-forwarded-for": address } });

/** A site with a page and a socket of its own. */
async function ownSite() {
  const site = createServer((request, response) => response.end(`mine: ${request.url}`));
  new WebSocketServer({ server: site }).on("connection", (socket) => socket.close(4000));
  onTestFinished(() => void site.close().closeAllConnections());
  await once(site.listen(0, "127.0.0.1"), "listening");
  return { site, origin: `http://127.0.0.1:${site.address().port}` };
}

test("on the user's own server, the world keeps to its path and leaves the rest as it was", async () => {
  const { site, origin } = await ownSite();
  const { server, join } = await serveField({ server: site, path: "/games/field" });
  expect(server.url).toBe(`${origin}/games/field`);
  expect(await (await join()).me.travelTo({ x: 7.5, y: 5.5 })).toMatchObject({ reason: "arrived" });
  expect(await textAt(`${server.url}/healthz`)).toBe('{"alive":true}');
  expect(await textAt(`${origin}/games/fields`)).toBe("mine: /games/fields");
  expect((await once(new WebSocket(`${origin}/chat`), "close"))[0]).toBe(4000);
  await server.close();
  expect(await textAt(`${server.url}/healthz`)).toBe("mine: /games/field/healthz");
});

test("the user's authenticate names the account, for sockets and the API, and its fault lets nobody in", async () => {
  const authenticate = async (token) => {
    if (token === "fatal") throw new Error(`the directory is down, and cannot look up ${token}`);
    return { "cookie of ann": "ann" }[decodeURIComponent(token ?? "")];
  };
  const { server, join, players, logged } = await serveField({ authenticate, guests: false });
  const token = encodeURIComponent("cookie of ann");
  const { id } = (await join(token)).me;
  const listed = await textAt(`${server.url}/api/v1/entities`, { headers: { authorization: `Bearer ${token}` } });
  expect(JSON.parse(listed).entities).toMatchObject([{ id }]);
  await join(await server.issueToken("bob"));
  await expect(join("forged")).rejects.toMatchObject({ code: "unauthorized" });
  await expect(join()).rejects.toMatchObject({ code: "unauthorized" });
  await expect(join("fatal")).rejects.toMatchObject({ code: "server-error" });
  expect([...players.keys()]).toEqual(["ann", "bob"]);
  expect(logged).toContain("error in signing a player in: the directory is down, and cannot look up [token]");
});

test("one address gets only its share of connections, and has it back when they close", async () => {
  const { openSocket, players } = await serveField({ guests: true, proxies: 1, limits: { connectionsPerAddress: 1 } });
  const first = await openSocket(viaProxy("192.0.2.1"));
  const refused = await openSocket(viaProxy("192.0.2.1"));
  expect(refused.lastNotice()).toMatchObject({ code: "too-many-connections" });
  await openSocket(viaProxy("192.0.2.2"));
  await eventually(() => expect(players.size).toBe(2));
  first.socket.close();
  await eventually(() => expect(players.size).toBe(1));
  await openSocket(viaProxy("192.0.2.1"));
  await eventually(() => expect(players.size).toBe(2));
});

test("too many orders and too large a frame each end their socket, and the metrics say which", async () => {
  const { server, join, openSocket } = await serveField({ limits: { ordersPerSecond: 2 } });
  const client = await join();
  for (let i = 0; i < 40; i++) client.travel(client.me.id, [{ x: 9.5, y: 5.5 }]).catch(() => {});
  const { socket, closed } = await openSocket();
  socket.send(new Uint8Array(MAX_COMMAND_BYTES + 1));
  expect((await closed)[0]).toBe(1009);
  await eventually(async () => {
    const metrics = await textAt(`${server.url}/metrics`);
    for (const code of ["too-many-orders", "message-too-large"])
      expect(metrics).toContain(`wayfare_dismissals_total{code="${code}"} 1`);
  });
});

test("a limit with a wrong name or value is refused", async () => {
  await expect(serveField({ limits: { conections: 5 } })).rejects.toThrow(/"connections".*"conections"/);
  await expect(serveField({ limits: { connections: 0 } })).rejects.toThrow(/limits\.connections/);
});

test("metrics count ticks, players and bytes, and neither they nor the list of zones go through a proxy", async () => {
  const { server, join } = await serveField();
  await join();
  await eventually(async () => {
    const metrics = await textAt(`${server.url}/metrics`);
    expect(metrics).toContain('wayfare_players{map="field"} 1\n');
    expect(metrics).toContain("wayfare_connections 1\n");
    expect(metrics).toMatch(/^wayfare_tick_seconds_count\{map="field"\} [1-9]/m);
    expect(metrics).toMatch(/^wayfare_socket_bytes_total\{direction="out"\} [1-9]/m);
    expect(metrics).toMatch(/^wayfare_store_lag_seconds\{map="field"\} \d/m);
  });
  const readiness = async (options) => JSON.parse(await textAt(`${server.url}/readyz`, options));
  expect(await readiness()).toMatchObject({ ready: true, units: [{ unit: "field", state: "running" }] });
  expect(await readiness(viaProxy("192.0.2.1"))).toEqual({ ready: true, failing: [] });
  expect((await fetch(`${server.url}/metrics`, viaProxy("192.0.2.1"))).status).toBe(403);
});
