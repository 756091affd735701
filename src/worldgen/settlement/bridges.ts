import { distance, type Point } from "../../base/point.ts";
import { between, cellCentre } from "../curves.ts";
import { besideReach, type RiverReach, type Rivers } from "../land/rivers.ts";
import type { Clearance } from "./clearance.ts";
import { Spread } from "./spread.ts";

/** Metres, from side to side. */
export const DECK_WIDTH = 6;
/** Metres from the water's edge to a bridge's end node, and to where the road lines up with it. */
const END_SETBACK = 10;
const APPROACH_SETBACK = 26;
/** Metres from an end node to the start of the deck. */
const DECK_INSET = 6;
/** Metres. Nearer its spring than this, a river is walked round. */
const SHORTEST_BRIDGED = 160;
const ARCH_HEIGHT = 0.8;

/** A place where a bridge could stand. Each pair has the left bank first. */
export interface BridgeSite {
  readonly ends: readonly [Point, Point];
  readonly approaches: readonly [Point, Point];
}

/** The deck between two end nodes: a low arch from bank to bank. */
export class BridgeDeck {
  readonly start: Point;
  readonly end: Point;
  readonly span: number;
  readonly startHeight: number;
  readonly endHeight: number;

  constructor(from: Point, to: Point, rivers: Rivers) {
    const inset = DECK_INSET / distance(from, to);
    this.start = between(from, to, inset);
    this.end = between(to, from, inset);
    this.span = distance(this.start, this.end);
    this.startHeight = rivers.groundAt(this.start.x, this.start.y);
    this.endHeight = rivers.groundAt(this.end.x, this.end.y);
  }

  /** The deck's height over a point, or undefined beside it. */
  heightAt(x: number, y: number): number | undefined {
    const { start, end, span } = this;
    const along = ((x - start.x) * (end.x - start.x) + (y - start.y) * (end.y - start.y)) / (span * span);
    const across = ((y - start.y) * (end.x - start.x) - (x - start.x) * (end.y - start.y)) / span;
    if (along < 0 || along > 1 || Math.abs(across) > DECK_WIDTH / 2) return undefined;
    return this.startHeight + (this.endHeight - this.startHeight) * along + 4 * ARCH_HEIGHT * along * (1 - along);
  }
}

/** A bridge square across a reach, if both banks are clear, above the water and about equally high. */
export function bridgeSiteOn(reach: RiverReach, rivers: Rivers, clearance: Clearance): BridgeSite | undefined {
  if (reach.fromSpring < SHORTEST_BRIDGED) return undefined;
  const pairAt = (setback: number): [Point, Point] => [
    cellCentre(besideReach(reach, -reach.halfWidth - setback)),
    cellCentre(besideReach(reach, reach.halfWidth + setback)),
  ];
  const [ends, approaches] = [pairAt(END_SETBACK), pairAt(APPROACH_SETBACK)];
  if (!ends.every((end, bank) => clearance.isClear(end, approaches[bank]))) return undefined;
  const { startHeight, endHeight } = new BridgeDeck(...ends, rivers);
  const sound = Math.min(startHeight, endHeight) > reach.a.level + 0.6 && Math.abs(startHeight - endHeight) < 1;
  return sound ? { ends, approaches } : undefined;
}

/** Sites along every river, about `spacing` metres apart and that far from those already taken. */
export function findBridgeSites(
  rivers: Rivers,
  clearance: Clearance,
  spacing: number,
  taken: readonly BridgeSite[],
): BridgeSite[] {
  const spread = new Spread(spacing);
  for (const { ends } of taken) spread.add(ends[0]);
  return rivers.reaches.flatMap((reach) => {
    const site = spread.hasRoomAt(reach.a) ? bridgeSiteOn(reach, rivers, clearance) : undefined;
    if (site) spread.add(reach.a);
    return site ?? [];
  });
}
