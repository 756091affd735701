import { distance, type Point, type Position } from "../../base/point.ts";
import { boxAround, crossingsOf, requireShape, type Shape, shapeHolds } from "../../base/shapes.ts";
import { requireArray, requireNumber, requireObject, requireText } from "../../base/validation.ts";
import { type Doorway, doorwayHolds } from "../../nav/atlas/doorway.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import { chunkOf } from "../../sim/entities/population.ts";
import type { Checkpoints } from "../../sim/journeys/far/checkpoints.ts";
import type { GroundChanges } from "../../sim/journeys/ground-changes.ts";
import { CHUNK_SIZE, chunkKey, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import type { ZoneContext } from "../core/context.ts";
import { type Destination, readDestination } from "../core/outside.ts";
import { Strides } from "./strides.ts";

export interface AreaParts extends ZoneContext {
  readonly groundChanges: Pick<GroundChanges, "keepOnFoot">;
  readonly roadTravel: { readonly far: { readonly checkpoints: Checkpoints } } | undefined;
  readonly portals: { onEntered(slot: number, area: AreaState): boolean };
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
  /**
   * Makes it a portal, which takes owned entities that step in, travellers whose way leads through it, and their followers.
   *
   * - It takes a traveller whose journey leads through it, an owned entity that steps in, and anything of the `kinds`
   *   that it names.
   * - It leaves alone a traveller that only crosses it, a wanderer, a group on the march, an idler that steps aside,
   *   and whoever has just arrived in it and is not sent into it again.
   * - Followers go through when their leader does, however far behind they are, and at no other time. `kinds` binds
   *   them too. To another map a ship comes after, with all aboard, and its order ends.
   * - A portal to an instanced map takes nothing that has no instance there, such as a creature without an owner.
   * - While the far side does not answer, a traveller waits in the portal until it is `stuck`.
   *
   * A follower has a `follow` order without `once`, on an entity of the same owner. Or the game gave it that order,
   * with no `leash`, and either both have owners or it is not `hostile` to its leader. So pets and parties come along,
   * and chasers stay. A rider's own followers also board a carrier that leaves. `teleport` and `transfer` take
   * followers when given `{ followers: true }`.
   */
  portal?: Destination;
};

export interface AreaState extends Doorway {
  readonly name: string;
  readonly kinds: ReadonlySet<number> | undefined;
  readonly portal: Destination | undefined;
  readonly inside: Set<number>;
}

/** Named parts of the map, and who is in them. Only entities that moved are looked at. */
export class Areas {
  readonly all = new Set<AreaState>();
  /** Those of them that are portals. */
  readonly portals = new Set<AreaState>();
  /** Grows whenever a portal is added or removed. */
  version = 0;
  readonly strides: Strides;
  private readonly zone: AreaParts;
  private readonly byChunk = new Map<number, readonly AreaState[]>();
  private readonly bySlot = new Map<number, readonly AreaState[]>();

  constructor(zone: AreaParts) {
    this.zone = zone;
    this.strides = new Strides(zone);
  }

  /** Those who are inside already count as such without an event, so that a restart tells nothing twice. */
  add(options: AreaOptions): { area: AreaState; remove(): void } {
    const { population } = this.zone;
    const area = this.read(options);
    const { x, y, width, height } = boxAround(area.shape);
    const chunks = this.chunksUnder(area.shape);
    if (this.all.size === 0) for (const slot of population.table.slots()) this.strides.mark(slot);
    this.all.add(area);
    if (area.portal) {
      this.portals.add(area);
      this.version++;
    }
    for (const { key, crossed } of chunks) {
      this.byChunk.set(key, [...(this.byChunk.get(key) ?? []), area]);
      if (crossed) this.zone.groundChanges.keepOnFoot(key);
    }
    this.watchHeights(area, chunks, 1);
    for (const slot of population.within(x + width / 2, y + height / 2, width + height)) {
      if (
        shapeHolds(area.shape, population.table.x[slot], population.table.y[slot]) &&
        this.holds(area, slot, population.positionOf(slot))
      )
        this.setInside(area, slot, true);
    }
    const remove = (): void => {
      if (!this.all.delete(area)) return;
      if (this.portals.delete(area)) this.version++;
      for (const slot of area.inside) this.setInside(area, slot, false);
      for (const { key } of chunks) keepOthers(this.byChunk, key, area);
      this.watchHeights(area, chunks, -1);
    };
    return { area, remove };
  }

  areasOf(slot: number): readonly AreaState[] {
    return this.bySlot.get(slot) ?? NO_AREAS;
  }

  /** Those whose chunks hold the point. */
  near({ x, y }: Point): readonly AreaState[] {
    return this.byChunk.get(chunkKey(chunkOf(x), chunkOf(y))) ?? NO_AREAS;
  }

  /**
   * Follows an entity along the whole line that it has moved, so that however fast it is, it skips nothing.
   * One that is `arriving` may stand in the portal that leads back, and must not be sent straight on.
   */
  update(slot: number, arriving = false): void {
    const { population } = this.zone;
    const { table } = population;
    population.settle(slot);
    const isAlone =
      !this.bySlot.has(slot) &&
      this.strides.keptToChunk(slot) &&
      this.near({ x: table.x[slot], y: table.y[slot] }) === NO_AREAS;
    if (!isAlone) {
      const stops = arriving ? [] : this.stopsOn(slot);
      // A portal takes the body from where it entered, so it never gets to what lies beyond.
      if (!stops.some((at) => this.moveTo(slot, at, false))) this.moveTo(slot, population.positionOf(slot), arriving);
    }
    this.strides.mark(slot);
  }

  /** An entity that leaves the zone leaves its areas. */
  forget(slot: number): void {
    this.strides.forget(slot);
    for (const area of this.areasOf(slot)) {
      this.setInside(area, slot, false);
      this.zone.events.emit("area-leave", { entity: this.zone.handles.of(slot), area: area.name });
    }
  }

  /** A far traveller can climb into an area, or out of it, without crossing its outline. */
  private watchHeights({ minZ, maxZ }: AreaState, chunks: readonly { key: number }[], change: 1 | -1): void {
    if (minZ === -Infinity && maxZ === Infinity) return;
    for (const { key } of chunks) this.zone.roadTravel?.far.checkpoints.count(chunkXOf(key), chunkYOf(key), change);
  }

  /** A point on each stretch of the slot's move that lies between two outlines, in the order in which it passed them. */
  private stopsOn(slot: number): Position[] {
    const line = this.strides.lineOf(slot);
    const stops: Position[] = [];
    for (let i = 1; i < line.length; i++) {
      const [from, to] = [line[i - 1], line[i]];
      const crossings = [...this.under(from, to)]
        .flatMap(({ shape }) => crossingsOf(shape, from, to))
        .sort((a, b) => a - b);
      const shares = crossings.length > 0 ? [0, ...crossings, 1] : [];
      for (let j = 1; j < shares.length; j++) {
        const share = (shares[j - 1] + shares[j]) / 2;
        const [x, y, z] = (["x", "y", "z"] as const).map((axis) => from[axis] + share * (to[axis] - from[axis]));
        if (shares[j] > shares[j - 1] && this.strides.couldPass(slot, from, { x, y, z }, to)) stops.push({ x, y, z });
      }
      if (i + 1 < line.length) stops.push(to);
    }
    return stops;
  }

  private under(from: Point, to: Point): Set<AreaState> {
    const areas = new Set<AreaState>();
    for (let y = chunkOf(Math.min(from.y, to.y)); y <= chunkOf(Math.max(from.y, to.y)); y++) {
      for (let x = chunkOf(Math.min(from.x, to.x)); x <= chunkOf(Math.max(from.x, to.x)); x++)
        for (const area of this.byChunk.get(chunkKey(x, y)) ?? NO_AREAS) areas.add(area);
    }
    return areas;
  }

  /** Returns whether a portal there takes the entity. */
  private moveTo(slot: number, at: Position, arriving: boolean): boolean {
    const { events, handles, portals } = this.zone;
    let taken = false;
    for (const area of this.areasOf(slot)) {
      if (this.holds(area, slot, at)) continue;
      this.setInside(area, slot, false);
      events.emit("area-leave", { entity: handles.of(slot), area: area.name });
    }
    for (const area of this.near(at)) {
      if (area.inside.has(slot) || !this.holds(area, slot, at)) continue;
      this.setInside(area, slot, true);
      events.emit("area-enter", { entity: handles.of(slot), area: area.name });
      if (area.portal && !arriving) taken ||= portals.onEntered(slot, area);
    }
    return taken;
  }

  private holds(area: AreaState, slot: number, at: Position): boolean {
    return area.kinds?.has(this.zone.population.table.kind[slot]) !== false && doorwayHolds(area, at);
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
