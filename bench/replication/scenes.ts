// The crowds that the replication benchmark watches.
import { distance } from "../../src/base/point.ts";
import { Random } from "../../src/base/random.ts";
import { createZone, type Entity, type Point, Terrain, type Zone } from "../../src/index.ts";

export const TICK_RATE = 20;
const SPEEDS = [2, 3, 4, 5, 6];

export interface Scene {
  zone: Zone;
  entities: Entity[];
  /** Gives this tick's orders. */
  direct(): void;
}

export interface SceneOptions {
  count: number;
  size: number;
  tolerance: number;
}

function stage({ size, tolerance }: SceneOptions, solid: boolean, built: number) {
  const random = new Random(1);
  const terrain = Terrain.flat(size, size);
  for (let top = 0; top + 20 <= size; top += 20) {
    for (let left = 0; left + 20 <= size; left += 20) {
      const [width, height] = random.next() < built ? [4 + random.below(10), 4 + random.below(10)] : [0, 0];
      for (let i = 0; i < width * height; i++)
        terrain.setBlocked(left + 3 + (i % width), top + 3 + Math.floor(i / width), true);
    }
  }
  const kinds = Object.fromEntries(SPEEDS.map((speed) => [speed, { speed, solid, tolerance, zoneWide: false }]));
  const zone = createZone({ terrain, kinds: { ...kinds, prey: { speed: 6 } }, tickRate: TICK_RATE });
  const spot = (near: Point = { x: size / 2, y: size / 2 }, reach = size / 2): Point => {
    const at = { x: near.x + random.between(-reach, reach), y: near.y + random.between(-reach, reach) };
    return terrain.isBlocked(at.x, at.y) ? spot(near, reach) : at;
  };
  const spawn = (i: number): Entity => zone.spawn(String(SPEEDS[i % SPEEDS.length]), { at: spot() });
  return { zone: zone as Zone, random, spot, spawn };
}

/** Trips of 20 to 80 m through a town, with pauses between. */
export function march(options: SceneOptions): Scene {
  const { zone, random, spot, spawn } = stage(options, false, 0.8);
  const entities = Array.from({ length: options.count }, (_, i) => spawn(i));
  const leavesAt = entities.map(() => random.between(0, 3) * TICK_RATE);
  const direct = (): void => {
    entities.forEach((walker, i) => {
      if (zone.tick < leavesAt[i]) return;
      let goal = spot(walker, 80);
      while (distance(goal, walker) < 20 || distance(goal, walker) > 80) goal = spot(walker, 80);
      leavesAt[i] = Infinity;
      walker.travelTo(goal, { nearest: true }).onEnd(() => {
        leavesAt[i] = zone.tick + random.between(0.5, 3) * TICK_RATE;
      });
    });
  };
  return { zone, entities, direct };
}

/** Solid bodies that chase four runners over open ground. */
export function swarm(options: SceneOptions): Scene {
  const { zone, random, spot, spawn } = stage(options, true, 0);
  const anywhere = (): Point => spot(undefined, 0.3 * options.size);
  const runners = Array.from({ length: 4 }, () => ({ entity: zone.spawn("prey", { at: anywhere() }), turnsAt: 0 }));
  const entities = Array.from({ length: options.count }, (_, i) => spawn(i));
  for (const [i, entity] of entities.entries()) entity.follow(runners[i % runners.length].entity, { within: 1.5 });
  const direct = (): void => {
    for (const runner of runners.filter(({ turnsAt }) => zone.tick >= turnsAt)) {
      runner.turnsAt = zone.tick + random.between(0.5, 3) * TICK_RATE;
      runner.entity.travelTo(anywhere());
    }
  };
  return { zone, entities, direct };
}

/**
 * People who shuffle towards a door, moved with `place`: four to a square metre, in stops and starts of under 0.5 m/s,
 * swaying from foot to foot as they go.
 */
export function shuffle(options: SceneOptions): Scene {
  const { zone, random } = stage(options, false, 0);
  const door = { x: options.size / 2, y: options.size / 2 };
  const people = Array.from({ length: options.count }, (_, i) => {
    const [angle, range] = [2.4 * i, Math.sqrt(100 + i / (4 * Math.PI))];
    const at = { x: door.x + range * Math.cos(angle), y: door.y + range * Math.sin(angle) };
    // The sway is in metres to each side, and a stride is two steps, in radians a second.
    const gait = { sway: random.between(0.03, 0.07), stride: 2 * Math.PI * random.between(0.4, 0.8) };
    const wish = { speed: 0, veer: 0, until: 0 };
    return { entity: zone.spawn("2", { at }), at, ...gait, phase: random.between(0, 7), speed: 0, veer: 0, wish };
  });
  const direct = (): void => {
    for (const person of people) {
      const { at, wish } = person;
      if (zone.tick >= wish.until) {
        wish.until = zone.tick + random.between(1, 4) * TICK_RATE;
        wish.speed = random.next() < 0.25 ? 0.02 : random.between(0.05, 0.35);
        wish.veer = random.between(-0.6, 0.6);
      }
      person.speed += (2 * (wish.speed - person.speed)) / TICK_RATE;
      person.veer += (2 * (wish.veer - person.veer)) / TICK_RATE;
      person.phase += (person.stride * random.between(0.5, 1.5)) / TICK_RATE;
      const way = Math.atan2(door.y - at.y, door.x - at.x) + person.veer;
      const [cos, sin] = [Math.cos(way), Math.sin(way)];
      at.x += (cos * person.speed) / TICK_RATE;
      at.y += (sin * person.speed) / TICK_RATE;
      const [aside, ahead] = [person.sway * Math.sin(person.phase), 0.15 * person.sway * Math.sin(2 * person.phase)];
      person.entity.place({ x: at.x + cos * ahead - sin * aside, y: at.y + sin * ahead + cos * aside });
    }
  };
  return { zone, entities: people.map(({ entity }) => entity), direct };
}
