// The companion against zones that come and go.
import { once } from "node:events";
import { createServer } from "node:http";
import { pino } from "pino";
import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../src/client/node.ts";
import { createCompanion, openNotebook } from "../src/companion/index.ts";
import { Terrain } from "../src/index.ts";
import { defineWorld, startServer } from "../src/server/index.ts";
import { folderWith } from "./support/command.ts";

const soon = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });
const START = { x: 5.5, y: 5.5 };
const SHRINE = { x: 20.5, y: 30.5, map: "isle" };
const logger = pino({ level: "error" });

function twoMaps(onIsleStart = () => {}) {
  const load = (name, at) => () => ({ terrain: Terrain.flat(64, 64), places: [{ name, x: at.x, y: at.y }] });
  return defineWorld({
    kinds: { rider: { speed: 60 }, mule: { speed: 60, fields: { name: "text" } } },
    maps: {
      town: {
        load: load("Market", START),
        portals: [{ name: "ferry", x: 40, y: 4, width: 4, height: 4, portal: { map: "isle" } }],
        onJoin({ zone, account, isNew }) {
          if (isNew) zone.spawn("mule", { at: START, owner: account }).set("name", "Burr");
        },
      },
      isle: { load: load("Shrine", SHRINE), entrance: START, onStart: onIsleStart },
      vault: { load: load("Hoard", START), instanced: {} },
    },
    newAccount: { map: "town", kind: "rider", at: START },
  });
}

async function serve(options) {
  const server = await startServer({ game: twoMaps(), logger, ...options });
  onTestFinished(() => server.close());
  const token = await server.issueToken("ada");
  return { server, token, api: createCompanion(server.url, { token }) };
}

async function joinOnce({ server, token, api }) {
  (await connect(server.url, { token })).close();
  await soon(async () => expect(await api.entities()).toHaveLength(2));
  return api.entities();
}

test("a route leads to another map, and after a restart an order starts the zone there", async () => {
  const data = folderWith();
  const first = await serve({ data, port: 0 });
  const [, { id }] = await joinOnce(first);
  await first.api.put("routes", "pilgrimage", { waypoints: [{ ...START, map: "town" }, SHRINE] });
  expect((await first.api.preview(id, { route: "pilgrimage" })).points.at(-1)).toMatchObject({
    x: 20.5,
    y: 30.5,
    map: "isle",
  });
  await first.api.travel(id, { route: "pilgrimage" });
  const arrival = { entity: id, reason: "arrived", map: "isle", name: "Market → Shrine", route: "pilgrimage" };
  await soon(async () => expect(await first.api.journeyEnds()).toMatchObject([arrival]));
  await first.server.close();

  const onIsleStart = vi.fn();
  const { api } = await serve({ data, port: 0, game: twoMaps(onIsleStart) });
  expect(await api.entity(id)).toMatchObject({ ...SHRINE, name: "Burr", journey: null });
  expect(onIsleStart).not.toHaveBeenCalled();
  await api.travel(id, { waypoints: [START] });
  expect(onIsleStart).toHaveBeenCalledOnce();
  await soon(async () => expect(await api.journeyEnds(1)).toMatchObject([{ reason: "arrived", at: START }]));
  await expect(api.chart("vault")).rejects.toMatchObject({ code: "unknown-map", status: 404 });
});

test("under a path of another server, a stream outlives a restart and makes up for what it missed", async () => {
  const http = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void http.close().closeAllConnections());
  await once(http, "listening");
  const data = folderWith();
  const first = await serve({ data, server: http });
  const [{ id }] = await joinOnce(first);
  let away = false;
  const api = createCompanion(first.server.url, {
    token: first.token,
    fetch: (...request) => (away ? Promise.reject(new Error("No signal")) : fetch(...request)),
  });
  const stream = api.events();
  const notebook = openNotebook(api, stream);
  onTestFinished(() => [notebook, stream].forEach((each) => void each.close()));
  const [marks, ends] = [notebook.collection("marks"), []];
  stream.on("journey-end", ({ number }) => ends.push(number));
  await first.api.travel(id, { waypoints: [{ x: 9.5, y: 9.5 }] });
  await soon(() => expect(ends).toEqual([1]));

  away = true;
  await first.server.close();
  const second = await serve({ data, server: http });
  await second.api.put("marks", "well", { at: START });
  await second.api.travel(id, { waypoints: [START] });
  await soon(async () => expect(await second.api.journeyEnds()).toHaveLength(2));
  expect([stream.status, marks.entries.size]).toEqual(["reconnecting", 0]);
  away = false;
  await soon(() => expect([ends, [...marks.entries.keys()]]).toEqual([[1, 2], ["well"]]));
});

test("entities page by cursor", async () => {
  const world = await serve({ port: 0 });
  const [rider, mule] = await joinOnce(world);
  const page = async (query) => {
    const headers = { authorization: `Bearer ${world.token}` };
    return (await fetch(`${world.server.url}/api/v1/entities?${query}`, { headers })).json();
  };
  const { entities, cursor } = await page("limit=1");
  expect([entities, rider.name, mule.name]).toEqual([[rider], undefined, "Burr"]);
  expect(await page(`limit=1&cursor=${cursor}`)).toEqual({ entities: [mule] });
});

test("the way ahead holds no point of a map that no portal leads to", async () => {
  const world = await serve({ port: 0 });
  const [{ id }] = await joinOnce(world);
  const waypoints = [{ ...SHRINE, map: "vault" }];
  const { journey } = await world.api.travel(id, { waypoints });
  expect(journey.waypoints).toEqual(waypoints);
  expect(journey.ahead).not.toContainEqual({ x: SHRINE.x, y: SHRINE.y });
});

test("a dead creature is refused an order and a preview, in a player's words", async () => {
  const game = defineWorld({
    kinds: { rider: { speed: 5 } },
    maps: { town: { load: () => ({ terrain: Terrain.flat(9, 9) }), onJoin: ({ character }) => character.kill() } },
    newAccount: { map: "town", kind: "rider", at: START },
  });
  const { server, token, api } = await serve({ game, port: 0 });
  const client = await connect(server.url, { token });
  onTestFinished(() => client.close());
  const refusal = { status: 409, code: "entity-dead", message: "That creature is dead." };
  for (const ask of ["travel", "preview"])
    await expect(api[ask](client.me.id, { waypoints: [START] })).rejects.toMatchObject(refusal);
});
