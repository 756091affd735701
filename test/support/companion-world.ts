import { pino } from "pino";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { connect } from "../../src/client/node.ts";
import { createCompanion } from "../../src/companion/index.ts";
import { createRoads, Terrain } from "../../src/index.ts";
import { defineWorld, startServer } from "../../src/server/index.ts";

export const OAKFORD = { x: 20.5, y: 20.5 };
export const STONEGATE = { x: 380.5, y: 20.5 };
/** A cell that was flooded after the map was made. */
export const FLOOD = { x: 100, y: 100 };
const NODES = {
  Oakford: OAKFORD,
  west: { x: 190.5, y: 20.5 },
  east: { x: 210.5, y: 20.5 },
  Stonegate: STONEGATE,
  fordWest: { x: 190.5, y: 180.5 },
  fordEast: { x: 210.5, y: 180.5 },
};
const EDGES = [
  ["Oakford", "west", "road"],
  ["west", "east", "bridge"],
  ["east", "Stonegate", "road"],
  ["west", "fordWest", "road"],
  ["fordWest", "fordEast", "bridge"],
  ["fordEast", "east", "road"],
];

/** Two towns and a river, whose near bridge is down. Nobody knows that yet. */
export function vale() {
  const row = (y) =>
    `${".".repeat(196)}${(Math.abs(y - 20) < 3 || Math.abs(y - 180) < 3 ? "." : "~").repeat(8)}${".".repeat(196)}`;
  return {
    terrain: Terrain.fromRows(
      Array.from({ length: 200 }, (_, y) => row(y)),
      { "~": { height: -3, water: 3 } },
    ),
    roads: createRoads({
      nodes: Object.entries(NODES).map(([id, at]) => ({ id, ...at })),
      edges: EDGES.map(([from, to, kind]) => ({ id: `${from}-${to}`, from, to, kind })),
    }),
    places: [
      { name: "Oakford", ...OAKFORD },
      { name: "Stonegate", ...STONEGATE },
    ],
  };
}

/** Serves the vale on a free loopback port until the test ends. */
export async function serveVale(companion = {}, options = {}, speed = 100) {
  const game = defineWorld({
    title: "Vale",
    kinds: { rider: { speed } },
    maps: {
      vale: {
        load: vale,
        onCreate(zone) {
          zone.setEdgeBlocked("west-east", true);
          zone.terrain.setCell(FLOOD.x, FLOOD.y, { height: -3, water: 3 });
        },
      },
    },
    newAccount: { map: "vale", kind: "rider", at: OAKFORD },
    companion: { collections: { pets: { schema: z.object({ legs: z.int() }), maxEntries: 2 } }, ...companion },
  });
  const server = await startServer({ game, port: 0, logger: pino({ level: "error" }), ...options });
  onTestFinished(() => server.close());
  const { url } = server;

  async function call(token, method, path, body, headers = {}) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { "content-type": "application/json" }),
        ...headers,
      },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const type = response.headers.get("content-type") ?? "";
    const read = type.includes("json") ? await response.json() : await response.body?.cancel();
    return { status: response.status, headers: response.headers, type, body: read };
  }

  /** An account that has joined, and so has a character. */
  async function player(account) {
    const token = await server.issueToken(account);
    const client = await connect(url, { token });
    onTestFinished(() => client.close());
    const api = createCompanion(url, { token });
    const listen = (from) => {
      const stream = api.events(from);
      const heard = { notebook: [], progress: [], "journey-end": [], heartbeat: [] };
      for (const [event, list] of Object.entries(heard)) stream.on(event, (value) => list.push(value));
      onTestFinished(() => stream.close());
      return { stream, heard };
    };
    return { token, client, id: client.me.id, api, listen, call: (...args) => call(token, ...args) };
  }
  return { url, server, call, player };
}
