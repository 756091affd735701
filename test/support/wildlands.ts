import { expect } from "vitest";
import { testWorld } from "wayfare/testing";
import wildlands from "../../examples/wildlands/game.ts";

/** A client that speaks as the viewer does, and keeps all that it is told. */
function asViewer(client, eventually) {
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
  const seen = (kind) => [...client.entities.values()].filter((entity) => entity.kind === kind);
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

/** Tests play through clients, and reach into the zones to skip walks and waits. */
export async function playWildlands() {
  // Less ground to generate, since the tests arrive in many towns.
  const world = await testWorld(wildlands, { viewRadius: 80, latencyMs: 40 });
  /** Waits until the assertions in `check` pass. */
  const eventually = (check) => world.until(() => [check()], { withinMs: 90_000 });
  const bodyOf = (id) => world.zoneOf(id)?.entity(id);
  const clients = [];

  async function join({ at, account = `account-${clients.length}` } = {}) {
    const player = asViewer(await world.join(account), eventually);
    const { id, client } = player;
    clients.push(client);
    await eventually(() => expect(client.me.fields.name).toMatch(/\w+ \w+/));
    const place = async (to) => {
      bodyOf(id).teleport(to);
      const { x, y } = bodyOf(id);
      await world.until(() => Math.hypot(client.me.x - x, client.me.y - y) < 0.5);
    };
    const setOff = ({ x, y }) => client.me.travelTo({ x, y }, { nearest: true }).catch(() => {});
    if (at) await place(at);
    return {
      ...{ ...player, account, place, setOff },
      name: client.me.fields.name,
      body: () => bodyOf(id),
      zone: () => world.zoneOf(id),
      pet: (kind) => bodyOf([...client.owned.values()].find((entity) => entity.kind === kind).id),
      walkTo: (to) => world.settle(setOff(to)),
    };
  }

  function logAllOut() {
    for (const client of clients) client.close();
    return world.advance(200);
  }
  return { world, land: world.ground("wildlands"), join, eventually, logAllOut };
}
