import { expect, vi } from "vitest";
import wildlands from "../../examples/wildlands/game.ts";
import { connect } from "../../src/client/node.ts";
import { defineWorld, startServer } from "../../src/server/index.ts";

export const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 50 });

/** A client that speaks as the viewer does, and keeps all that it is told. */
async function joinAsViewer(url, token) {
  const client = await connect(url, { token });
  const heard = { notices: [], chat: [], actions: [], journal: [], fields: [], guide: undefined };
  const look = () => client.send("viewer/look", {});
  client.onMessage("viewer/notice", (text) => heard.notices.push(text));
  client.onMessage("viewer/chat", (line) => heard.chat.push(line));
  for (const topic of ["actions", "journal", "guide"])
    client.onMessage(`viewer/${topic}`, (value) => Object.assign(heard, { [topic]: value }));
  client.on("field", ({ entity, name, value }) => heard.fields.push({ id: entity.id, name, value }));
  client.on("welcome", () => {
    heard.actions = [];
    look();
  });
  look();
  const { id } = client.me;
  const seen = (kind) => {
    client.update();
    return [...client.entities.values()].filter((entity) => entity.kind === kind);
  };
  return {
    ...{ client, heard, id, seen },
    /** The values that a field has taken, in turn. */
    history: (name, of = id) =>
      heard.fields.flatMap((change) => (change.id === of && change.name === name ? [change.value] : [])),
    notice: (text) => eventually(() => expect(heard.notices).toContainEqual(expect.stringContaining(text))),
    line: (start) => heard.journal.find(({ text }) => text.startsWith(start)),
    async press(label) {
      await eventually(() => expect(heard.actions).toContainEqual(expect.objectContaining({ label, waitSeconds: 0 })));
      client.send("viewer/act", label);
    },
  };
}

/** Serves Wildlands from this process. Tests play through sockets, and reach into the zones to skip walks and waits. */
export async function serveWildlands(options = {}) {
  const zones = new Set();
  const served = { faults: [], land: undefined };
  const clients = [];
  const game = defineWorld({
    ...wildlands.definition,
    // Less ground to generate, since the tests arrive in many towns at once.
    viewRadius: 80,
    onStart(zone, ground, ...more) {
      zones.add(zone);
      if (zone.map === "wildlands") Object.assign(served, { zone, land: ground });
      wildlands.definition.onStart(zone, ground, ...more);
    },
  });
  const logger = { info() {}, warn() {}, error: ({ stack }, message) => served.faults.push(stack ?? message) };
  const server = await startServer({ game, port: 0, logger, ...options });
  const zoneOf = (id) => [...zones].findLast((zone) => zone.entity(id));
  const bodyOf = (id) => zoneOf(id)?.entity(id);

  async function join({ at, token } = {}) {
    const player = await joinAsViewer(server.url, token);
    const { id, client } = player;
    clients.push(client);
    await eventually(() => expect(client.me.fields.name).toMatch(/\w+ \w+/));
    const place = async (to) => {
      bodyOf(id).teleport(to);
      const { x, y } = bodyOf(id);
      await eventually(() => {
        client.update();
        expect(Math.hypot(client.me.x - x, client.me.y - y)).toBeLessThan(0.5);
      });
    };
    if (at) await place(at);
    return {
      ...player,
      place,
      name: client.me.fields.name,
      body: () => bodyOf(id),
      zone: () => zoneOf(id),
      pet: (kind) => bodyOf([...client.owned.values()].find((entity) => entity.kind === kind).id),
      walkTo: ({ x, y }) => client.me.travelTo({ x, y }, { nearest: true }).catch(() => {}),
    };
  }

  async function close() {
    for (const client of clients) client.close();
    await server.close();
  }
  return Object.assign(served, { join, zoneOf, bodyOf, close });
}
