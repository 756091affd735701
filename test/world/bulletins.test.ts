import { expect, test, vi } from "vitest";
import type { FrameBatch } from "../../src/server/cluster/messages.ts";
import { flat, steppedWorld } from "../support/stepped-world.ts";

/** Whether the text's bytes are in any of the messages, at any offset in bits. */
function carries(messages: Uint8Array[], text: string) {
  const bitsOf = (bytes: Uint8Array) => Array.from(bytes, (byte) => byte.toString(2).padStart(8, "0")).join("");
  return messages.some((bytes) => bitsOf(bytes).includes(bitsOf(Buffer.from(text))));
}

test("what a tile says crosses the bus once, however many of a gateway's players watch it", async () => {
  const bytesFor = async (players: number) => {
    const world = await steppedWorld({ maps: { town: {} } });
    const logins = Array.from({ length: players }, (_, i) => world.knock(`player ${i}`));
    await world.pass(1500);
    const publish = vi.spyOn(world.platform.bus, "publish");
    const wolves = Array.from({ length: 40 }, (_, i) => world.zones.town.spawn("wolf", { at: { x: 10 + i, y: 30 } }));
    for (const wolf of wolves) wolf.travelTo({ x: 60 - wolf.x, y: 50 });
    await world.pass(1000);
    for (const { client } of logins) {
      client.update(world.clock.nowMs());
      expect(wolves.every(({ id }) => client.entities.has(id))).toBe(true);
    }
    const batches = publish.mock.calls
      .filter(([to]) => to.startsWith("frames/"))
      .map(([, batch]) => batch as FrameBatch);
    return batches.flatMap(({ bulletins }) => bulletins).reduce((sum, { bytes }) => sum + bytes.length, 0);
  };
  expect(await bytesFor(20)).toBeLessThan(1.2 * (await bytesFor(1)));
});

test("players who share a gateway's copy of a tile get no byte of what is hidden from them, or another's own", async () => {
  let isHidden = true;
  const world = await steppedWorld({
    kinds: {
      player: { speed: 5, hideable: false, fields: { diary: { type: "text", ownerOnly: true }, title: "text" } },
      wolf: { speed: 5, fields: { name: "text" } },
    },
    replication: { hide: (_wolf, viewer) => isHidden && viewer.owner !== "ann" },
    maps: { town: {} },
  });
  const ann = await world.logIn("ann");
  const [early, zone] = [await world.logIn("bo"), world.zones.town];
  zone.entity(ann.id).set("diary", "dear diary");
  zone.entity(ann.id).set("title", "the public one");
  const wolf = zone.spawn("wolf", { at: { x: 8, y: 8 } });
  wolf.set("name", "grey lurker");
  wolf.travelTo({ x: 50, y: 50 });
  await world.pass(500);
  const late = await world.logIn("cy");
  await world.pass(500);
  const heardBy = ({ received }) =>
    ["the public one", "dear diary", "grey lurker"].map((text) => carries(received, text));
  expect([ann, early, late].map(heardBy)).toEqual([
    [true, true, true],
    [true, false, false],
    [true, false, false],
  ]);
  isHidden = false;
  await world.pass(500);
  expect(heardBy(late)).toEqual([true, false, true]);
});

test("a gateway that narrows its views drops the far and keeps the near, and brings them back", async () => {
  const world = await steppedWorld({ maps: { town: { load: flat(300, 20) } } });
  const { client } = await world.logIn("ann");
  const spawn = (x: number, owner?: string) => world.zones.town.spawn("wolf", { at: { x, y: 5 }, owner });
  const wolves = [spawn(12), spawn(80), spawn(150), spawn(190, "ann")];
  const seenAt = async (viewShare: number) => {
    Object.defineProperty(world.node.sessions.intake, "viewShare", { get: () => viewShare, set() {} });
    await world.pass(300);
    client.update(world.clock.nowMs());
    return wolves.map(({ id }) => client.entities.has(id));
  };
  expect(await seenAt(0.5)).toEqual([true, true, false, true]);
  expect(await seenAt(0.1)).toEqual([true, false, false, true]);
  expect(await seenAt(1)).toEqual([true, true, true, true]);
});
