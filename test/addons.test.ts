import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Terrain, WayfareError } from "../src/index.ts";
import { defineWorld, startServer } from "../src/server/index.ts";
import { Previews } from "../src/sim/journeys/previews.ts";
import { folderWith } from "./support/command.ts";
import { joinAs, runsIn, soon } from "./support/recordings.ts";

const YARD = {
  kinds: { hen: { speed: 5 } },
  maps: { yard: { load: () => ({ terrain: Terrain.flat(9, 9) }) } },
  newAccount: { map: "yard", kind: "hen" },
};

const weather = {
  name: "weather",
  messages: { toServer: { "weather/ask": "boolean" }, toClient: { "weather/now": "text" } },
  zone: ({ zone }) => ({
    onConnect({ send }) {
      const tell = () => send("weather/now", zone.data.sky ?? "clear");
      return { api: { tell }, onMessage: tell };
    },
    commands: {
      set(sky) {
        if (sky === "frogs") throw new WayfareError("invalid-argument", "No frogs.");
        zone.data.sky = sky.toLowerCase();
      },
    },
  }),
  observe() {
    let ticks = 0;
    const afterTick = () => {
      if (++ticks === 1) throw new Error("A broken gauge");
    };
    return { afterTick, queries: { ticks: () => ticks } };
  },
  serve({ route, ask, zoneOf }) {
    route({ method: "PUT", path: "/weather/:map", handle: ({ params, body }) => ask(params.map, "set", body.sky) });
    const handle = async ({ account, params }) => ask(await zoneOf(account), params.name);
    route({ method: "POST", path: "/weather/:name", for: "players", handle });
  },
};

async function serve(game, options = {}) {
  const errors = [];
  const logger = { info() {}, warn() {}, error: (_fields, message) => errors.push(message) };
  const server = await startServer({
    game: defineWorld({ ...YARD, ...game }),
    port: 0,
    admins: ["ada"],
    logger,
    ...options,
  });
  onTestFinished(server.close);
  const request = async (account, method, path, body = {}, signal = undefined) => {
    const headers = { authorization: `Bearer ${await server.issueToken(account)}`, "content-type": "application/json" };
    const response = await fetch(server.url + path, { method, headers, body: JSON.stringify(body), signal });
    return [response.status, await response.json()];
  };
  return { server, request, errors, join: async (account) => joinAs(server.url, await server.issueToken(account)) };
}

test("a game's own add-on has messages, a member on players, commands, queries and guarded routes", async () => {
  const data = folderWith();
  const game = {
    addons: [weather],
    messages: { toServer: { hi: "boolean" } },
    onMessage: { hi: (player) => player.weather.tell() },
  };
  const first = await serve(game, { data, record: join(data, "run.rec") });
  const set = (account, sky, map = "yard") => first.request(account, "PUT", `/weather/${map}`, { sky });
  expect(await set("bo", "Fog")).toMatchObject([403, { code: "forbidden" }]);
  expect(await set("ada", "Rain")).toEqual([200, null]);
  expect(await set("ada", "frogs")).toEqual([400, { code: "invalid-argument", message: "No frogs." }]);
  expect(await set("ada", 7)).toEqual([
    500,
    { code: "server-fault", message: expect.not.stringContaining("toLowerCase") },
  ]);
  for (const map of ["moon", "yard%23ada", "%23service%2Fx"]) expect((await set("ada", "Fog", map))[0]).toBe(400);
  expect((await first.request("bo", "POST", "/weather/ticks"))[1]).toBeGreaterThan(1);
  expect((await first.request("bo", "POST", "/weather/toString"))[0]).toBe(400);
  expect(first.errors).toEqual([expect.stringContaining("A broken gauge"), expect.stringContaining("toLowerCase")]);
  await first.server.close();
  expect(runsIn(join(data, "run.rec"))).toMatchObject([{ end: { hash: expect.any(String) } }]);

  const client = await (await serve(game, { data })).join("bo");
  const heard = [];
  client.onMessage("weather/now", (sky) => heard.push(sky));
  for (const type of ["weather/ask", "hi"]) client.send(type, true);
  await soon(() => heard).toEqual(["rain", "rain"]);
});

test.each([
  [{ addons: [{ name: "viewer" }] }, "is taken"],
  [{ addons: [{ name: "zone" }] }, "is taken"],
  [{ addons: [{ name: "a/b" }] }, "lower-case"],
  [{ addons: [{ name: "a", zone: 1 }] }, "a function"],
  [{ addons: [{ name: "a", messages: { toClient: { b: "text" } } }] }, '"a/…"'],
  [{ addons: [weather], messages: { toClient: { "weather/x": "text" } } }, "the weather's"],
])("%j is refused", (game, cause) => {
  expect(() => defineWorld({ ...YARD, ...game })).toThrow(cause);
});

test("a preview that is searching holds up nothing of its account's, and stops when its request has gone", async () => {
  const cancel = vi.fn();
  const search = vi.spyOn(Previews.prototype, "request").mockReturnValueOnce(cancel);
  onTestFinished(() => search.mockRestore());
  const { request, join, errors } = await serve({});
  const path = `/api/v1/entities/${(await join("bo")).me.id}`;
  const [order, gone] = [{ waypoints: [{ x: 1, y: 1 }] }, new AbortController()];
  request("bo", "POST", `${path}/preview`, order, gone.signal).catch(() => {});
  await soon(() => search.mock.calls.length).toBe(1);
  expect(await request("bo", "POST", `${path}/preview`, order)).toMatchObject([200, { status: "found" }]);
  expect((await request("bo", "PUT", `${path}/journey`, order))[0]).toBe(200);
  expect(cancel).not.toHaveBeenCalled();
  gone.abort();
  await expect.poll(() => cancel.mock.calls.length, { timeout: 5000 }).toBe(1);
  expect(errors).toEqual([]);
});
