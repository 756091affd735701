// Short sessions with real zones, which between them use every message, op, channel and type of value.
// They use no minds, wandering or crowds, so that tuning those leaves the vectors as they are.
import { Random } from "../../src/base/random.ts";
import { createZone, Terrain } from "../../src/index.ts";
import { encodeCommand } from "../../src/protocol/commands.ts";
import { PROTOCOL_VERSION } from "../../src/protocol/notices.ts";
import { STILL } from "../../src/protocol/steering.ts";
import { readMover } from "../../src/terrain/walk/mover.ts";
import { NavAgent } from "../../src/terrain/walk/nav-agent.ts";
import { drawRows } from "../support/grounds.ts";
import { Recorder } from "./recorder.ts";
import { anywhere, roughGround, roughKinds } from "./rough-ground.ts";

const EVERY_TYPE = {
  boolean: "boolean",
  integer: "integer",
  number: "number",
  text: "text",
  bytes: "bytes",
  action: "action",
  oneOf: { oneOf: ["red", "green", "blue"] },
  listOf: { listOf: { optional: "number" } },
  optional: { optional: "text" },
  record: { record: { b: "integer", a: { optional: { listOf: "boolean" } } } },
};
const VALUES = [
  {
    boolean: true,
    integer: -(2 ** 53 - 1),
    number: 0.1,
    text: '\ufeffé "水" 🐺\n',
    bytes: Uint8Array.of(0, 255, 7),
    action: { name: "wave", startTick: 70 },
    oneOf: "blue",
    listOf: [-1.5, null, 1e300, 2 ** 45, 1 / 256],
    optional: "",
    record: { b: 1, a: [true, false] },
  },
  {
    boolean: false,
    integer: 0,
    number: -3,
    text: "",
    bytes: new Uint8Array(),
    oneOf: "red",
    listOf: [],
    record: { b: 2 },
  },
];

async function inTheField() {
  const mark = (x, y) => (x === 12 && y < 5 ? "#" : x > 40 && y > 8 ? "^" : ".");
  const terrain = Terrain.fromRows(drawRows(140, 12, mark), { "^": { height: 0.5, surface: "sand" } });
  const kinds = {
    hero: { speed: 4, solid: true, hideable: false, zoneWide: "when-driven" },
    deer: { speed: 5, hideable: false },
    thief: { speed: 3, zoneWide: true },
  };
  const zone = createZone({ terrain, kinds, replication: { pathAhead: 12, hide: () => false } });
  const spawn = (kind, x, y, owner) => zone.spawn(kind, { at: { x, y }, owner });
  const [hero, scout, guard] = [
    spawn("hero", 2.5, 1.5, "ada"),
    spawn("hero", 130.5, 2.5, "ada"),
    spawn("hero", 4.5, 1.7),
  ];
  const [deer, ball, thief] = [spawn("deer", 8.5, 2.5), spawn("deer", 20.5, 8.5), spawn("thief", 6.5, 9.5)];
  const link = new Recorder();
  link.join(zone, { controls: hero, view: { radius: 40 } });
  const script = [
    () => deer.travelTo({ x: 60.2, y: 3.7 }),
    () => link.call("steer", 1, 0),
    () => hero.addSpeedEffect("mud", { factor: 0.5, durationMs: 700 }),
    () => deer.addSpeedEffect("root", { factor: 0, durationMs: 600 }),
    () => link.call("travelTo", [{ x: 14.5, y: 1.5 }]),
    () => thief.travelTo({ x: 30.5, y: 10.5 }),
    () => deer.addSpeedEffect("sprint", { factor: 1.5, durationMs: 2500 }),
    () => link.call("travel", scout.id, [{ x: 120, y: 4, z: 0 }], { name: "home", route: "r" }),
    () => link.call("travel", scout.id, [{ x: -5, y: 4 }]),
    () => link.call("travel", scout.id, [{ x: 118, y: 5 }], { append: true, nearest: true }),
    () => guard.push({ x: 9, y: 2 }, { durationMs: 500 }),
    () => terrain.setFloors(9, 9, [{ water: 1 }, { height: 3, surface: "plank", jumps: [{ dx: 2, dy: 0 }] }]),
    () => [guard.teleport({ x: 25.25, y: 6 }), deer.travelTo({ x: 5.5, y: 9.5 })],
    () => guard.place({ x: 25.25, y: 6, z: 2, yaw: 1 }),
    () => [guard.kill(), thief.remove()],
    () => (link.copies = () => Number(zone.tick % 8 > 2)),
    () => (link.copies = () => 2),
    () => (link.copies = () => 1),
    () => {},
    () => link.call("control", scout.id),
    () => link.join(zone, { controls: hero, view: { radius: 40 } }),
    () => link.join(zone, { view: { at: { x: 20.25, y: 4 }, radius: 10 } }),
  ];
  // The ball swings to and fro, so that it drifts and brakes.
  await link.run(0.4, script, () => {
    if (zone.tick < 120) ball.place({ x: 20.5 + 4 * Math.sin(zone.tick / 18), y: 8.5 + Math.sin(zone.tick / 25) });
  });
  return link.steps;
}

