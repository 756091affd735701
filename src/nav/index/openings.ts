// What keeps the indexes in use after a way has opened. A path either keeps to the old ways, which they know, or goes
// by old ways to an end of a new one, and by old ways from the last such end. The landmarks bound both of those parts.
import { distance } from "../../base/point.ts";
import type { NavPosition } from "../../terrain/walk/nav-agent.ts";
import { type Detours, Estimate } from "./estimate.ts";
import type { Landmarks } from "./landmarks.ts";

/** With more, estimates would be too slow and too low to help. */
export const MOST_GATES = 48;
/** Metres. */
const WIDEST_GATE = 6;

/** Ends of new ways that lie close together, by the old ways too. */
export interface Gate {
  readonly node: NavPosition;
  /** Aimed at `node`. */
  readonly estimate: Estimate;
  /** No end has a higher estimate. */
  radius: number;
}

/** A chunk with new or cheaper ways in it. */
export interface OpenedChunk {
  readonly chunkX: number;
  readonly chunkY: number;
  readonly cheapest: number;
  readonly gates: readonly Gate[];
}

/** Groups the ends of new ways. Stops once there are more than `MOST_GATES`. */
export function gatesOf(ends: readonly NavPosition[], landmarks: Landmarks, diagonals: boolean): Gate[] {
  const gates: Gate[] = [];
  for (const end of ends) {
    const gapTo = ({ estimate }: Gate): number => estimate.from(end.x, end.y, end.layer);
    const gate = gates.findLast((near) => gapTo(near) <= WIDEST_GATE * landmarks.cheapest);
    if (gate) {
      gate.radius = Math.max(gate.radius, gapTo(gate));
      continue;
    }
    const estimate = new Estimate(diagonals);
    estimate.aim(end, landmarks.cheapest, landmarks, 1);
    if (gates.push({ node: end, estimate, radius: 0 }) > MOST_GATES) break;
  }
  return gates;
}

/** By chunk, a number shared with those that it touches, directly or not. No run of new ways leaves such a site. */
function sitesOf(chunks: readonly OpenedChunk[]): number[] {
  let sites = chunks.map((_, i) => i);
  for (const [i, a] of chunks.entries()) {
    for (const [j, b] of chunks.entries()) {
      const [kept, merged] = [sites[i], sites[j]];
      const touches = Math.abs(a.chunkX - b.chunkX) <= 1 && Math.abs(a.chunkY - b.chunkY) <= 1;
      if (touches && kept !== merged) sites = sites.map((site) => (site === merged ? kept : site));
    }
  }
  return sites;
}

/** All the ways that have opened since some landmarks were built. Never changed. */
export class Openings {
  readonly gates: readonly Gate[];
  private readonly landmarks: Landmarks;
  /** For each pair of gates, the least that going from one straight to the other could cost. */
  private readonly hops: Float64Array;

  constructor(landmarks: Landmarks, chunks: readonly OpenedChunk[]) {
    const gates = chunks.flatMap((chunk) => chunk.gates);
    const sites = sitesOf(chunks).flatMap((site, i) => chunks[i].gates.map(() => site));
    const cheapest = Math.min(landmarks.cheapest, ...chunks.map((chunk) => chunk.cheapest));
    this.landmarks = landmarks;
    this.gates = gates;
    this.hops = new Float64Array(gates.length * gates.length);
    for (const [i, a] of gates.entries()) {
      for (const [j, { node, radius }] of gates.entries()) {
        const byOldWays = a.estimate.from(node.x, node.y, node.layer);
        const gap = sites[i] === sites[j] ? distance(a.node, node) * cheapest : byOldWays;
        this.hops[i * gates.length + j] = Math.max(0, gap - a.radius - radius);
      }
    }
  }

  /** Undefined for a goal that is itself new, of which the landmarks know nothing. */
  towards(goal: NavPosition): Detours | undefined {
    const { gates, landmarks } = this;
    if (!landmarks.numbers.isOpen(goal.x, goal.y, goal.layer)) return undefined;
    const onward = gates.map(({ estimate, radius }) => Math.max(0, estimate.from(goal.x, goal.y, goal.layer) - radius));
    const order = this.settle(onward);
    return (x, y, layer, ceiling) => {
      if (!landmarks.numbers.isOpen(x, y, layer)) return 0;
      const first = landmarks.firstOf(x, y, layer);
      let least = ceiling;
      for (let i = 0; i < order.length && onward[order[i]] < least; i++) {
        const { estimate, radius } = gates[order[i]];
        const toGate = Math.max(0, estimate.bound(x, y, landmarks.distances, first) - radius);
        least = Math.min(least, toGate + onward[order[i]]);
      }
      return least;
    };
  }

  /** Lowers each gate's cost to the goal to allow for other gates on the way, and lists the gates cheapest first. */
  private settle(onward: number[]): number[] {
    const order = onward.map((_, gate) => gate);
    for (let done = 0; done < order.length; done++) {
      let next = done;
      for (let i = done + 1; i < order.length; i++) if (onward[order[i]] < onward[order[next]]) next = i;
      const gate = order[next];
      order[next] = order[done];
      order[done] = gate;
      for (let i = done + 1; i < order.length; i++) {
        onward[order[i]] = Math.min(onward[order[i]], onward[gate] + this.hops[gate * order.length + order[i]]);
      }
    }
    return order;
  }
}
