import { distance, type Position } from "../../base/point.ts";
import { PRECEDENCE } from "../../motion/avoidance-bodies.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { LEAPING, type Trail } from "../entities/entity-table.ts";
import type { SimContext } from "../sim-context.ts";
import type { TrailWalker } from "../trails/trail-walker.ts";
import { centreAfter, originOf } from "../trails/trails.ts";
import { type Aside, type Clearway, CUT_OFF_COST, findAside, wayBack } from "./aside.ts";
import type { QuickSearches } from "./quick-searches.ts";
import type { Solids } from "./solids.ts";
import type { StallWatch } from "./stall-watch.ts";
import { isInView, rejoined, wayByMiddle } from "./trail-recovery.ts";
import type { Turn, Turns, Wait } from "./turns.ts";
import { wayOf } from "./ways.ts";

/** Metres of a way that are kept clear. */
export const CLEARED = 48;
/** Metres that a body goes further aside rather than through one other that must move for it. */
const JOSTLING_TOLL = 1.5;
/** Seconds of stalling after which a body on its way aside is not expected to move. */
const WEDGED = 0.7;
/** Metres: the longest dead end that is backed out of, and the steps in which its mouth is looked for. */
const DEAD_END = { longest: 36, step: 3 };

/** Takes a solid off the way of a turn's member, by a trail that leads back, and lets it go on again. */
export class GivingWay {
  private readonly sim: SimContext;
  private readonly walker: TrailWalker;
  private readonly solids: Solids;
  private readonly stalls: StallWatch;
  private readonly searches: QuickSearches;
  private readonly turns: Turns;

  constructor(
    sim: SimContext,
    walker: TrailWalker,
    solids: Solids,
    stalls: StallWatch,
    searches: QuickSearches,
    turns: Turns,
  ) {
    this.sim = sim;
    this.walker = walker;
    this.solids = solids;
    this.stalls = stalls;
    this.searches = searches;
    this.turns = turns;
  }

  giveWay(slot: number, turn: Turn, member: number, lanes: readonly Clearway[], junction?: Position): boolean {
    if (!this.searches.areLeft) return false;
    const aside = this.asideFor(slot, turn, member, lanes);
    return aside !== undefined && this.stepAside(slot, turn, member, lanes, aside, junction);
  }

  /** For an idler with nowhere to go but past the mover: it gets a turn of its own, for which the mover backs out. */
  backOut(slot: number, idler: number): boolean {
    const { population } = this.sim;
    const { solids, searches } = this;
    const [kind, from] = [population.kindOf(idler), originOf(population, idler)];
    const way = wayOf(population, slot, CLEARED);
    const isFixed = (other: number): boolean => solids.isStanding(other) && !solids.givesWay(other, slot);
    for (let berth = DEAD_END.step; berth <= DEAD_END.longest; berth += DEAD_END.step) {
      const obstacles = solids.obstaclesFor(idler, (other) => (isFixed(other) ? Infinity : 0));
      const out = findAside(searches, idler, kind, from, [{ way, berth }], obstacles)?.route;
      if (!out || out.length < 2) return false;
      const lanes = [this.laneOf(out, idler, slot)];
      const aside = this.asideFor(slot, undefined, idler, lanes);
      if (!aside || aside.cost >= CUT_OFF_COST) continue;
      const turn = this.turns.open([], idler);
      if (!this.stepAside(slot, turn, idler, lanes, aside)) return false;
      const points = [...out, ...wayBack(kind, out, [])];
      const post = { yaw: population.table.yaw[idler], remove: 0 };
      this.walker.divert(idler, { points, next: 1, continues: false, post, version: kind.agent.walk.version });
      this.turns.join(idler, turn);
      turn.exit = { idler, mover: slot, end: out[out.length - 1] };
      return true;
    }
    return false;
  }

  asideFor(slot: number, turn: Turn | undefined, member: number, lanes: readonly Clearway[]): Aside | undefined {
    const { population } = this.sim;
    const { solids } = this;
    if (population.table.has(slot, LEAPING) || population.speedOf(slot) === 0) return undefined;
    const [kind, from] = [population.kindOf(slot), originOf(population, slot)];
    const isFixed = (other: number): boolean =>
      other === member ||
      turn?.members.has(other) === true ||
      (solids.isStanding(other) && !this.isWilling(other, member, slot)) ||
      (this.turns.precedenceOf(other) === PRECEDENCE.steppingAside && this.stalls.stalledFor(other) >= WEDGED);
    const search = (ofTiled: number, ofFree: number): Aside | undefined => {
      const tollOf = (other: number): number =>
        isFixed(other) ? Infinity : solids.walksFreely(other) ? ofFree : ofTiled;
      return findAside(this.searches, slot, kind, from, lanes, solids.obstaclesFor(slot, tollOf));
    };
    // One that walks freely can push only its like, so it asks those on tiles to move as a last resort.
    if (solids.walksFreely(slot)) return search(Infinity, 0) ?? (solids.hasTiled ? search(0, 0) : undefined);
    return search(JOSTLING_TOLL, JOSTLING_TOLL);
  }

