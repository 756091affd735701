import { contains } from "../../base/point.ts";
import { type Floor, riseTo, type Traits, USUAL_STEEPEST, VOID } from "../cell.ts";
import { CHUNK_SHIFT, CHUNK_SIZE, type Chunk, columnOf } from "../chunk.ts";
import type { ChunkStore } from "../chunk-store.ts";
import { type MoverRules, steepestRiseOf } from "./mover.ts";
import { NO_NODE, type NodePatch, PATCH_BORDER, PATCH_COLUMNS, PATCH_SIZE, PATCH_STRIDES } from "./node-patch.ts";
import { gridDistance, judgeStep, Stance, takeStance } from "./step-rules.ts";
import { DIRECTION_X, DIRECTION_Y, type LeapKind, OPEN_NODE } from "./walk-chunk.ts";

interface ReadFloor {
  height: number;
  water: number;
  traits: Traits;
  rise: number;
}

/** Rise per cell along one axis. A single step between level ground is no slope. */
function steadyRise(before: number, here: number, after: number): number {
  return (here - before) * (after - here) > 0 ? Math.min(Math.abs(here - before), Math.abs(after - here)) : 0;
}

/** Works out the nodes and steps of a body that fits in one cell. */
export class NarrowNodes {
  /** Whether the last chunk filled has jumps, which depend on cells beyond the patch. */
  sawJumps = false;
  readonly #store: ChunkStore;
  readonly #rules: MoverRules;
  readonly #patch: NodePatch;
  /** Metres a cell. */
  readonly #steepestRise: number;
  readonly #floors: ReadFloor[] = [];
  readonly #stances: Stance[] = [];
  #left = 0;
  #top = 0;

  constructor(store: ChunkStore, rules: MoverRules, patch: NodePatch) {
    this.#store = store;
    this.#rules = rules;
    this.#patch = patch;
    this.#steepestRise = steepestRiseOf(rules) * store.cellSize;
  }

  fill(chunkX: number, chunkY: number): void {
    this.#left = chunkX * CHUNK_SIZE - PATCH_BORDER;
    this.#top = chunkY * CHUNK_SIZE - PATCH_BORDER;
    this.sawJumps = false;
    this.#readFloors();
    this.#patch.clear();
    for (let row = 1; row < PATCH_SIZE - 1; row++) {
      for (let at = row * PATCH_SIZE + 1; at < (row + 1) * PATCH_SIZE - 1; at++) this.#takeStances(at);
    }
    for (let row = 1; row < PATCH_SIZE - 1; row++) {
      for (let at = row * PATCH_SIZE + 1; at < (row + 1) * PATCH_SIZE - 1; at++) this.#linkColumn(at);
    }
  }

