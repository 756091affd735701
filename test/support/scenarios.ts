// What seeded families of scenarios share: dice, a stage that may be turned or put upstairs, and a watch on its bodies.
import { distance } from "../../src/base/point.ts";
import { Random } from "../../src/base/random.ts";
import { createZone, Terrain } from "../../src/index.ts";

const KINDS = {
  walker: { speed: 4 },
  hound: { speed: 6 },
  pawn: { speed: 4, movement: "tiles-4" },
  solid: { speed: 4, solid: true },
  slow: { speed: 1.5, solid: true },
  swift: { speed: 7, solid: true, radius: 0.25 },
  stout: { speed: 4, solid: true, radius: 0.45 },
  ogre: { speed: 3, solid: true, radius: 0.9 },
  rook: { speed: 4, solid: true, movement: "tiles-4" },
  king: { speed: 3, solid: true, movement: "tiles-8" },
};
const LEGEND = { ".": {}, "#": { blocked: true }, "~": { water: 3 }, D: { door: "locked" }, "^": { height: 5 } };
/** The side of a cell that faces west, once the stage is turned. */
const WEST = ["west", "east", "north", "south"];
const UPSTAIRS = 8;

export const radiusOf = (kind) => KINDS[kind].radius ?? 0.3;
export const isTiled = (kind) => KINDS[kind].movement !== undefined;
export const range = (count) => Array.from({ length: count }, (_, i) => i);

/** Fails a scenario. */
export function need(holds, figure) {
  if (!holds) throw new Error(figure);
}

/** One sample of a family. It notes every choice, so that a failure says what was tried. */
export class Scenario {
  choices = {};
  bodies = [];

  constructor(seed) {
    this.seed = seed;
    this.random = new Random(seed * 7919 + 1);
  }

  pick(name, options) {
    this.choices[name] = options[Math.floor(this.random.next() * options.length)];
    return this.choices[name];
  }

  between(low, high) {
    return this.random.between(low, high);
  }

  /** Lays out the ground, mirrored or turned, and perhaps as an upper floor. "|" has a thin wall to its west. */
  stage(width, height, at, { kinds = {}, flat = false, ...options } = {}) {
    const turn = this.pick("turn", [0, 1, 2, 3]);
    this.z = flat ? 0 : this.pick("z", [0, 0, 0, UPSTAIRS]);
    this.facingEast = [0, Math.PI, Math.PI / 2, -Math.PI / 2][turn];
    this.toWorld = ({ x, y }) => {
      const along = turn % 2 ? width - x : x;
      return turn < 2 ? { x: along, y, z: this.z } : { x: y, y: along, z: this.z };
    };
    this.toStage = ({ x, y }) => {
      const [along, across] = turn < 2 ? [x, y] : [y, x];
      return { x: turn % 2 ? width - along : along, y: across };
    };
    const bounds = { x: 0, y: 0, width: turn < 2 ? width : height, height: turn < 2 ? height : width };
    this.terrain = Terrain.fromFunction(bounds, (x, y) => {
      const cell = this.toStage({ x: x + 0.5, y: y + 0.5 });
      const character = at(Math.floor(cell.x), Math.floor(cell.y));
      const spec = character === "|" ? { walls: [WEST[turn]] } : LEGEND[character];
      const floor = { ...spec, height: this.z + (spec.height ?? 0) };
      return this.z > 0 ? [{}, floor] : floor;
    });
    this.options = {
      kinds: { ...KINDS, ...kinds },
      seed: this.seed,
      tickRate: this.pick("rate", [20, 20, 10, 30]),
      ...options,
    };
    this.zone = createZone({ terrain: this.terrain, ...this.options });
  }

  /** The middle of a cell of the stage, in the world. */
  cell(x, y) {
    return this.toWorld({ x: x + 0.5, y: y + 0.5 });
  }

  spawn(kind, x, y, options = {}) {
    const body = this.zone.spawn(kind, { at: this.cell(x, y), ...options });
    this.bodies.push(body);
    return body;
  }

  get seconds() {
    return this.zone.tick / this.zone.tickRate;
  }

  /** Steps until `done` or for so many seconds. No body may outrun its speed, enter a wall or pass through a solid. */
  play(seconds, done = () => false, eachTick = () => {}) {
    const { zone, bodies } = this;
    for (let tick = 0; tick < seconds * zone.tickRate && !done(); tick++) {
      const before = bodies.map(({ x, y }) => ({ x, y }));
      zone.step();
      for (const [i, body] of bodies.entries()) {
        const metres = distance(body, before[i]);
        if (metres > body.speed / zone.tickRate + 1e-4) throw new Error(`a ${body.kind} went ${metres} m in a tick`);
      }
      if (tick % 5 === 0) this.checkRoom();
      eachTick();
    }
  }

  finish(orders, seconds, eachTick) {
    this.play(seconds, () => orders.every(({ end }) => end), eachTick);
    const reasons = orders.map(({ end }) => end?.reason ?? "running");
    return [...new Set(reasons)]
      .sort()
      .map((one) => (new Set(reasons).size > 1 ? `${reasons.filter((r) => r === one).length} ${one}` : one))
      .join(", ");
  }

  checkRoom() {
    const places = this.bodies.map(({ x, y, kind }) => {
      const { solid, radius, movement } = this.options.kinds[kind];
      return { x, y, solid, radius, movement };
    });
    // Not by `need`, whose message would cost more than the test.
    for (const { x, y } of places)
      if (this.terrain.isBlocked(x, y)) throw new Error(`a body is in the wall at ${x}, ${y}`);
    const solids = places.filter(({ solid }) => solid).sort((a, b) => a.x - b.x);
    for (const [i, a] of solids.entries()) {
      for (let j = i + 1; j < solids.length && solids[j].x < a.x + 2; j++) {
        const b = solids[j];
        const least =
          a.movement && b.movement
            ? 0.999
            : a.movement || b.movement
              ? 0.2
              : 0.85 * ((a.radius ?? 0.3) + (b.radius ?? 0.3));
        if (distance(a, b) < least) throw new Error(`two solids are ${distance(a, b)} m apart at ${a.x}, ${a.y}`);
      }
    }
  }

  /** Sends a body to a cell by one of the orders that can do that. */
  send(body, how, x, y) {
    const goal = this.cell(x, y);
    if (how === "patrol") return body.patrol([goal], { mode: "once" });
    if (how === "group") return this.zone.moveGroup([body], goal)[0];
    if (how === "follow") return body.follow(this.zone.spawn("walker", { at: goal }), { within: 1, once: true });
    return body.travelTo(goal);
  }
}

/** Plays one sample, and says which it was if it fails. */
export function playScenario(family, seed) {
  const scenario = new Scenario(seed);
  try {
    family(scenario);
  } catch (error) {
    error.message = `seed ${seed} ${JSON.stringify(scenario.choices)}: ${error.message}`;
    throw Object.assign(error, { scenario });
  }
  return scenario;
}

/** The seeds of a family's test: a few, or as many as `WAYFARE_SEEDS` says. */
export function seedsOf(usual) {
  return range(Number(process.env.WAYFARE_SEEDS ?? usual)).map((i) => i + 1);
}
