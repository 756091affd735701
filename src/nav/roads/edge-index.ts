import { CHUNK_COLUMNS, CHUNK_SHIFT, CHUNK_SIZE, chunkKey, columnOf } from "../../terrain/chunk.ts";
import { forEachSquare } from "./squares.ts";

/** Metres either side of its centre line that a course touches, so that the walker's body counts. */
const COURSE_MARGIN = 1;
const PAGE_METRES = CHUNK_SIZE * CHUNK_SIZE;
/** A box of more chunks is answered from whole pages. */
const MOST_CHUNKS_READ = 64;
const NO_EDGES: readonly number[] = [];

/** 32×32 chunks. Chunks with the same edges share one list. */
interface Page {
  readonly edges: number[];
  lists: (readonly number[])[];
  listByChunk: Uint8Array | Uint16Array | undefined;
}

/** Which edges touch which chunk. A page is drawn when first asked about, and then takes about 1 kB. */
export class EdgeIndex {
  private readonly polylines: readonly Float64Array[];
  private readonly pages = new Map<number, Page>();

  constructor(polylines: readonly Float64Array[]) {
    this.polylines = polylines;
    for (const [edge, line] of polylines.entries()) {
      const file = (pageX: number, pageY: number): void => {
        const page = this.pages.get(chunkKey(pageX, pageY));
        if (!page) this.pages.set(chunkKey(pageX, pageY), { edges: [edge], lists: [], listByChunk: undefined });
        else if (page.edges.at(-1) !== edge) page.edges.push(edge);
      };
      for (let at = 0; at + 2 < line.length; at += 2) forEachSquare(line, at, PAGE_METRES, COURSE_MARGIN, file);
    }
  }

  edgesIn(chunkX: number, chunkY: number): readonly number[] {
    const page = this.pages.get(chunkKey(chunkX >> CHUNK_SHIFT, chunkY >> CHUNK_SHIFT));
    if (!page) return NO_EDGES;
    page.listByChunk ??= this.draw(page, chunkX >> CHUNK_SHIFT, chunkY >> CHUNK_SHIFT);
    return page.lists[page.listByChunk[columnOf(chunkX, chunkY)]];
  }

  /** The edges that touch a box of metres, and perhaps others near it. The box may be endless. */
  edgesInBox(left: number, top: number, right: number, bottom: number): Iterable<number> {
    const small = ((right - left) / CHUNK_SIZE + 1) * ((bottom - top) / CHUNK_SIZE + 1) <= MOST_CHUNKS_READ;
    const size = small ? CHUNK_SIZE : PAGE_METRES;
    const [firstX, lastX] = [Math.floor(left / size), Math.floor(right / size)];
    const [firstY, lastY] = [Math.floor(top / size), Math.floor(bottom / size)];
    if (!small && (lastX - firstX + 1) * (lastY - firstY + 1) > this.pages.size) return this.polylines.keys();
    const edges = new Set<number>();
    for (let y = firstY; y <= lastY; y++) {
      for (let x = firstX; x <= lastX; x++) {
        for (const edge of small ? this.edgesIn(x, y) : (this.pages.get(chunkKey(x, y))?.edges ?? NO_EDGES))
          edges.add(edge);
      }
    }
    return edges;
  }

  private draw(page: Page, pageX: number, pageY: number): Uint8Array | Uint16Array {
    const within = { x: pageX * CHUNK_SIZE, y: pageY * CHUNK_SIZE, width: CHUNK_SIZE, height: CHUNK_SIZE };
    const listByChunk = new Array<readonly number[]>(CHUNK_COLUMNS).fill(NO_EDGES);
    for (const edge of page.edges) {
      const extended = new Map<readonly number[], readonly number[]>();
      const add = (chunkX: number, chunkY: number): void => {
        const list = listByChunk[columnOf(chunkX, chunkY)];
        if (list.at(-1) === edge) return;
        const longer = extended.get(list) ?? list.concat(edge);
        extended.set(list, longer);
        listByChunk[columnOf(chunkX, chunkY)] = longer;
      };
      const line = this.polylines[edge];
      for (let at = 0; at + 2 < line.length; at += 2) forEachSquare(line, at, CHUNK_SIZE, COURSE_MARGIN, add, within);
    }
    page.lists = [NO_EDGES];
    const numbers = new Map([[NO_EDGES, 0]]);
    const drawn = new Uint16Array(CHUNK_COLUMNS);
    for (let chunk = 0; chunk < CHUNK_COLUMNS; chunk++) {
      const list = listByChunk[chunk];
      if (list === NO_EDGES) continue;
      drawn[chunk] = numbers.get(list) ?? page.lists.push(list) - 1;
      numbers.set(list, drawn[chunk]);
    }
    return page.lists.length <= 256 ? new Uint8Array(drawn) : drawn;
  }
}