  #readFloors(): void {
    const store = this.#store;
    const left = this.#left;
    const top = this.#top;
    const { first } = this.#patch;
    let node = 0;
    for (let at = 0, y = top; y < top + PATCH_SIZE; y++) {
      let chunk: Chunk | undefined;
      for (let x = left; x < left + PATCH_SIZE; x++, at++) {
        first[at] = node;
        if (!contains(store.bounds, x, y)) {
          this.#keepFloor(node++, 0, 0, VOID.traits);
          continue;
        }
        if (!chunk || x % CHUNK_SIZE === 0) chunk = store.chunkAt(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
        const column = columnOf(x, y);
        this.#keepFloor(
          node++,
          chunk.heightOf(column),
          chunk.waterOf(column),
          chunk.traitsOf(column),
          chunk.rises?.[column],
        );
        const upper = chunk.upper?.get(column);
        if (upper)
          for (const { height, water, traits, rise } of upper) this.#keepFloor(node++, height, water, traits, rise);
      }
    }
    first[PATCH_COLUMNS] = node;
  }

  #keepFloor(node: number, height: number, water: number, traits: Traits, rise = 0): void {
    if (node === this.#floors.length) {
      this.#floors.push({ height: 0.5, water: 0.5, traits, rise });
      this.#stances.push(new Stance());
    }
    const floor = this.#floors[node];
    floor.height = height;
    floor.water = water;
    floor.traits = traits;
    floor.rise = rise;
  }

  #takeStances(at: number): void {
    const patch = this.#patch;
    const floors = this.#floors;
    const end = patch.first[at + 1];
    for (let node = patch.first[at]; node < end; node++) {
      const stance = this.#stances[node];
      const mayBeSteep = this.#steepestRise !== Infinity || floors[node].rise !== 0;
      const tooSteep = mayBeSteep && this.#isTooSteep(this.#xOf(at), this.#yOf(at), floors[node]);
      takeStance(stance, this.#rules, floors[node], node + 1 < end ? floors[node + 1].height : Infinity, tooSteep);
      patch.flags[node] = stance.flags;
      patch.levels[node] = stance.level;
      patch.rises[node] = stance.rise;
      patch.costs[node] = stance.cost;
      patch.speeds[node] = stance.speed;
    }
  }

  #isTooSteep(x: number, y: number, { height, rise }: Floor): boolean {
    if (rise) {
      const most = this.#steepestRise === Infinity ? USUAL_STEEPEST * this.#store.cellSize : this.#steepestRise;
      return riseTo(rise, riseTo(rise, 1, 0), riseTo(rise, 0, 1)) > most * most;
    }
    const alongX = steadyRise(this.#heightNear(x - 1, y, height), height, this.#heightNear(x + 1, y, height));
    const alongY = steadyRise(this.#heightNear(x, y - 1, height), height, this.#heightNear(x, y + 1, height));
    return alongX * alongX + alongY * alongY > this.#steepestRise * this.#steepestRise;
  }

  #heightNear(x: number, y: number, height: number): number {
    if (!contains(this.#store.bounds, x, y)) return height;
    const chunk = this.#store.chunkAt(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
    if (!chunk.upper) return chunk.heightOf(columnOf(x, y));
    const floors = chunk.floorsOf(columnOf(x, y));
    return floors[nearestLayer(floors, height)].height;
  }

  #linkColumn(at: number): void {
    const { first, flags } = this.#patch;
    for (let node = first[at]; node < first[at + 1]; node++) {
      if ((flags[node] & OPEN_NODE) === 0) continue;
      for (let direction = 0; direction < 4; direction++) this.#linkStep(node, at, direction);
      if (node + 1 < first[at + 1]) this.#linkLadderAbove(node, at);
      if (this.#floors[node].traits.jumps.length > 0 && this.#rules.jumps) this.#linkJumps(node, at);
    }
  }

  /** The floor nearest in height is the step; any other within reach becomes a leap. */
  #linkStep(node: number, at: number, direction: number): void {
    const { first, flags, steps } = this.#patch;
    const stances = this.#stances;
    const rules = this.#rules;
    const next = at + PATCH_STRIDES[direction];
    const from = stances[node];
    for (let target = first[next]; target < first[next + 1]; target++) {
      if ((flags[target] & OPEN_NODE) === 0) continue;
      const way = judgeStep(rules, from, stances[target], direction);
      if (way === undefined) continue;
      if (way !== "step") {
        this.#addLeap(
          node,
          at,
          direction,
          target,
          way,
          1 + Math.abs(stances[target].bed - from.bed) / this.#store.cellSize,
        );
        continue;
      }
      const rival = steps[node * 4 + direction];
      const nearer =
        rival === NO_NODE || Math.abs(stances[target].bed - from.bed) < Math.abs(stances[rival].bed - from.bed);
      if (nearer) steps[node * 4 + direction] = target;
      if (rival !== NO_NODE)
        this.#addLeap(node, at, direction, nearer ? rival : target, rules.flies ? "flight" : "drop", 1);
    }
  }

  #addLeap(node: number, at: number, direction: number, target: number, kind: LeapKind, length: number): void {
    const layer = target - this.#patch.first[at + PATCH_STRIDES[direction]];
    const [x, y] = [this.#xOf(at) + DIRECTION_X[direction], this.#yOf(at) + DIRECTION_Y[direction]];
    this.#patch.addLeap(node, { x, y, layer, kind, length });
  }

  /** A ladder that reaches the floor above leads through a hatch in it. */
  #linkLadderAbove(node: number, at: number): void {
    const patch = this.#patch;
    const stances = this.#stances;
    const rise = stances[node + 1].bed - stances[node].bed;
    if (stances[node].ladder < rise || (patch.flags[node + 1] & OPEN_NODE) === 0) return;
    const ladder = { x: this.#xOf(at), y: this.#yOf(at), kind: "ladder", length: rise / this.#store.cellSize } as const;
    patch.addLeap(node, { ...ladder, layer: node + 1 - patch.first[at] });
    patch.addLeap(node + 1, { ...ladder, layer: node - patch.first[at] });
  }

  #linkJumps(node: number, at: number): void {
    const { height, traits } = this.#floors[node];
    const landing = new Stance();
    this.sawJumps = true;
    for (const { dx, dy, dz } of traits.jumps) {
      const [x, y] = [this.#xOf(at) + dx, this.#yOf(at) + dy];
      if (!contains(this.#store.bounds, x, y)) continue;
      const floors = this.#store.floorsAt(x, y);
      const layer = nearestLayer(floors, height + dz);
      const tooSteep = this.#isTooSteep(x, y, floors[layer]);
      takeStance(landing, this.#rules, floors[layer], floors[layer + 1]?.height ?? Infinity, tooSteep);
      const length = Math.max(1, gridDistance(this.#rules, dx, dy));
      if (landing.flags & OPEN_NODE) this.#patch.addLeap(node, { x, y, layer, kind: "jump", length });
    }
  }

  #xOf(at: number): number {
    return this.#left + (at % PATCH_SIZE);
  }

  #yOf(at: number): number {
    return this.#top + Math.floor(at / PATCH_SIZE);
  }
}

function nearestLayer(floors: readonly Floor[], height: number): number {
  let nearest = 0;
  for (let layer = 1; layer < floors.length; layer++) {
    if (Math.abs(floors[layer].height - height) < Math.abs(floors[nearest].height - height)) nearest = layer;
  }
  return nearest;
}
