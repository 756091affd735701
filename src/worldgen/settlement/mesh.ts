import Delaunator from "delaunator";
import { distance, type Point } from "../../base/point.ts";
import type { Random } from "../../base/random.ts";
import { cellCentre } from "../curves.ts";
import type { Land } from "../land/land.ts";
import type { BridgeSite } from "./bridges.ts";
import type { Clearance } from "./clearance.ts";
import { GATE_APPROACH, gatePoint, INSIDE_GATE, OUTSIDE_GATE, type Town } from "./town-plan.ts";

/** Tiles between neighbouring points. */
const SPACING = 1.4;
/** Every so-manieth point each way becomes a node of the lattice over open country. */
const LATTICE_STRIDE = 4;
/** The gradient at which a metre of road counts double. */
const HARD_GRADIENT = 0.07;

export interface MeshPoint extends Point {
  readonly index: number;
  readonly height: number;
  readonly links: Link[];
  /** Whether it becomes a node of the road graph. */
  isNode: boolean;
}

export interface Link {
  readonly a: MeshPoint;
  readonly b: MeshPoint;
  /** An "open" link is clear ground, and the rest are built. */
  readonly kind: "open" | "street" | "gate" | "bridge";
  /** Metres, weighed by steepness. */
  readonly effort: number;
  paved: boolean;
}

export function otherEnd({ a, b }: Link, point: MeshPoint): MeshPoint {
  return a === point ? b : a;
}

/** A fine web of walkable lines over all the land, from which roads and wild edges are picked. */
export class WayMesh {
  readonly points: MeshPoint[] = [];
  readonly bridges: Link[] = [];
  /** Metres between the nodes of the lattice. */
  readonly latticeSpacing: number;
  private readonly land: Land;
  private readonly clearance: Clearance;
  /** The points in open country, which `weave` joins. */
  private readonly loose: MeshPoint[] = [];
  private readonly approachesByCell = new Map<number, MeshPoint>();

  constructor(land: Land, clearance: Clearance) {
    this.land = land;
    this.clearance = clearance;
    this.latticeSpacing = LATTICE_STRIDE * SPACING * land.grid.tile;
  }

  /** Returns the point in its square. */
  addTown(town: Town): MeshPoint {
    const square = this.add(town, true);
    const corner = 0.75 * (town.radius + GATE_APPROACH);
    for (let side = 0; side < 4; side++) {
      const inside = this.add(gatePoint(town, side, INSIDE_GATE), true);
      const outside = this.add(gatePoint(town, side, OUTSIDE_GATE), true);
      this.link(square, inside, "street").paved = true;
      this.link(inside, outside, "gate").paved = true;
      this.link(outside, this.approachAt(gatePoint(town, side, GATE_APPROACH)), "open");
      this.addLoose({ x: town.x + (side & 1 ? corner : -corner), y: town.y + (side & 2 ? corner : -corner) });
    }
    return square;
  }

  addBridge({ ends, approaches }: BridgeSite): Link {
    const [left, right] = ends.map((end) => this.add(end, false));
    this.link(left, this.approachAt(approaches[0]), "open");
    this.link(right, this.approachAt(approaches[1]), "open");
    const bridge = this.link(left, right, "bridge");
    this.bridges.push(bridge);
    return bridge;
  }

  /** Joins two approaches by a line that is known to be clear. */
  addLane(from: Point, to: Point): Link {
    return this.link(this.approachAt(from), this.approachAt(to), "open");
  }

  /** Scatters points over the open country, and joins neighbours wherever the line between them is clear. */
  weave(random: Random): void {
    const { size, tile } = this.land.grid;
    const across = Math.floor(size / (SPACING * tile));
    const jittered = (index: number): number => ((index + random.between(0.1, 0.9)) * size) / across;
    for (let row = 0; row < across; row++) {
      // Every other row of the lattice is shifted by half, which makes its triangles even.
      const shift = Math.floor(row / LATTICE_STRIDE) % 2 === 0 ? 0 : LATTICE_STRIDE / 2;
      for (let column = 0; column < across; column++) {
        const point = this.addLoose({ x: jittered(column), y: jittered(row) });
        if (point) point.isNode = row % LATTICE_STRIDE === 1 && (column + shift) % LATTICE_STRIDE === 1;
      }
    }
    const { loose } = this;
    const { triangles, halfedges } = Delaunator.from(
      loose,
      ({ x }) => x,
      ({ y }) => y,
    );
    for (let side = 0; side < triangles.length; side++) {
      if (side < halfedges[side]) continue;
      const a = loose[triangles[side]];
      const b = loose[triangles[side % 3 === 2 ? side - 2 : side + 1]];
      if (distance(a, b) > this.latticeSpacing || a.links.some((link) => otherEnd(link, a) === b)) continue;
      if (this.clearance.isClear(a, b)) this.link(a, b, "open");
    }
  }

  /** Moves a point, if all its links stay clear. */
  nudge(point: MeshPoint, towards: Point): void {
    const moved = cellCentre(towards);
    const staysClear = (link: Link): boolean =>
      link.kind === "open" && this.clearance.isClear(moved, otherEnd(link, point));
    if (point.links.every(staysClear)) Object.assign(point, moved);
  }

  private add({ x, y }: Point, isNode: boolean): MeshPoint {
    const point = { x, y, index: this.points.length, height: this.land.topAt(x, y), links: [], isNode };
    this.points.push(point);
    return point;
  }

  private addLoose(near: Point): MeshPoint | undefined {
    const place = cellCentre(near);
    if (!this.clearance.isClear(place, place)) return undefined;
    this.loose.push(this.add(place, false));
    return this.loose.at(-1);
  }

  private approachAt(place: Point): MeshPoint {
    const cell = Math.floor(place.y) * this.land.grid.size + Math.floor(place.x);
    const known = this.approachesByCell.get(cell);
    if (known) return known;
    const point = this.add(place, false);
    this.approachesByCell.set(cell, point);
    this.loose.push(point);
    return point;
  }

  private link(a: MeshPoint, b: MeshPoint, kind: Link["kind"]): Link {
    const metres = distance(a, b);
    const hardness = (a.height - b.height) / (HARD_GRADIENT * metres || 1);
    const link = { a, b, kind, effort: Math.ceil(metres * (1 + hardness * hardness)), paved: false };
    a.links.push(link);
    b.links.push(link);
    return link;
  }
}
