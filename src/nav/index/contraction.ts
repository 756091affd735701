import type { Budget, Sliced } from "../budget.ts";

/** In `ways`: the first end, the second, and for a shortcut its halves at those ends. */
export const WAY_FIELDS = 4;
export const NO_WAY = -1;

/** A two-way graph in which most nodes have been bypassed by shortcuts, leaving a core. */
export interface Hierarchy {
  /** The arcs of node n are those from `firstArc[n]` up to `firstArc[n + 1]`: upwards, or within the core. */
  readonly firstArc: Int32Array;
  readonly arcTargets: Int32Array;
  readonly arcCosts: Float64Array;
  readonly arcWays: Int32Array;
  readonly ways: Int32Array;
  readonly inCore: Uint8Array;
}

/** Nodes are bypassed in rounds, those with the fewest neighbours first. */
const DEGREE_LIMITS = [2, 3, 4, 5, 6, 8, 10, 12, 16, 20];
/** Nodes with no more neighbours than this are always worth bypassing. */
const CHEAP_DEGREE = 6;
/** How many more shortcuts than it had neighbours a node may leave behind. */
const MOST_GROWTH = 2;
/** A core of this many nodes and a sixteenth of them all is crossed sooner than more levels below it would be climbed. */
const SMALL_CORE = 128;
const SAME_COST = 1e-9;
const WORK_PER_ARC = 1 / 32;
const ARC = 3;

/** Builds a contraction hierarchy, but stops where the graph gets so dense that going on would be dear. */
export class Contraction {
  /** By node, triples of a neighbour, a cost and a way. A bypassed node keeps those that it had then. */
  private readonly arcs: number[][];
  private readonly ways: number[] = [];
  private readonly inCore: Uint8Array;
  /** The last pass in which a neighbour was bypassed, and the last in which the node was found too useful. */
  private readonly changedIn: Int32Array;
  private readonly keptIn: Int32Array;
  /** Infinity but for the neighbours of the node being looked from. */
  private readonly near: Float64Array;
  private readonly needed: number[] = [];
  private arcsRead = 0;

  constructor(nodes: number) {
    this.arcs = Array.from({ length: nodes }, () => []);
    this.inCore = new Uint8Array(nodes).fill(1);
    this.changedIn = new Int32Array(nodes);
    this.keptIn = new Int32Array(nodes);
    this.near = new Float64Array(nodes).fill(Infinity);
  }

  /** Joins two nodes, unless they are joined as cheaply already. */
  join(a: number, b: number, cost: number, firstHalf = NO_WAY, secondHalf = NO_WAY): void {
    const known = this.arcTo(a, b);
    if (a === b || (known >= 0 && this.arcs[a][known + 1] <= cost + SAME_COST)) return;
    if (known >= 0) {
      this.dropArc(a, b);
      this.dropArc(b, a);
    }
    const way = this.ways.length;
    this.ways.push(a, b, firstHalf, secondHalf);
    this.arcs[a].push(b, cost, way);
    this.arcs[b].push(a, cost, way);
  }

  *contract(budget: Budget): Sliced<Hierarchy> {
    let core = [...this.arcs.keys()];
    let pass = 0;
    for (const limit of DEGREE_LIMITS) {
      if (limit > CHEAP_DEGREE && core.length < SMALL_CORE + this.arcs.length / 16) break;
      for (let before = Infinity; core.length < before; core = core.filter((node) => this.inCore[node])) {
        before = core.length;
        pass++;
        for (const node of core) {
          this.arcsRead = 1;
          this.consider(node, limit, pass);
          budget.left -= this.arcsRead * WORK_PER_ARC;
          if (budget.left <= 0) yield;
        }
      }
    }
    return this.pack();
  }

  /** Neighbours are never bypassed in one pass, which keeps the hierarchy shallow. */
  private consider(node: number, limit: number, pass: number): void {
    const arcs = this.arcs[node];
    const changed = this.changedIn[node];
    if (changed === pass || this.keptIn[node] > changed || arcs.length > limit * ARC) return;
    const count = this.findShortcuts(node, arcs.length / ARC + MOST_GROWTH);
    if (count < 0) {
      this.keptIn[node] = pass;
      return;
    }
    this.inCore[node] = 0;
    for (let at = 0; at < arcs.length; at += ARC) {
      this.dropArc(arcs[at], node);
      this.changedIn[arcs[at]] = pass;
    }
    for (let i = 0; i < count; i++) {
      const [a, b] = [this.needed[2 * i], this.needed[2 * i + 1]];
      this.join(arcs[a], arcs[b], arcs[a + 1] + arcs[b + 1], arcs[a + 2], arcs[b + 2]);
    }
  }

  /** Lists the pairs of arcs with no other way of one or two arcs as cheap. Returns how many, or −1 past `most`. */
  private findShortcuts(node: number, most: number): number {
    const { near, needed } = this;
    const arcs = this.arcs[node];
    let count = 0;
    for (let a = 0; a + ARC < arcs.length && count <= most; a += ARC) {
      const around = this.arcs[arcs[a] | 0];
      for (let at = 0; at < around.length; at += ARC) near[around[at] | 0] = around[at + 1];
      near[node] = Infinity;
      for (let b = a + ARC; b < arcs.length; b += ARC) {
        if (this.isNear(arcs[b] | 0, arcs[a + 1] + arcs[b + 1] + SAME_COST)) continue;
        needed[2 * count] = a;
        needed[2 * count++ + 1] = b;
      }
      for (let at = 0; at < around.length; at += ARC) near[around[at] | 0] = Infinity;
      this.arcsRead += around.length;
    }
    return count <= most ? count : -1;
  }

  private isNear(node: number, cost: number): boolean {
    const { near } = this;
    if (near[node] <= cost) return true;
    const arcs = this.arcs[node];
    this.arcsRead += arcs.length / ARC;
    for (let at = 0; at < arcs.length; at += ARC) if (near[arcs[at] | 0] + arcs[at + 1] <= cost) return true;
    return false;
  }

  private arcTo(from: number, to: number): number {
    const arcs = this.arcs[from];
    for (let at = 0; at < arcs.length; at += ARC) if (arcs[at] === to) return at;
    return -1;
  }

  private dropArc(from: number, to: number): void {
    const arcs = this.arcs[from];
    const at = this.arcTo(from, to);
    for (let field = ARC - 1; field >= 0; field--) {
      arcs[at + field] = arcs[arcs.length - 1];
      arcs.pop();
    }
    this.arcsRead += arcs.length;
  }

  private pack(): Hierarchy {
    const firstArc = new Int32Array(this.arcs.length + 1);
    for (const [node, arcs] of this.arcs.entries()) firstArc[node + 1] = firstArc[node] + arcs.length / ARC;
    const count = firstArc[this.arcs.length];
    const [arcTargets, arcCosts, arcWays] = [new Int32Array(count), new Float64Array(count), new Int32Array(count)];
    let arc = 0;
    for (const arcs of this.arcs) {
      for (let at = 0; at < arcs.length; at += ARC, arc++) {
        arcTargets[arc] = arcs[at];
        arcCosts[arc] = arcs[at + 1];
        arcWays[arc] = arcs[at + 2];
      }
    }
    return { firstArc, arcTargets, arcCosts, arcWays, ways: Int32Array.from(this.ways), inCore: this.inCore };
  }
}
