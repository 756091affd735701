import { length, type Point } from "../../base/point.ts";
import type { Course } from "../../nav/roads/course-planner.ts";
import type { RoadGraph } from "../../nav/roads/road-graph.ts";

export const NO_EDGE = -1;
/** Metres within which a place counts as being on a vertex. */
const ON_VERTEX = 1e-7;

/** A point on a course, and the vertex that it is heading for. Piece 0 is the head, then the edges, then the tail. */
export interface CoursePlace {
  x: number;
  y: number;
  piece: number;
  vertex: number;
}

/** Steps along a course. One is kept and reloaded, because a search for far travellers uses it for each. */
export class CourseReader implements CoursePlace {
  x = 0.5;
  y = 0.5;
  piece = 0;
  vertex = 0;
  /** The vertex ahead. At the end, the place itself. */
  aimX = 0.5;
  aimY = 0.5;
  private readonly graph: RoadGraph;
  private course!: Course;
  private line: ArrayLike<number> = [];
  private backwards = false;

  constructor(graph: RoadGraph) {
    this.graph = graph;
  }

  load(course: Course, place: CoursePlace): this {
    this.course = course;
    this.x = place.x;
    this.y = place.y;
    this.vertex = place.vertex;
    this.open(place.piece);
    this.findAim();
    return this;
  }

  saveTo<Place extends CoursePlace>(place: Place): Place {
    place.x = this.x;
    place.y = this.y;
    place.piece = this.piece;
    place.vertex = this.vertex;
    return place;
  }

  get ended(): boolean {
    return this.piece > this.course.edges.length + 1;
  }

  /** The edge underfoot, or `NO_EDGE` on the stretches onto and off the roads. */
  get edge(): number {
    return this.vertex > 0 ? this.edgeOf(this.piece) : NO_EDGE;
  }

  /** Metres to the vertex ahead. */
  get gap(): number {
    return length(this.aimX - this.x, this.aimY - this.y);
  }

  /** Metres from the start of the present piece. */
  get along(): number {
    const { line } = this;
    const [first, by] = this.backwards ? [line.length - 2, -2] : [0, 2];
    let metres = 0;
    for (let vertex = 0, at = first; vertex < this.vertex; vertex++, at += by)
      metres += length(line[at + by] - line[at], line[at + by + 1] - line[at + 1]);
    return Math.max(0, metres - this.gap);
  }

  edgeOf(piece: number): number {
    return piece >= 1 && piece <= this.course.edges.length ? this.course.edges[piece - 1] >> 1 : NO_EDGE;
  }

  /** Moves on by `metres`, or to the next vertex if that is nearer. Returns the metres moved. */
  stride(metres: number): number {
    const { gap } = this;
    if (metres < gap) {
      this.x += ((this.aimX - this.x) * metres) / gap;
      this.y += ((this.aimY - this.y) * metres) / gap;
    } else {
      this.x = this.aimX;
      this.y = this.aimY;
    }
    this.findAim();
    return Math.min(metres, gap);
  }

  advance(metres: number): void {
    for (let left = metres; left > 0 && !this.ended; ) left -= this.stride(left);
  }

  finishPiece(): void {
    for (const { piece } = this; this.piece === piece && !this.ended; ) this.stride(Infinity);
  }

  /** Reads to the end, and returns the vertices on the way. */
  rest(): Point[] {
    const points: Point[] = [];
    while (!this.ended) {
      this.stride(Infinity);
      points.push({ x: this.x, y: this.y });
    }
    return points;
  }

  private open(piece: number): void {
    const { head, edges, tail } = this.course;
    const onRoads = piece >= 1 && piece <= edges.length;
    this.piece = piece;
    this.line = onRoads ? this.graph.polylineOf(edges[piece - 1] >> 1) : piece === 0 ? head : tail;
    this.backwards = onRoads && (edges[piece - 1] & 1) === 1;
  }

  private findAim(): void {
    while (!this.ended) {
      if (2 * this.vertex >= this.line.length) {
        this.vertex = 0;
        this.open(this.piece + 1);
        continue;
      }
      const at = this.backwards ? this.line.length - 2 - 2 * this.vertex : 2 * this.vertex;
      this.aimX = this.line[at];
      this.aimY = this.line[at + 1];
      if (this.gap > ON_VERTEX) return;
      this.vertex++;
    }
    this.aimX = this.x;
    this.aimY = this.y;
  }
}
