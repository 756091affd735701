import { MinHeap } from "../../base/min-heap.ts";
import { contains, length, type Position } from "../../base/point.ts";
import type { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { judgeStep, Stance, takeStance } from "../../terrain/walk/step-rules.ts";
import { DIRECTION_X, DIRECTION_Y, OPEN_NODE, opposite } from "../../terrain/walk/walk-chunk.ts";
import { type GroundHistory, THE_SOURCE } from "./ground-history.ts";

/** Metres of height within which a body counts as having stood on a floor, however little it can climb. */
const UNDERFOOT = 0.6;

/** In the nodes of a budget, for reading one cell as it was. */
const CELL_WORK = 4;

/** A node on which a mover could stand. */
export interface PastNode {
  readonly x: number;
  readonly y: number;
  readonly stance: Stance;
}

/** Where a mover could walk to and back from, before the edit numbered `horizon`. */
export class PastGround {
  /** The last edit before the horizon among the cells that were looked at: the next to undo. */
  nextHorizon = THE_SOURCE;
  private readonly agent: NavAgent;
  private readonly history: GroundHistory;
  private readonly horizon: number;
  private readonly stances = new Map<string, Stance[]>();

  constructor(agent: NavAgent, history: GroundHistory, horizon: number) {
    this.agent = agent;
    this.history = history;
    this.horizon = horizon;
  }

  /** The nodes that were joined with the one at `from`, those nearest `towards` first. */
  *nodesFrom(from: Position, towards: Position): Generator<PastNode> {
    const { agent } = this;
    const { rules, cellSize } = agent;
    const open = new MinHeap();
    const queued: PastNode[] = [];
    const seen = new Set<Stance>();
    const offer = (x: number, y: number, stance: Stance): void => {
      if (seen.has(stance)) return;
      seen.add(stance);
      if (!this.hasRoom(x, y, stance)) return;
      const dx = Math.max(0, Math.abs(agent.centreOf(x) - towards.x) - cellSize / 2);
      const dy = Math.max(0, Math.abs(agent.centreOf(y) - towards.y) - cellSize / 2);
      open.push(queued.push({ x, y, stance }) - 1, length(dx, dy));
    };
    const [startX, startY] = [agent.nodeOf(from.x), agent.nodeOf(from.y)];
    const underfoot = this.stancesAt(startX, startY).find(
      ({ level }) => Math.abs(level - from.z) <= UNDERFOOT + cellSize,
    );
    if (underfoot) offer(startX, startY, underfoot);
    while (open.size > 0) {
      const node = queued[open.pop()];
      yield node;
      for (let direction = 0; direction < 4; direction++) {
        const [x, y] = [node.x + DIRECTION_X[direction], node.y + DIRECTION_Y[direction]];
        for (const next of this.stancesAt(x, y)) {
          const there = judgeStep(rules, node.stance, next, direction);
          if (there === "step" && judgeStep(rules, next, node.stance, opposite(direction)) === "step")
            offer(x, y, next);
        }
      }
    }
  }

  /** Whether every cell under a wide body had a floor at about that level. */
  private hasRoom(nodeX: number, nodeY: number, { level }: Stance): boolean {
    const { walk, rules, cellSize } = this.agent;
    const { footprint } = walk;
    const back = (footprint - 1) >> 1;
    const isNear = (other: Stance): boolean =>
      Math.abs(other.level - level) <= rules.climb + (footprint - 1) * cellSize;
    for (let i = 0; footprint > 1 && i < footprint * footprint; i++)
      if (!this.stancesAt(nodeX - back + (i % footprint), nodeY - back + Math.floor(i / footprint)).some(isNear))
        return false;
    return true;
  }

  /** The floors of a cell that were open. */
  private stancesAt(x: number, y: number): Stance[] {
    const { history, horizon, agent } = this;
    const key = `${x},${y}`;
    const known = this.stances.get(key);
    if (known) return known;
    const floors = contains(agent.walk.bounds, x, y) ? history.floorsAt(x, y, horizon) : [];
    const all = floors.map((floor, i) => {
      const stance = new Stance();
      takeStance(stance, agent.rules, floor, floors[i + 1]?.height ?? Infinity, false);
      return stance;
    });
    const open = all.filter(({ flags }) => flags & OPEN_NODE);
    history.work += CELL_WORK;
    this.nextHorizon = Math.max(this.nextHorizon, history.editBefore(x, y, horizon));
    this.stances.set(key, open);
    return open;
  }
}
