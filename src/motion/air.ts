// A body off the ground, in whole numbers, so that a client in any language predicts a jump exactly.
import { riseTo } from "../terrain/cell.ts";
import type { NavAgent, NavPosition } from "../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y, opposite } from "../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../terrain/walk/walk-graph.ts";
import type { SlidingAgent } from "./slide.ts";

/** Height units a metre. They are finer than those of steering, since gravity adds very little in a short tick. */
export const HEIGHT_UNITS = 65_536;
/** Metres above its feet that a body in the air still gets onto. */
const LEDGE = 1 / 8;

/** The height of a body's feet, and what that gains in a tick. Both are in height units. */
export interface Flight {
  z: number;
  rise: number;
}

/** Metres a second squared as height units a tick squared. It is even, so that half of it is whole. */
export function pullFor(gravity: number, tickRate: number): number {
  return gravity > 0 ? 2 * Math.max(1, Math.round((gravity * HEIGHT_UNITS) / (2 * tickRate * tickRate))) : 0;
}

/** The rise that takes a body so many metres up. */
export function liftFor(metres: number, pull: number): number {
  return Math.round(Math.sqrt(2 * pull * metres * HEIGHT_UNITS));
}

/** In height units, for a place in metres. */
export function floorUnder(agent: NavAgent, { x, y, layer }: NavPosition): number {
  return Math.floor(agent.levelAt(x, y, layer) * HEIGHT_UNITS);
}

/** Whether a body falls where the floor drops by so many metres, in a move of `across` along both axes together. */
export function isFall({ rules }: NavAgent, drop: number, across: number): boolean {
  return rules.flies === false && drop > Math.max(Math.min(1, rules.climb), 1.25 * across);
}

/** Whether `test` holds for every cell under a body at a node. */
function everyCell({ walk }: NavAgent, nodeX: number, nodeY: number, test: (x: number, y: number) => boolean): boolean {
  const side = walk.footprint;
  const back = (side - 1) >> 1;
  for (let i = 0; i < side * side; i++)
    if (!test(nodeX - back + (i % side), nodeY - back + Math.floor(i / side))) return false;
  return true;
}

/** The highest that a body's feet can be at a cell's layer, in metres. */
function roomAt({ walk, rules }: NavAgent, x: number, y: number, layer: number): number {
  const floors = walk.store.floorsAt(x, y);
  const { height, traits } = floors[layer];
  return Math.min(height + traits.headroom, floors[layer + 1]?.height ?? Infinity) - rules.height;
}

/** The highest layer of a cell that is at or below `top` metres somewhere, if the mover can be on that. */
function layerBelow({ walk: { narrowest } }: NavAgent, x: number, y: number, top: number): number {
  for (let layer = narrowest.layersAt(x, y) - 1; layer >= 0; layer--) {
    const rise = narrowest.riseAt(x, y, layer);
    const lowest = narrowest.levelAt(x, y, layer) - Math.abs(riseTo(rise, 0.5, 0)) - Math.abs(riseTo(rise, 0, 0.5));
    if (lowest <= top) return narrowest.isOpen(x, y, layer) ? layer : NO_LAYER;
  }
  return NO_LAYER;
}

/** The highest that the feet of a body can get, which are at `z` over a place. All in metres. */
export function roomOver(agent: NavAgent, { x, y }: { x: number; y: number }, z: number): number {
  let room = Infinity;
  everyCell(agent, agent.nodeOf(x), agent.nodeOf(y), (cellX, cellY) => {
    const layer = layerBelow(agent, cellX, cellY, z + LEDGE);
    if (layer !== NO_LAYER) room = Math.min(room, roomAt(agent, cellX, cellY, layer));
    return true;
  });
  return room;
}

/** One tick of a flight over a place in metres. Returns false once the body is down. */
export function fly(agent: NavAgent, at: NavPosition, flight: Flight, pull: number): boolean {
  const floor = floorUnder(agent, at);
  const room = Math.floor(roomOver(agent, at, Math.max(floor, flight.z) / HEIGHT_UNITS) * HEIGHT_UNITS);
  const z = flight.z + flight.rise - pull / 2;
  flight.rise = Math.min(flight.rise - pull, z > room ? 0 : Infinity);
  flight.z = Math.max(floor, Math.min(z, room));
  return flight.z > floor || flight.rise > 0;
}

/** The links between nodes as a body finds them whose feet are at one height. It takes the place of the walk map's. */
export class Airspace implements SlidingAgent {
  readonly walk = this;
  readonly cellSize: number;
  readonly margin: number;
  readonly #agent: NavAgent;
  readonly #z: number;
  readonly #top: number;
  readonly #known = new Map<string, number>();

  /** `z` and `floor` are in metres. It gets onto whatever it could step onto from the floor. */
  constructor(agent: NavAgent, z: number, floor: number) {
    this.cellSize = agent.cellSize;
    this.margin = agent.margin;
    this.#agent = agent;
    this.#z = z;
    this.#top = Math.max(z + LEDGE, floor + Math.min(1, agent.rules.climb));
  }

  nodeOf(metres: number): number {
    return this.#agent.nodeOf(metres);
  }

  centreOf(node: number): number {
    return this.#agent.centreOf(node);
  }

  linksAt(x: number, y: number): number {
    const leads = (from: number, direction: number): boolean =>
      this.stepLayer(x + (DIRECTION_X[from] ?? 0), y + (DIRECTION_Y[from] ?? 0), 0, direction) !== NO_LAYER;
    let links = 0;
    for (let a = 0; a < 4; a++) {
      const b = (a + 1) & 3;
      if (!leads(-1, a)) continue;
      links |= 1 << a;
      if (this.#agent.walk.diagonals && leads(-1, b) && leads(a, b) && leads(b, a)) links |= 16 << a;
    }
    return links;
  }

  stepLayer(x: number, y: number, _layer: number, direction: number): number {
    const key = `${x} ${y} ${direction}`;
    const layer = this.#known.get(key) ?? this.#judge(x, y, direction);
    this.#known.set(key, layer);
    return layer;
  }

  #judge(nodeX: number, nodeY: number, direction: number): number {
    const agent = this.#agent;
    const { store, footprint } = agent.walk;
    const [toX, toY] = [nodeX + DIRECTION_X[direction], nodeY + DIRECTION_Y[direction]];
    const passes = everyCell(agent, toX, toY, (x, y) => {
      const layer = layerBelow(agent, x, y, this.#top);
      if (layer === NO_LAYER || this.#z > roomAt(agent, x, y, layer)) return false;
      const { walls, oneWay } = store.floorsAt(x, y)[layer].traits;
      const [fromX, fromY] = [x - DIRECTION_X[direction], y - DIRECTION_Y[direction]];
      const from = layerBelow(agent, fromX, fromY, this.#top);
      if (from !== NO_LAYER && store.floorsAt(fromX, fromY)[from].traits.walls & (1 << direction)) return false;
      // A wall between two of its own cells would cut the body in half.
      const [back, ahead] = [(footprint - 1) >> 1, footprint >> 1];
      const inner =
        +(x < toX + ahead) | (+(y < toY + ahead) << 1) | (+(x > toX - back) << 2) | (+(y > toY - back) << 3);
      return (walls & inner) === 0 && ((walls | oneWay) & (1 << opposite(direction))) === 0;
    });
    return passes ? layerBelow(agent, toX, toY, this.#top) : NO_LAYER;
  }
}
