// Plays a short session that uses every message and every op, for the protocol's test vectors.
import { createZone, Terrain } from "../../src/index.ts";
import { drawRows } from "./grounds.ts";
import { Link, play } from "./link.ts";

const hex = (bytes) => Buffer.from(bytes).toString("hex");

/** The same channel is led to a zone with gravity and a ship. */
function playAtSea(link: Link): void {
  const terrain = Terrain.fromRows(
    drawRows(30, 12, (_, y) => (y < 3 ? "." : "~")),
    { "~": { height: -3, water: 3 } },
  );
  const kinds = { hero: { speed: 4, jumpHeight: 1.2 }, ship: { speed: 3, swims: true } };
  const onMessage = (_, __, tick) => zone.raycast(hero, mate, { tick });
  const zone = createZone({
    terrain,
    kinds,
    gravity: 20,
    replication: { messages: { toServer: { shoot: "number" } }, onMessage },
  });
  const ship = zone.spawn("ship", {
    at: { x: 6.5, y: 4.5 },
    carries: Terrain.fromRows(["^^^^^", "^^^#^", "^^^^^"], { "^": { height: 0.5 } }),
  });
  const [hero, mate] = [1.5, 4.5].map((y) => zone.spawn("hero", { at: { x: 5.5, y } }));
  link.connect(zone, { controls: hero, view: { radius: 20 } });
  const { client } = link;
  const script = [
    () => {},
    () => client.me.jump(),
    () => client.send("shoot", client.tick),
    () => client.me.steer(0, 1),
    () => client.me.steer(0.3, 0.3),
    () => ship.travelTo({ x: 12.5, y: 9.5 }),
    () => [client.me.jump(), mate.wander({ radius: 3, maxPauseMs: 0 })],
    () => client.me.steer(0, 0),
    () => {},
  ];
  for (const act of script) {
    act();
    play(zone, link, 0.5);
  }
}

/** Each message on a line: who sent it, and its bytes in hex. */
export function playSampleSession(): string {
  const mark = (x, y) => (x === 12 && y < 5 ? "#" : x > 40 && y > 8 ? "^" : ".");
  const terrain = Terrain.fromRows(drawRows(140, 12, mark), { "^": { height: 0.5, surface: "sand" } });
  const fields = { health: "integer", doing: "action", gold: { type: "number", ownerOnly: true } };
  const kinds = {
    hero: { speed: 4, solid: true, fields, hideable: false, zoneWide: "when-driven" },
    deer: { speed: 5, hideable: false },
    thief: { speed: 3, zoneWide: true },
  };
  const messages = { toServer: { say: "text" }, toClient: { heard: { listOf: { oneOf: ["yes", "no"] } } } };
  const zone = createZone({ terrain, kinds, replication: { messages, pathAhead: 12, hide: () => false, about: "é" } });
  const spawn = (kind, x, y, owner) => zone.spawn(kind, { at: { x, y }, owner });
  const [hero, scout, guard] = [
    spawn("hero", 2.5, 1.5, "ada"),
    spawn("hero", 130.5, 2.5, "ada"),
    spawn("hero", 4.5, 1.7),
  ];
  const [deer, ball, thief] = [spawn("deer", 8.5, 2.5), spawn("deer", 20.5, 8.5), spawn("thief", 6.5, 9.5)];
  const link = new Link(zone, { controls: hero, view: { radius: 40 } });
  const { client, connection } = link;
  const script = [
    () => deer.travelTo({ x: 60.2, y: 3.7 }),
    () => client.me.steer(1, 0),
    () => hero.addSpeedEffect("mud", { factor: 0.5, durationMs: 700 }),
    () => deer.addSpeedEffect("root", { factor: 0, durationMs: 600 }),
    () => client.me.travelTo({ x: 14.5, y: 1.5 }),
    () => thief.travelTo({ x: 30.5, y: 10.5 }),
    () => deer.addSpeedEffect("sprint", { factor: 1.5, durationMs: 2500 }),
    () => client.travel(scout.id, [{ x: 120, y: 4, z: 0 }], { name: "home" }),
    () => client.travel(scout.id, [{ x: -5, y: 4 }]).catch(() => {}),
    () => [hero.set("gold", 0.1), guard.set("health", -7), guard.set("doing", { name: "wave", startTick: 70 })],
    () => guard.push({ x: 9, y: 2 }, { durationMs: 500 }),
    () => [client.send("say", "héllo"), connection.send("heard", ["no", "yes"])],
    () => terrain.setFloors(9, 9, [{ water: 1 }, { height: 3, surface: "plank", jumps: [{ dx: 2, dy: 0 }] }]),
    () => [guard.teleport({ x: 25.25, y: 6 }), deer.travelTo({ x: 5.5, y: 9.5 })],
    () => guard.place({ x: 25.25, y: 6, z: 2, yaw: 1 }),
    () => [guard.kill(), thief.remove()],
    () => (link.copies = () => Number(zone.tick % 8 > 2)),
    () => (link.copies = () => 1),
    () => {},
    () => {},
    () => client.control(scout.id),
    () => {},
  ];
  for (const act of script) {
    act();
    // The ball swings to and fro, so that it drifts and brakes.
    play(zone, link, 0.4, () => {
      if (zone.tick < 120) ball.place({ x: 20.5 + 4 * Math.sin(zone.tick / 18), y: 8.5 + Math.sin(zone.tick / 25) });
    });
  }
  playAtSea(link);
  return [
    ...link.received.map((bytes) => `zone ${hex(bytes)}`),
    ...link.sent.map((bytes) => `client ${hex(bytes)}`),
  ].join("\n");
}
