import { type Box, contains, distance, type Point } from "../../base/point.ts";
import type { Floor } from "../../terrain/cell.ts";
import type { NavAgent, NavPosition } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import { DEAD, FAR } from "../entities/entity-table.ts";
import type { SimContext } from "../sim-context.ts";
import { footingOf, nodeAt } from "./displacement.ts";
import { PatchedGround, ReachableNodes } from "./region.ts";

/** Square metres. Ground that is larger does not count as sealed. */
const LARGEST_ENCLOSURE = 128 * 128;
/** Metres from a site within which bodies are asked about. */
const FURTHEST_SEALED = 256;
/** Metres above a floor, or the water on it, within which a body is on that floor. */
const ON_THE_FLOOR = 1.5;

/** What blocking one floor of each cell of a rectangle would do. It changes nothing. */
export class SiteSurvey {
  private readonly sim: SimContext;
  private readonly area: Box;
  /** In cells. */
  private readonly cells: Box;
  /** Row by row. Undefined outside the terrain. */
  private readonly floors: (Floor | undefined)[];

  /** The floors are those nearest `z`, or else the top ones. */
  constructor(sim: SimContext, area: Box, z: number | undefined) {
    const { store, cellSize } = sim.terrain;
    const [x, y] = [store.cellOf(area.x), store.cellOf(area.y)];
    const width = Math.ceil((area.x + area.width) / cellSize) - x;
    const height = Math.ceil((area.y + area.height) / cellSize) - y;
    const isNearer = (a: Floor, b: Floor): boolean =>
      z === undefined || Math.abs(a.height - z) < Math.abs(b.height - z);
    this.sim = sim;
    this.cells = { x, y, width, height };
    this.area = { x: x * cellSize, y: y * cellSize, width: width * cellSize, height: height * cellSize };
    this.floors = Array.from({ length: width * height }, (_, i) => {
      const [cellX, cellY] = [x + (i % width), y + Math.floor(i / width)];
      if (!contains(store.bounds, cellX, cellY)) return undefined;
      return store.floorsAt(cellX, cellY).reduce((best, floor) => (isNearer(floor, best) ? floor : best));
    });
  }

  get isOpenGround(): boolean {
    return this.floors.every((floor) => floor && !floor.traits.blocked && floor.traits.door === "none");
  }

  /** The living bodies that reach into it. */
  occupants(): number[] {
    const { population, terrain } = this.sim;
    const { x, y, width, height } = this.area;
    const widest = Math.max(...population.kinds.map(({ mover }) => mover.radius));
    return this.bodiesWithin(widest).filter((slot) => {
      const at = footingOf(population, slot);
      const nearest = {
        x: Math.max(x, Math.min(at.x, x + width - 1e-6)),
        y: Math.max(y, Math.min(at.y, y + height - 1e-6)),
      };
      const touches = distance(at, nearest) <= Math.max(0, population.kindOf(slot).mover.radius - 1e-4);
      return touches && this.isOnSite(terrain.store.cellOf(nearest.x), terrain.store.cellOf(nearest.y), at.z);
    });
  }

  /** The living bodies that it would cut off from the larger part of the ground that they can walk to now. */
  sealedIn(): number[] {
    const { population } = this.sim;
    const rooms = new Map<WalkMap, ReachableNodes[]>();
    return this.bodiesWithin(FURTHEST_SEALED).filter((slot) => {
      const { agent, mover, maxSpeed } = population.kindOf(slot);
      if (mover.flies !== false || maxSpeed === 0 || population.table.has(slot, FAR)) return false;
      if (!rooms.has(agent.walk)) rooms.set(agent.walk, this.roomsFor(agent));
      return rooms.get(agent.walk)?.some((room) => room.has(nodeAt(agent, population.spotOf(slot))));
    });
  }

