import { distance, type Point } from "../../base/point.ts";
import { boxAround, requireShape, type Shape, shapeHolds } from "../../base/shapes.ts";
import { requireArray, requireNumber, requireObject, requireText } from "../../base/validation.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import { chunkOf } from "../../sim/entities/population.ts";
import type { GroundChanges } from "../../sim/journeys/ground-changes.ts";
import { CHUNK_SIZE, chunkKey } from "../../terrain/chunk.ts";
import type { ZoneContext } from "../core/context.ts";
import { type Destination, readDestination } from "../core/outside.ts";

export interface AreaParts extends ZoneContext {
  readonly groundChanges: Pick<GroundChanges, "keepOnFoot">;
  readonly portals: { onEntered(slot: number, area: AreaState): void };
}

/** Metres a side. An area is indexed chunk by chunk. */
const MAX_AREA_SIZE = 8192;
const NO_AREAS: readonly AreaState[] = [];

/** For `zone.addArea`: a name and a shape of up to 8,192 m a side. */
export type AreaOptions = Shape & {
  /** What its events carry as `area`. */
  name: string;
  /** The kinds that it notices. Default: all. */
  kinds?: readonly string[];
  /** The height in metres below which it does not hold. Default: none. */
  minZ?: number;
  /** The height in metres above which it does not hold. Default: none. */
  maxZ?: number;
  /** Makes it a portal, which takes owned entities that step in, and travellers that are bound for its map. */
  portal?: Destination;
};

export interface AreaState {
  readonly name: string;
  readonly shape: Shape;
  readonly kinds: ReadonlySet<number> | undefined;
  readonly minZ: number;
  readonly maxZ: number;
  readonly portal: Destination | undefined;
  readonly inside: Set<number>;
}

/** Named parts of the map, and who is in them. Only entities that moved are looked at. */
export class Areas {
  readonly all = new Set<AreaState>();
  private readonly zone: AreaParts;
  private readonly byChunk = new Map<number, readonly AreaState[]>();
  private readonly bySlot = new Map<number, readonly AreaState[]>();

  constructor(zone: AreaParts) {
    this.zone = zone;
  }

  /** Those who are inside already count as such without an event, so that a restart tells nothing twice. */
  add(options: AreaOptions): { area: AreaState; remove(): void } {
    const { population } = this.zone;
    const area = this.read(options);
    const { x, y, width, height } = boxAround(area.shape);
    const chunks = this.chunksUnder(area.shape);
    this.all.add(area);
    for (const { key, crossed } of chunks) {
      this.byChunk.set(key, [...(this.byChunk.get(key) ?? []), area]);
      if (crossed) this.zone.groundChanges.keepOnFoot(key);
    }
    for (const slot of population.within(x + width / 2, y + height / 2, width + height)) {
      if (this.holds(area, slot)) this.setInside(area, slot, true);
    }
    const remove = (): void => {
      if (!this.all.delete(area)) return;
      for (const slot of area.inside) this.setInside(area, slot, false);
      for (const { key } of chunks) keepOthers(this.byChunk, key, area);
    };
    return { area, remove };
  }

  areasOf(slot: number): readonly AreaState[] {
    return this.bySlot.get(slot) ?? NO_AREAS;
  }

  /** An entity that arrives by a portal may stand in the one that leads back, and must not be sent straight on. */
  update(slot: number, arriving = false): void {
    const { population, events, handles, portals } = this.zone;
    const { table } = population;
    population.settle(slot);
    for (const area of this.areasOf(slot)) {
      if (this.holds(area, slot)) continue;
      this.setInside(area, slot, false);
      events.emit("area-leave", { entity: handles.of(slot), area: area.name });
    }
    for (const area of this.byChunk.get(chunkKey(chunkOf(table.x[slot]), chunkOf(table.y[slot]))) ?? NO_AREAS) {
      if (area.inside.has(slot) || !this.holds(area, slot)) continue;
      this.setInside(area, slot, true);
      events.emit("area-enter", { entity: handles.of(slot), area: area.name });
      if (area.portal && !arriving) portals.onEntered(slot, area);
    }
  }

  /** An entity that leaves the zone leaves its areas. */
  forget(slot: number): void {
    for (const area of this.areasOf(slot)) {
      this.setInside(area, slot, false);
      this.zone.events.emit("area-leave", { entity: this.zone.handles.of(slot), area: area.name });
    }
  }

  private holds({ shape, kinds, minZ, maxZ }: AreaState, slot: number): boolean {
    const { population } = this.zone;
    const { table } = population;
    if (kinds?.has(table.kind[slot]) === false || !shapeHolds(shape, table.x[slot], table.y[slot])) return false;
    if (minZ === -Infinity && maxZ === Infinity) return true;
    const { z } = population.positionOf(slot);
    return z >= minZ && z <= maxZ;
  }

  private setInside(area: AreaState, slot: number, inside: boolean): void {
    if (inside) {
      area.inside.add(slot);
      this.bySlot.set(slot, [...this.areasOf(slot), area]);
    } else {
      area.inside.delete(slot);
      keepOthers(this.bySlot, slot, area);
    }
  }

  private read(options: AreaOptions): AreaState {
    const { name, kinds, minZ, maxZ, portal } = requireObject("area", options);
    const shape = requireShape("area", options);
    const { width, height } = boxAround(shape);
    requireNumber("An area's size in metres", Math.max(width, height), { max: MAX_AREA_SIZE });
    return {
      name: requireText("area.name", name, MAX_NAME_LENGTH),
      shape,
      kinds:
        kinds && new Set(requireArray("area.kinds", kinds).map((kind) => this.zone.population.kindNamed(kind).index)),
      minZ: minZ === undefined ? -Infinity : requireNumber("area.minZ", minZ),
      maxZ: maxZ === undefined ? Infinity : requireNumber("area.maxZ", maxZ),
      portal: portal && readDestination("area.portal", portal, this.zone.outside),
      inside: new Set(),
    };
  }

  /** `crossed` marks the chunks that the outline may pass through, where far travellers must come to the ground. */
  private chunksUnder(shape: Shape): { key: number; crossed: boolean }[] {
    const { x, y, width, height } = boxAround(shape);
    const chunks: { key: number; crossed: boolean }[] = [];
    for (let chunkY = chunkOf(y); chunkY <= chunkOf(y + height); chunkY++) {
      for (let chunkX = chunkOf(x); chunkX <= chunkOf(x + width); chunkX++) {
        const middle: Point = { x: (chunkX + 0.5) * CHUNK_SIZE, y: (chunkY + 0.5) * CHUNK_SIZE };
        let depth = 0;
        if ("radius" in shape) depth = Math.abs(shape.radius - distance(shape, middle));
        else if (!("points" in shape))
          depth = Math.min(middle.x - x, middle.y - y, x + width - middle.x, y + height - middle.y);
        chunks.push({ key: chunkKey(chunkX, chunkY), crossed: depth < CHUNK_SIZE });
      }
    }
    return chunks;
  }
}

function keepOthers(lists: Map<number, readonly AreaState[]>, key: number, area: AreaState): void {
  const others = (lists.get(key) ?? NO_AREAS).filter((other) => other !== area);
  if (others.length > 0) lists.set(key, others);
  else lists.delete(key);
}