  stepAside(
    slot: number,
    turn: Turn,
    member: number,
    lanes: readonly Clearway[],
    { route }: Aside,
    junction?: Position,
  ): boolean {
    const { population } = this.sim;
    const { table } = population;
    const kind = population.kindOf(slot);
    const here = { ...population.positionOf(slot), layer: table.layer[slot] };
    const trail = table.trail[slot];
    const before = this.turns.waitOf(slot);
    const rest = this.restOf(slot, route[0], before && trail && trail.next <= before.stop ? before.stop : undefined);
    if (!rest) return false;
    const out = distance(here, route[0]) > 0 ? [here, ...route] : route;
    const version = trail?.version ?? kind.agent.walk.version;
    const aside = trail ?? {
      continues: false,
      post: { yaw: table.yaw[slot], remove: (table.trail[member]?.post?.remove ?? -1) + 1 },
    };
    this.walker.divert(slot, { ...aside, points: [...out, ...wayBack(kind, route, rest)], next: 1, version });
    const met = junction ?? (before?.turn === turn ? before.junction : population.positionOf(member));
    this.turns.wait(slot, { turn, member, lanes, stop: out.length - 1, junction: met });
    if (aside.post) turn.idlers.add(slot);
    return true;
  }

  /** The points that can be walked from `from` to the end of a body's trail. `stop` is where it was going aside to. */
  private restOf(slot: number, from: RoutePoint, stop: number | undefined): readonly RoutePoint[] | undefined {
    const { population } = this.sim;
    const kind = population.kindOf(slot);
    const trail = population.table.trail[slot];
    if (!trail) return [];
    const { points } = trail;
    // The way back passes the point that it came from, and the rest of the way out need not be walked.
    const back = stop === undefined ? -1 : points.indexOf(points[trail.next - 1], stop + 1);
    if (back >= 0 && !this.solids.walksFreely(slot)) return points.slice(back);
    const to = points[trail.next];
    if (!this.solids.walksFreely(slot) || isInView(kind, from, to, kind.agent.margin, Infinity))
      return points.slice(trail.next);
    if (to.via) return undefined;
    return rejoined(kind, from, trail)?.points.slice(1) ?? wayByMiddle(kind, from, trail);
  }

  release(slot: number): void {
    const { population } = this.sim;
    const { stop } = this.turns.waitOf(slot) as Wait;
    const trail = population.table.trail[slot] as Trail;
    this.turns.leave(slot);
    if (trail.next > stop) return;
    const from = originOf(population, slot);
    const rest = this.restOf(slot, from, stop);
    const here = { ...population.positionOf(slot), layer: population.table.layer[slot] };
    if (rest) this.walker.divert(slot, { ...trail, points: [here, from, ...rest], next: 1 });
  }

  /** A jostled body may never reach the very place that it chose, and need not. */
  stopShort(slot: number, { stop }: Wait): void {
    const trail = this.sim.population.table.trail[slot] as Trail;
    if (trail.next !== stop) return;
    trail.next++;
    this.walker.aim(slot, trail);
  }

  isWilling(idler: number, member: number, asker: number): boolean {
    return this.solids.givesWay(idler, member) || this.solids.givesWay(idler, asker);
  }

  lanesOf(member: number, other: number): Clearway[] {
    const way = wayOf(this.sim.population, member, CLEARED);
    const [here, to = here] = way;
    const next = { x: centreAfter(here.x, to.x), y: centreAfter(here.y, to.y) };
    // A diagonal tile step needs both tiles beside it too, whose far corners lie outside the lane.
    const isDiagonal = !this.solids.walksFreely(member) && next.x !== here.x && next.y !== here.y;
    const beside = isDiagonal ? [[{ ...here, x: next.x }], [{ ...here, y: next.y }]] : [];
    return [way, ...beside].map((one) => this.laneOf(one, member, other));
  }

  laneOf(way: readonly Position[], slot: number, other: number): Clearway {
    return { way, berth: this.solids.berth(slot, other) };
  }
}