  private bodiesWithin(metres: number): number[] {
    const { population } = this.sim;
    const { x, y, width, height } = this.area;
    const middle: Point = { x: x + width / 2, y: y + height / 2 };
    const found = population.within(middle.x, middle.y, distance(middle, this.area) + metres);
    return population.byDistance(found, middle.x, middle.y).filter((slot) => !population.table.has(slot, DEAD));
  }

  private isOnSite(cellX: number, cellY: number, z: number): boolean {
    const { x, y, width } = this.cells;
    const floor = contains(this.cells, cellX, cellY) ? this.floors[(cellY - y) * width + cellX - x] : undefined;
    return floor !== undefined && z > floor.height - ON_THE_FLOOR && z < floor.height + floor.water + ON_THE_FLOOR;
  }

  /** Floods from all round the site at once, so that on open ground it ends as soon as the floods have met. */
  private roomsFor({ walk, cellsPerMetre }: NavAgent): ReachableNodes[] {
    const { x, y, width, height } = this.cells;
    const [back, on] = [(walk.footprint - 1) >> 1, walk.footprint >> 1];
    const closed = { x: x - on, y: y - on, width: width + on + back, height: height + on + back };
    const isClosed = (nodeX: number, nodeY: number, layer: number): boolean =>
      contains(closed, nodeX, nodeY) &&
      this.isOnSite(
        Math.max(x, Math.min(nodeX, x + width - 1)),
        Math.max(y, Math.min(nodeY, y + height - 1)),
        walk.levelAt(nodeX, nodeY, layer),
      );
    const most = LARGEST_ENCLOSURE * cellsPerMetre * cellsPerMetre;
    const [built, present] = [new PatchedGround(walk, { box: closed, isClosed }), new PatchedGround(walk)];
    let sides = neighboursOf(walk, closed, isClosed).map((first) => ({
      first,
      region: new ReachableNodes(built, first),
    }));
    for (let size = 16; ; size = Math.min(2 * size, most)) {
      const kept: typeof sides = [];
      for (const side of sides) {
        if (kept.some(({ region }) => !region.isOneWay && region.has(side.first))) continue;
        side.region.grow(size);
        // Two that can each get to the other are one, whatever ledges lie between.
        if (!kept.some(({ first, region }) => region.has(side.first) && side.region.has(first))) kept.push(side);
      }
      sides = kept;
      const open = sides.filter(({ region }) => !region.isSealed);
      if (open.length <= 1 || size === most) break;
    }
    const largest = Math.max(0, ...sides.map(({ region }) => (region.isSealed ? region.size : Infinity)));
    const wasLarger = (first: NavPosition, { size }: ReachableNodes): boolean =>
      !new ReachableNodes(present, first).grow(size + closed.width * closed.height + 1).isSealed;
    const main = sides.find(({ region }) => region.size === largest);
    return sides
      .filter((side) => side !== main && side.region.isSealed && wasLarger(side.first, side.region))
      .map(({ region }) => region);
  }
}

/** The nodes that are joined with the closed ones now. */
function neighboursOf(
  walk: WalkMap,
  box: Box,
  isClosed: (x: number, y: number, layer: number) => boolean,
): NavPosition[] {
  const found: NavPosition[] = [];
  for (let i = 0; i < box.width * box.height; i++) {
    const [x, y] = [box.x + (i % box.width), box.y + Math.floor(i / box.width)];
    for (let layer = walk.layersAt(x, y) - 1; layer >= 0; layer--) {
      if (!walk.isOpen(x, y, layer) || !isClosed(x, y, layer)) continue;
      for (let direction = 0; direction < 4; direction++) {
        const next = {
          x: x + DIRECTION_X[direction],
          y: y + DIRECTION_Y[direction],
          layer: walk.joinedLayer(x, y, layer, direction),
        };
        if (next.layer !== NO_LAYER && !isClosed(next.x, next.y, next.layer)) found.push(next);
      }
      for (const leap of walk.leapsAt(x, y, layer)) if (!isClosed(leap.x, leap.y, leap.layer)) found.push(leap);
    }
  }
  return found;
}