async function withValues() {
  const messages = { all: { record: EVERY_TYPE }, word: "text", nothing: { record: {} } };
  const zone = createZone({
    terrain: Terrain.flat(3000, 280),
    kinds: { hero: { speed: 4, fields: { gold: { type: "number", ownerOnly: true }, ...EVERY_TYPE } } },
    replication: { messages: { toServer: messages, toClient: messages }, about: { é: [1e-7, null, "\u0001\\"] } },
  });
  const hero = zone.spawn("hero", { at: { x: 2.5, y: 2.5 }, owner: "ada" });
  const link = new Recorder({ drawnEvery: 20 });
  const goal = { x: 9, y: 5, map: "inn" };
  const both = (name, value) => [link.call("send", name, value), link.connection.send(name, value)];
  link.notify({ type: "token", token: "guest.é" });
  link.join(zone, { controls: hero, view: { radius: 100 } });
  await link.run(0.2, [
    () => hero.set("gold", 0.1),
    ...VALUES.map((values) => () => [
      Object.keys(EVERY_TYPE).map((name) => hero.set(name, values[name])),
      both("all", values),
    ]),
    () => [both("word", "héllo"), both("nothing", {})],
    () => link.notify({ type: "notebook", change: '{"collection":"pins","key":"a","revision":1,"value":[true]}' }),
    // Far enough for the zone to have the client drop chunks.
    ...Array.from({ length: 9 }, (_, i) => () => hero.teleport({ x: 300 * (i + 1), y: 140 })),
    () => hero.teleport({ x: 2.5, y: 2.5 }),
    () => link.call("travel", hero.id, [{ x: 9, y: 5 }]),
    () => link.notify({ type: "journeyEnd", id: hero.id, reason: "nearest", at: { x: 8, y: 5, z: 0 }, goal }),
    () => link.join(zone, { controls: hero, view: { radius: 20 } }),
    () => link.call("travelTo", [{ x: 5, y: 5 }]),
    () => link.notify({ type: "close", code: "kicked", message: "Goodbye.", retry: false }),
  ]);
  return link.steps;
}

async function atSea() {
  const rows = drawRows(30, 12, (_, y) => (y < 3 ? "." : "~"));
  const zone = createZone({
    terrain: Terrain.fromRows(rows, { "~": { height: -3, water: 3 } }),
    kinds: { hero: { speed: 4, jumpHeight: 1.2 }, ship: { speed: 3, swims: true } },
    gravity: 20,
    replication: {
      messages: { toServer: { shoot: "number" } },
      onMessage: (_, __, tick) => zone.raycast(hero, mate, { tick }),
    },
  });
  const ship = zone.spawn("ship", {
    at: { x: 6.5, y: 4.5 },
    carries: Terrain.fromRows(["^^^^^", "^^^#^", "^^^^^"], { "^": { height: 0.5 } }),
  });
  const [hero, mate] = [1.5, 4.5].map((y) => zone.spawn("hero", { at: { x: 5.5, y } }));
  const link = new Recorder({ delayMs: 40, drawnEvery: 3 });
  link.join(zone, { controls: hero, view: { radius: 20 } });
  await link.run(0.5, [
    () => {},
    () => link.call("jump"),
    () => link.call("send", "shoot", zone.tick),
    () => link.call("steer", 0, 1),
    () => link.call("steer", 0.3, 0.3),
    () => ship.travelTo({ x: 12.5, y: 9.5 }),
    () => [link.call("jump"), mate.push({ x: -1.5, y: 0.5 }, { durationMs: 700 })],
    () => link.call("steer", 0, 0),
    () => mate.teleport({ x: 2.5, y: 1.5 }),
  ]);
  return link.steps;
}

/** Drives an entity as another player would. Call the result once a tick. */
function steerAtRandom(random: Random, zone, entity) {
  const connection = zone.connect({ controls: entity, send() {} });
  const send = (command) => connection.receive(encodeCommand(command));
  let [seq, input] = [0, STILL];
  return () => {
    if (seq === 0) send({ type: "hello", version: PROTOCOL_VERSION, tick: zone.tick });
    if (seq % 15 === 0) input = STILL - 1 - random.below(256);
    send({ type: "steer", seq: ++seq, epoch: 0, input });
  };
}

/** A player who steers, jumps and clicks at random, late and among other solids. */
async function onRoughGround(random: Random, cellSize: number, kind: string) {
  const terrain = roughGround(random, cellSize);
  const kinds = roughKinds(cellSize);
  const zone = createZone({ terrain, kinds, gravity: 20 });
  const spawn = (name) => {
    const agent = new NavAgent(terrain, readMover(kinds[name]));
    const { x, y, layer } = agent.nearestFreeSpot(anywhere(random), 30);
    return zone.spawn(name, { at: { x, y, z: agent.levelAt(x, y, layer) } });
  };
  const [hero, ...others] = [kind, "walker", "swimmer", "griffin"].map(spawn);
  const link = new Recorder({ delayMs: 60, jitterMs: 40, drawnEvery: 5 });
  link.join(zone, { controls: hero, view: { radius: 30 } });
  const drivers = others.map((other) => steerAtRandom(random, zone, other));
  const steer = () => link.call("steer", random.below(9) / 4 - 1, random.below(9) / 4 - 1);
  const click = () => link.call("travelTo", [anywhere(random)], { nearest: true });
  const push = () => [hero, others[0]].map((each) => each.push(anywhere(random), { durationMs: 400 }));
  const acts = [steer, steer, click, click, push, () => link.call("jump")];
  await link.play(0.6);
  await link.run(
    0.5,
    Array.from({ length: 12 }, () => acts[random.below(acts.length)]),
    () => drivers.map((drive) => drive()),
  );
  return link.steps;
}

/** The steps of each session, by its name. */
export async function recordSessions(seed: number) {
  const random = new Random(seed);
  return {
    field: await inTheField(),
    values: await withValues(),
    sea: await atSea(),
    rough: await onRoughGround(random, 1, "stout"),
    tiles: await onRoughGround(random, 1, "queen"),
    fine: await onRoughGround(random, 0.5, "stout"),
  };
}
