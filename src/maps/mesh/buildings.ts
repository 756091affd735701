// Meshes that are put on a terrain, and taken off again, while it is in use.
import { cosine, sine } from "../../base/angles.ts";
import { show, WayfareError } from "../../base/errors.ts";
import { type Box, contains, type Point, type Position, scaleBox } from "../../base/point.ts";
import { boxesOverlap } from "../../base/shapes.ts";
import { invalid, requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import { type Floor, MAX_HEIGHT } from "../../terrain/cell.ts";
import type { ColumnEdit } from "../../terrain/chunk-store.ts";
import { loadEdits, type SavedEdits, saveEdits } from "../../terrain/saved-edits.ts";
import { outOfBounds, requireTerrain, type Terrain } from "../../terrain/terrain.ts";
import { tooLarge } from "../limits.ts";
import { readLevel } from "./markers.ts";
import { extentOf, type MeshFile, moveNodes } from "./mesh.ts";
import { boundsOf, nodesOf } from "./mesh-map.ts";
import { Rasteriser } from "./rasteriser.ts";

/** 128 × 128 m at the usual cell size. A building is traced within one tick. */
const MOST_CELLS = 2 ** 18;

/** What `loadMesh` gives: a file's triangles, for `Buildings`. */
export class Mesh {
  /** @internal */
  readonly contents: MeshFile;

  /** @internal */
  constructor(contents: MeshFile) {
    this.contents = contents;
  }
}

/** For `buildings.add`. */
export interface BuildingOptions {
  /** Where the file's origin goes. Without `z`, it stands on the lowest floor there. */
  at: Point;
  /** How far it is turned about its origin, in radians from +x towards +y. Default 0. */
  yaw?: number;
}

/** A building that stands. */
export interface Building {
  /** What `add` gave. */
  id: number;
  /** The key of its mesh. */
  name: string;
  /** Where its origin is, in metres. */
  at: Position;
  /** Radians. */
  yaw: number;
}

interface BuildingRecord extends Building {
  /** Whole metres. */
  box: Box;
  /** The columns that it changed, as they were with no building on them. */
  beneath: SavedEdits;
}

/**
 * Puts meshes on a terrain and takes them off, in any order, at any time. Each becomes ordinary edits, so searches, clients
 * and the store follow. Removing one puts back the ground as it was when first built on.
 */
export class Buildings<Name extends string = string> {
  readonly #terrain: Terrain;
  readonly #meshes: Readonly<Record<Name, Mesh>>;
  readonly #state: { lastId?: number; standing?: Record<number, BuildingRecord> };

  /** `state` is an object, empty at first, for what must last. In a served zone, keep it in `zone.data`. */
  constructor(terrain: Terrain, meshes: Readonly<Record<Name, Mesh>>, state: object = {}) {
    this.#terrain = requireTerrain(terrain);
    this.#meshes = requireObject("meshes", meshes);
    this.#state = requireObject("state", state);
    for (const [name, mesh] of Object.entries(meshes))
      if (!(mesh instanceof Mesh)) throw invalid(`meshes[${show(name)}]`, "what loadMesh gives", mesh);
  }

  /** Oldest first. */
  list(): Building[] {
    return this.#records().map(({ id, name, at, yaw }) => ({ id, name, at: { ...at }, yaw }));
  }

  /** Adds the mesh's walls, floors, doors and water to the ground, and returns the building's id. */
  add(name: Name, options: BuildingOptions): number {
    const { bounds, store, cellSize } = this.#terrain;
    const { x, y, z } = requirePoint("at", requireObject("options", options).at);
    const yaw = requireNumber("yaw", options.yaw ?? 0);
    if (!contains(bounds, x, y)) throw outOfBounds("at", x, y, bounds);
    const height = z ?? store.floorsAt(store.cellOf(x), store.cellOf(y))[0].height;
    const at = { x, y, z: requireNumber("at.z", height, { min: -MAX_HEIGHT / 2, max: MAX_HEIGHT / 2 }) };
    const building = { id: (this.#state.lastId ?? 0) + 1, name, at, yaw };
    const { box, columns } = this.#trace(building, (cellX, cellY) => store.floorsAt(cellX, cellY));
    const bare = byCell(this.#near(box).flatMap(({ beneath }) => loadEdits(beneath, cellSize)));
    const beneath = columns.map((cell) => bare.get(keyOf(cell)) ?? { ...cell, floors: store.floorsAt(cell.x, cell.y) });
    this.#state.lastId = building.id;
    this.#state.standing ??= {};
    this.#state.standing[building.id] = { ...building, box, beneath: saveEdits(beneath, cellSize) };
    store.setColumns(columns);
    return building.id;
  }

  /** Returns whether there was such a building. Others that it overlapped stay whole. */
  remove(id: number): boolean {
    const { store, cellSize } = this.#terrain;
    const gone = this.#records().find((record) => record.id === id);
    if (!gone) return false;
    const cleared = byCell(loadEdits(gone.beneath, cellSize).filter(({ x, y }) => contains(store.bounds, x, y)));
    for (const other of this.#near(gone.box).filter((record) => record.id !== id)) {
      const { columns } = this.#trace(other, (x, y) => cleared.get(keyOf({ x, y }))?.floors ?? []);
      for (const column of columns) if (cleared.has(keyOf(column))) cleared.set(keyOf(column), column);
    }
    delete this.#state.standing?.[id];
    store.setColumns([...cleared.values()]);
    return true;
  }

  #records(): BuildingRecord[] {
    return Object.values(this.#state.standing ?? {});
  }

  #near(box: Box): BuildingRecord[] {
    return this.#records().filter((record) => boxesOverlap(record.box, box));
  }

  #trace({ name, at, yaw }: Building, present: (x: number, y: number) => Floor[]): { box: Box; columns: ColumnEdit[] } {
    const { bounds, cellSize } = this.#terrain;
    if (!Object.hasOwn(this.#meshes, name))
      throw invalid("name", `one of the meshes: ${Object.keys(this.#meshes).map(show).join(", ")}`, name);
    const { contents } = this.#meshes[name as Name];
    const [cos, sin] = [cosine(yaw), sine(yaw)];
    const nodes = moveNodes(contents.nodes, (x, y, z) => ({
      x: at.x + cos * x - sin * y,
      y: at.y + sin * x + cos * y,
      z: at.z + z,
    }));
    const { parts } = readLevel({ ...contents, nodes }, undefined);
    if (parts.length === 0) throw new WayfareError("malformed-map", `${contents.file} has nothing solid to build.`);
    const extent = extentOf(nodesOf(parts));
    const inner = boundsOf(extent);
    if (!contains(bounds, inner.x, inner.y) || !contains(bounds, inner.x + inner.width - 1, inner.y + inner.height - 1))
      throw outOfBounds(`Part of ${show(name)}`, at.x, at.y, bounds);
    // A wall on the eastern or southern edge counts in the cell beyond.
    const width = Math.min(inner.width + 1, bounds.x + bounds.width - inner.x);
    const box = { ...inner, width, height: Math.min(inner.height + 1, bounds.y + bounds.height - inner.y) };
    const cells = scaleBox(box, 1 / cellSize);
    if (cells.width * cells.height > MOST_CELLS)
      throw tooLarge(`${contents.file} covers too many cells for a building`, cells.width * cells.height, MOST_CELLS);
    if (extent.high[2] - extent.low[2] > MAX_HEIGHT / 4)
      throw tooLarge(`${contents.file} is too many metres high`, extent.high[2], MAX_HEIGHT / 4);
    const rasteriser = new Rasteriser(parts, cells, cellSize);
    const columns: ColumnEdit[] = [];
    for (const [chunkX, chunkY] of rasteriser.usedChunks())
      rasteriser.trace(chunkX, chunkY, (x, y, floors) => columns.push({ x, y, floors }), present);
    return { box, columns };
  }
}

function keyOf({ x, y }: Point): string {
  return `${x},${y}`;
}

function byCell(columns: readonly ColumnEdit[]): Map<string, ColumnEdit> {
  return new Map(columns.map((column) => [keyOf(column), column]));
}
