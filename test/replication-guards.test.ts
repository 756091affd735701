import { describe, expect, it } from "vitest";
import { distance } from "../src/base/point.ts";
import { Random } from "../src/base/random.ts";
import { createClient } from "../src/client/index.ts";
import { createZone, Terrain } from "../src/index.ts";
import { encodeCommand } from "../src/protocol/commands.ts";
import { encodeNotice } from "../src/protocol/notices.ts";
import { clearance, drawRows } from "./support/grounds.ts";
import { Link, play } from "./support/link.ts";

/** A wall from top to bottom at x = 20, with a player on the left of it. */
function yard() {
  const terrain = Terrain.fromRows(drawRows(40, 20, (x, y) => (x === 20 || (x % 5 === 2 && y % 4 === 2) ? "#" : ".")));
  const kinds = { hero: { speed: 4, fields: { name: "text" } } };
  const zone = createZone({ terrain, kinds, replication: { messages: { toServer: { say: "text" } } } });
  const hero = zone.spawn("hero", { at: { x: 15.5, y: 9.5 }, owner: "ada" });
  const other = zone.spawn("hero", { at: { x: 5.5, y: 5.5 }, owner: "bo" });
  const closings = [];
  const link = new Link(zone, { controls: hero, onClose: (error) => closings.push(error?.code) });
  play(zone, link, 0.5);
  return { terrain, zone, hero, other, link, closings };
}

function busyYard() {
  const scene = yard();
  const { zone, link, other, terrain } = scene;
  other.wander({ radius: 8 });
  other.set("name", "Bo");
  link.client.send("say", "hello");
  link.client.me.travelTo({ x: 3.2, y: 17.7 });
  play(zone, link, 2);
  terrain.setFloors(9, 9, [{ water: 1 }, { height: 3, surface: "plank" }]);
  other.teleport({ x: 30, y: 4 });
  link.client.me.steer(1, 0.3);
  play(zone, link, 2);
  return scene;
}

function mutate(random, bytes) {
  const copy = Uint8Array.from(bytes);
  const way = random.below(4);
  if (way === 0) return copy.subarray(0, random.below(copy.length));
  if (way === 1) return Uint8Array.from({ length: 1 + random.below(40) }, () => random.below(256));
  for (let flips = 0; flips < way; flips++) copy[random.below(copy.length)] ^= 1 << random.below(8);
  return copy;
}

describe("bad bytes", () => {
  it("give a client a coded error or nothing, and never anything that is not a number", () => {
    const frames = busyYard().link.received;
    const random = new Random(1);
    let refused = 0;
    for (let round = 0; round < 500; round++) {
      const client = createClient({ send() {} });
      const errors = [];
      const victim = random.next() < 0.2 ? 0 : random.below(frames.length);
      client.on("close", (error) => errors.push(error));
      frames.slice(0, victim + 4).forEach((frame, i) => {
        client.receive(i === victim ? mutate(random, frame) : frame, 100 * i);
        if (i >= victim) client.update(100 * i);
      });
      for (const error of errors) expect(error.name).toBe("WayfareError");
      for (const { x, y, z, yaw } of client.entities.values()) expect(x + y + z + yaw).not.toBeNaN();
      refused += errors.length;
    }
    expect(refused).toBeGreaterThan(150);
  });

  it("close the connection that sent them, and no other", () => {
    const { zone, link, hero } = busyYard();
    const commands = [...link.sent];
    const random = new Random(2);
    const codes = new Set();
    link.client.me.steer(0, 0);
    for (let round = 0; round < 300; round++) {
      const bad = new Link(zone, { controls: hero, view: { radius: 1 }, onClose: (error) => codes.add(error?.code) });
      play(zone, [link, bad], 0.1);
      bad.connection.receive(mutate(random, commands[random.below(round % 2 ? 8 : commands.length)]));
      play(zone, [link, bad], 0.1);
      if (bad.connection.closed) expect(bad.errors).toHaveLength(1);
      bad.connection.close();
    }
    expect([...codes]).toContain("malformed-message");
    expect([link.connection.closed, link.errors]).toEqual([false, []]);
  });

  it.each([
    ["message-too-large", () => [new Uint8Array(40_000)]],
    ["protocol-version", () => [encodeCommand({ type: "hello", version: 99, tick: 0 })]],
    [
      "too-many-commands",
      () => Array.from({ length: 2000 }, (_, i) => encodeCommand({ type: "control", seq: i + 1, id: 1 })),
    ],
  ])("tell the client of %s", (code, messages) => {
    const { zone, link, closings } = yard();
    for (const bytes of messages()) link.connection.receive(bytes);
    play(zone, link, 0.1);
    expect([closings, link.errors[0].code]).toEqual([[code], code]);
  });

  it("include a welcome of another version", () => {
    const welcome = encodeNotice({ type: "welcome", version: 99 });
    expect(() => createClient({ send() {} }).receive(welcome, 0)).toThrow(
      expect.objectContaining({ code: "protocol-version" }),
    );
  });
});

describe("a cheating client", () => {
  it.each([1, 2, 3])("gains no speed, passes no wall and moves nobody else (seed %i)", (seed) => {
    const { terrain, zone, hero, other, link } = yard();
    const accomplice = new Link(zone, { controls: hero });
    play(zone, [link, accomplice], 0.5);
    const random = new Random(seed);
    const anywhere = () => ({ x: random.between(-5, 45), y: random.between(-5, 25) });
    const steer = () => ({ type: "steer", epoch: 1, input: 3840 + ((random.below(80) - 40 + 256) % 256) });
    const tricks = [
      steer,
      steer,
      steer,
      () => ({
        type: "click",
        epoch: 1,
        waypoints: [anywhere()],
        nearest: true,
        leg: [{ x: hero.x + 3, y: hero.y }, anywhere()],
      }),
      () => ({
        type: "travel",
        id: [hero, other][random.below(2)].id,
        waypoints: [anywhere()],
        nearest: true,
        append: false,
      }),
      () => ({ type: "control", id: other.id }),
    ];
    let [last, seq, walked] = [{ x: hero.x, y: hero.y }, 0, 0];
    play(zone, [link, accomplice], 20, () => {
      walked += distance(hero, last);
      expect(distance(hero, last)).toBeLessThanOrEqual(4 / zone.tickRate + 1e-6);
      expect(clearance(terrain, hero, 1)).toBeGreaterThan(0.299);
      last = { x: hero.x, y: hero.y };
      for (const { connection } of [link, accomplice]) {
        for (let i = random.below(5); i > 0; i--)
          connection.receive(encodeCommand({ ...tricks[random.below(6)](), seq: ++seq }));
      }
    });
    expect(walked).toBeGreaterThan(5);
    expect(hero.x).toBeLessThan(20);
    expect([other.x, other.y, link.connection.controls]).toEqual([5.5, 5.5, hero.id]);
  });
});
