// Joins the lines drawn as roads into a graph.
import { distance, distanceToSegment, type Point } from "../../base/point.ts";
import type { EdgeKind } from "../../nav/roads/road-graph.ts";
import { createRoads, type RoadEdge, type RoadNode, type Roads } from "../../nav/roads/roads.ts";
import { forEachSquare } from "../../nav/roads/squares.ts";
import { findProperty, wordsOf } from "../input/names.ts";
import { Allowance } from "../limits.ts";
import type { MapObject } from "../loaded-map.ts";

const SQUARE_METRES = 16;
/** Metres of road and junctions looked at. */
const MAX_WORK = 2 ** 24;
const LONGEST_NAME = 200;

/** The places where roads end or share a corner. */
class Junctions {
  readonly nodes: RoadNode[] = [];
  private readonly squares = new Map<string, RoadNode[]>();
  private readonly work = new Allowance("The map's roads are too long or too dense", MAX_WORK);
  private readonly snap: number;

  constructor(snap: number) {
    this.snap = snap;
  }

  /** Those that the segment passes close to, in its order. */
  along(from: Point, to: Point): RoadNode[] {
    const near: RoadNode[] = [];
    this.work.spend(distance(from, to));
    forEachSquare([from.x, from.y, to.x, to.y], 0, SQUARE_METRES, this.snap, (column, row) => {
      for (const node of this.squares.get(`${column},${row}`) ?? []) {
        this.work.spend(1);
        if (distanceToSegment(node.x, node.y, from.x, from.y, to.x, to.y) <= this.snap) near.push(node);
      }
    });
    return near.sort((a, b) => distance(from, a) - distance(from, b));
  }

  add({ x, y }: Point): void {
    if (this.along({ x, y }, { x, y }).length > 0) return;
    const node = { id: `junction-${this.nodes.length}`, x, y };
    const key = `${Math.floor(x / SQUARE_METRES)},${Math.floor(y / SQUARE_METRES)}`;
    if (!this.squares.get(key)?.push(node)) this.squares.set(key, [node]);
    this.nodes.push(node);
  }
}

function kindOf({ type, name, layer }: MapObject): EdgeKind {
  const words = [type, name, layer].flatMap(wordsOf).map((word) => word.replace(/s$/, ""));
  return words.find((word) => word === "bridge" || word === "gate" || word === "road") ?? "road";
}

/** The stretches of a line from one junction to the next. */
function cut(line: Point[], junctions: Junctions): Pick<RoadEdge, "from" | "to" | "points">[] {
  const stretches = [];
  let last: RoadNode | undefined;
  let points: Point[] = [];
  for (let i = 1; i < line.length; i++) {
    for (const node of junctions.along(line[i - 1], line[i])) {
      if (last && node !== last) stretches.push({ from: last.id, to: node.id, points });
      if (node !== last) points = [];
      last = node;
    }
    if (junctions.along(line[i], line[i]).length === 0) points.push(line[i]);
  }
  return stretches;
}

/** Lines join where one ends within `snap` metres of another, or where they have a corner in common. */
export function toRoads(objects: MapObject[], snap: number): Roads | undefined {
  const lines = objects.filter(({ role }) => role === "road");
  if (lines.length === 0) return undefined;
  const junctions = new Junctions(snap);
  const corners = new Set<string>();
  for (const { points } of lines) {
    const [first, last] = [points[0], points[points.length - 1]];
    // A ring needs a second junction to make an edge.
    const ends = distance(first, last) <= 2 * snap ? [first, last, points[points.length >> 1]] : [first, last];
    const shared = points.filter(({ x, y }) => corners.has(`${x},${y}`));
    for (const point of [...ends, ...shared]) junctions.add(point);
    for (const { x, y } of points) corners.add(`${x},${y}`);
  }
  const uses = new Map<string, number>();
  const edges = lines.flatMap((line) => {
    const name = (line.name || `road-${line.id}`).slice(0, LONGEST_NAME).replaceAll("#", "-");
    const width = Number(findProperty(line.properties, "width"));
    return cut(line.points, junctions).map((stretch) => {
      const use = (uses.get(name) ?? 0) + 1;
      uses.set(name, use);
      return {
        ...stretch,
        id: use > 1 ? `${name}#${use}` : name,
        kind: kindOf(line),
        width: width > 0 ? width : undefined,
      };
    });
  });
  return createRoads({ nodes: junctions.nodes, edges });
}
