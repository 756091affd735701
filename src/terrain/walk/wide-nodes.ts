import { CHUNK_SIZE } from "../chunk.ts";
import type { MoverRules } from "./mover.ts";
import { type NodePatch, PATCH_BORDER, PATCH_COLUMNS, PATCH_SIZE, PATCH_STRIDES } from "./node-patch.ts";
import { gridDistance } from "./step-rules.ts";
import { CORNER_NODE, FLYING, OPEN_NODE, SHUT_DOOR } from "./walk-chunk.ts";
import { NO_LAYER, type WalkGraph } from "./walk-graph.ts";

/**
 * Works out the nodes of a body wider than that of `finer`, by less than that one's width: each is a square of four
 * joined finer nodes, and steps where all four can. It grows east and south, then west and north, so that it stays centred.
 */
export class WideNodes {
  readonly #finer: WalkGraph;
  readonly #rules: MoverRules;
  readonly #patch: NodePatch;
  /** From a node to the nearer and the farther of its square, along either axis. */
  readonly #offsets: readonly number[];
  /** The layers of the last square found, row by row. */
  readonly #square = new Int32Array(4);
  /** By patch node, the straight links that all four of its square have. */
  readonly #sharedLinks: number[] = [];

  constructor(finer: WalkGraph & { footprint: number }, rules: MoverRules, footprint: number, patch: NodePatch) {
    this.#finer = finer;
    this.#rules = rules;
    this.#patch = patch;
    this.#offsets = [((finer.footprint - 1) >> 1) - ((footprint - 1) >> 1), (footprint >> 1) - (finer.footprint >> 1)];
  }

  fill(chunkX: number, chunkY: number): void {
    const patch = this.#patch;
    const finer = this.#finer;
    const left = chunkX * CHUNK_SIZE - PATCH_BORDER;
    const top = chunkY * CHUNK_SIZE - PATCH_BORDER;
    const eachNode = (visit: (node: number, at: number, x: number, y: number, layer: number) => void): void => {
      for (let j = 1; j < PATCH_SIZE - 1; j++) {
        for (let i = 1, at = j * PATCH_SIZE + 1; i < PATCH_SIZE - 1; i++, at++) {
          const lowest = patch.first[at];
          for (let node = lowest; node < patch.first[at + 1]; node++) visit(node, at, left + i, top + j, node - lowest);
        }
      }
    };
    for (let at = 0; at < PATCH_COLUMNS; at++) {
      patch.first[at + 1] =
        patch.first[at] + finer.layersAt(left + (at % PATCH_SIZE), top + Math.floor(at / PATCH_SIZE));
    }
    patch.clear();
    eachNode((node, _at, x, y, layer) => this.#merge(node, x, y, layer));
    eachNode((node, at, x, y, layer) => this.#link(node, at, x, y, layer));
  }

  #findSquare(x: number, y: number, layer: number): boolean {
    if (!this.#finer.isOpen(x, y, layer)) return false;
    for (let part = 0; part < 4; part++) {
      const dx = this.#offsets[part & 1];
      const dy = this.#offsets[part >> 1];
      const found = this.#follow(x + dx, y, this.#follow(x, y, layer, dx, 0), dy, 1);
      if (found === NO_LAYER) return false;
      if (dx * dy !== 0 && found !== this.#follow(x, y + dy, this.#follow(x, y, layer, dy, 1), dx, 0)) return false;
      this.#square[part] = found;
    }
    return true;
  }

  /** The layer that joined nodes lead to, so many steps along x (axis 0) or y. */
  #follow(x: number, y: number, fromLayer: number, steps: number, axis: 0 | 1): number {
    let layer = fromLayer;
    for (let at = 0; at !== steps && layer !== NO_LAYER; at += steps > 0 ? 1 : -1)
      layer = this.#finer.joinedLayer(
        axis === 0 ? x + at : x,
        axis === 0 ? y : y + at,
        layer,
        steps > 0 ? axis : axis + 2,
      );
    return layer;
  }

  #merge(node: number, x: number, y: number, layer: number): void {
    const patch = this.#patch;
    const finer = this.#finer;
    const square = this.#square;
    patch.levels[node] = finer.levelAt(x, y, layer);
    if (!this.#findSquare(x, y, layer)) return;
    let [flags, links, cost, speed] = [finer.flagsAt(x, y, layer) & (CORNER_NODE - 1), 15, 0, Infinity];
    for (let part = 0; part < 4; part++) {
      const partX = x + this.#offsets[part & 1];
      const partY = y + this.#offsets[part >> 1];
      flags |= finer.flagsAt(partX, partY, square[part]) & (SHUT_DOOR | FLYING);
      links &= finer.linksAt(partX, partY, square[part]);
      cost = Math.max(cost, finer.costAt(partX, partY, square[part]));
      speed = Math.min(speed, finer.speedAt(partX, partY, square[part]));
    }
    patch.flags[node] = flags;
    patch.rises[node] = finer.riseAt(x, y, layer);
    patch.costs[node] = cost;
    patch.speeds[node] = speed;
    while (this.#sharedLinks.length <= node) this.#sharedLinks.push(0);
    this.#sharedLinks[node] = links;
  }

  #link(node: number, at: number, x: number, y: number, layer: number): void {
    const patch = this.#patch;
    const finer = this.#finer;
    if ((patch.flags[node] & OPEN_NODE) === 0) return;
    for (let direction = 0; direction < 4; direction++) {
      if ((this.#sharedLinks[node] & (1 << direction)) === 0) continue;
      const target = patch.first[at + PATCH_STRIDES[direction]] + finer.stepLayer(x, y, layer, direction);
      if (patch.flags[target] & OPEN_NODE) patch.steps[node * 4 + direction] = target;
    }
    for (const leap of finer.leapsAt(x, y, layer)) {
      // The finer map has diagonals even where this one does not.
      const length = Math.max(leap.length, gridDistance(this.#rules, leap.x - x, leap.y - y));
      if (this.#findSquare(leap.x, leap.y, leap.layer)) patch.addLeap(node, { ...leap, length });
    }
  }
}
