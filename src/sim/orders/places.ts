import { setDense } from "../../base/columns.ts";
import { distance, length, type Position } from "../../base/point.ts";
import type { Budget, Sliced } from "../../nav/budget.ts";
import type { RoutePoint } from "../../nav/grid/route.ts";
import { LocalSearch } from "../../nav/local/local-search.ts";
import type { Obstacles } from "../../nav/local/obstacles.ts";
import { joinRoute } from "../crowd/trail-recovery.ts";
import type { OrderContext } from "./order-context.ts";
import { Reach, type ReachRules } from "./reach.ts";

/** A target counts as standing once it has kept within so many metres for so long. */
const STILL = { metres: 0.3, ms: 250 };
/** One whose chase has ended still makes room for so long, since it is likely striking or about to chase again. */
const LINGER_MS = 5000;
/** After nobody could make room. It doubles up to 8 times. */
const FULL_MS = 1000;
const MOST_SEARCHES_A_PACK = 4;
/** In the nodes of a budget: for a few who may have to find another door, for one of a pack, and for making room. */
const MOST_WORK = { few: 100_000, pack: 12_000, room: 6000 };
const FEW = 3;
/** Round the target of a pack of this size so many stand that a node takes several times as long. */
const HORDE = { size: 200, price: 4 };
/** Metres that attackers keep apart where the rim has room for that. */
const SPREAD = 2;
/** Those in front who are asked at a time, and how often one moves for others while the target stands. */
const MOST_ASKED = 6;
const MOST_MOVES = 8;
/** Ways through idlers that one tries while the target stands. They may have nowhere to go, and a chase must end. */
const MOST_ASKING = 4;
/** Metres that one goes to make room, and more for each that is still out of reach. */
const ROOM = { least: 3, each: 0.4, most: 24 };

interface Attacker {
  readonly id: number;
  readonly pack: Pack;
  readonly rules: ReachRules;
  /** The tick until which it belongs to the pack. Infinity while its order runs. */
  until: number;
  /** The end of its trail, while that is a place that others leave to it. */
  claim: Position | undefined;
  cancel: (() => void) | undefined;
  moves: number;
  /** The ways through idlers that it has tried since the target last moved. */
  asked: number;
  /** The pack's count of moves when it last found itself boxed in. */
  boxedAt: number;
}

/** A way by which one in front can make room, and the version of the ground when the search for it began. */
interface Room {
  readonly slot: number;
  readonly route: RoutePoint[];
  readonly version: number;
}

interface Pack {
  readonly target: number;
  readonly attackers: Map<number, Attacker>;
  /** Those whose orders run, and searches that are waiting. */
  chasing: number;
  searches: number;
  /** Where the target stands, and since which tick. */
  at: Position;
  since: number;
  moves: number;
  hasAsked: boolean;
  failures: number;
  fullUntil: number;
}

function priceAmong(mates: readonly unknown[]): number {
  return mates.length < HORDE.size ? 1 : HORDE.price;
}

export interface PlaceListener {
  /** A route to a place within reach, or undefined if none was found. With `asksAside` it leads through idlers. */
  onPlace(slot: number, route: RoutePoint[] | undefined, version: number, asksAside: boolean): void;
}

/** Finds the followers of a standing target places of their own within reach, and has those in front make room. */
export class Places {
  private readonly context: OrderContext;
  private readonly listener: PlaceListener;
  private readonly packs = new Map<number, Pack>();
  private readonly attackers: (Attacker | undefined)[] = [];

  constructor(context: OrderContext, listener: PlaceListener) {
    this.context = context;
    this.listener = listener;
  }

  join(slot: number, target: number, rules: ReachRules): void {
    const { population } = this.context;
    const pack = this.packs.get(target) ?? {
      target,
      attackers: new Map(),
      chasing: 0,
      searches: 0,
      moves: 0,
      failures: 0,
      fullUntil: 0,
      at: population.positionOf(population.table.slotOf(target)),
      since: -Infinity,
      hasAsked: false,
    };
    const id = population.table.id[slot];
    const attacker = {
      id,
      pack,
      rules,
      until: Infinity,
      claim: undefined,
      cancel: undefined,
      moves: 0,
      asked: 0,
      boxedAt: -1,
    };
    this.packs.set(target, pack);
    pack.chasing++;
    if (population.kindOf(slot).solid) pack.attackers.set(slot, attacker);
    setDense(this.attackers, slot, attacker);
  }

  leave(slot: number): void {
    const attacker = this.attackers[slot] as Attacker;
    const { pack } = attacker;
    this.cancel(attacker);
    this.attackers[slot] = undefined;
    attacker.until = this.context.clock.after(LINGER_MS);
    pack.fullUntil = Math.min(pack.fullUntil, this.context.clock.after(FULL_MS));
    if (--pack.chasing === 0) this.packs.delete(pack.target);
  }

  /** Call at each look. Returns whether the target stands. */
  watch(slot: number, target: Position): boolean {
    const { pack } = this.attackers[slot] as Attacker;
    const { clock } = this.context;
    if (length(pack.at.x - target.x, pack.at.y - target.y) > STILL.metres) {
      pack.at = { x: target.x, y: target.y, z: target.z };
      pack.since = clock.tick;
      if (pack.moves > 0) for (const attacker of pack.attackers.values()) [attacker.moves, attacker.boxedAt] = [0, -1];
      if (pack.hasAsked) for (const attacker of pack.attackers.values()) attacker.asked = 0;
      pack.moves = pack.failures = pack.fullUntil = 0;
      pack.hasAsked = false;
    }
    return clock.tick - pack.since >= clock.ticksIn(STILL.ms);
  }

  hasRivals(slot: number): boolean {
    const { attackers } = (this.attackers[slot] as Attacker).pack;
    return attackers.size > 1 && attackers.has(slot);
  }

  /** Whether the last who tried found no place, and nobody who could make room. */
  isFull(slot: number): boolean {
    return (this.attackers[slot] as Attacker).pack.failures > 0;
  }

  isSeeking(slot: number): boolean {
    return this.attackers[slot]?.cancel !== undefined;
  }

  /** The place that a follower is on its way to. */
  claimOf(slot: number, attacker = this.attackers[slot]): Position | undefined {
    if (!attacker?.claim) return undefined;
    const end = this.context.population.table.trail[slot]?.points.at(-1);
    if (!end || distance(end, attacker.claim) > 0) attacker.claim = undefined;
    return attacker.claim;
  }

  /** Starts a search, unless that is of no use now. Returns whether one is under way. */
  seek(slot: number): boolean {
    const { slicedSearches, clock, population } = this.context;
    const attacker = this.attackers[slot] as Attacker;
    const { pack } = attacker;
    if (attacker.cancel) return true;
    const waits =
      population.kindOf(slot).solid && (pack.searches >= MOST_SEARCHES_A_PACK || clock.tick < pack.fullUntil);
    if (waits || !slicedSearches.areOn()) return false;
    pack.searches++;
    attacker.cancel = slicedSearches.submit(slot, (budget) => this.search(slot, attacker, budget));
    return true;
  }

  private cancel(attacker: Attacker): void {
    if (!attacker.cancel) return;
    attacker.cancel();
    attacker.cancel = undefined;
    attacker.pack.searches--;
  }

  private *search(slot: number, attacker: Attacker, budget: Budget): Sliced<() => void> {
    const { population, walking, clock } = this.context;
    const { pack } = attacker;
    const { version } = population.kindOf(slot).agent.walk;
    const mates = pack.attackers.has(slot) ? this.matesOf(slot, pack) : [];
    const { route, asksAside = false } = (yield* this.wayToPlace(slot, attacker, mates, budget)) ?? {};
    const mayAsk = !route && !walking.isWalking(slot);
    const room = mayAsk ? yield* this.findRoom(slot, pack, mates, budget) : undefined;
    return () => {
      this.cancel(attacker);
      const way = route && this.fromHere(slot, route);
      const isSettled = mates.every(([mate, other]) => !this.claimOf(mate, other));
      if (room) this.makeRoom(pack, room);
      if (asksAside) attacker.asked++;
      pack.hasAsked ||= asksAside;
      if (route || room) pack.failures = 0;
      else if (mayAsk && isSettled && room === undefined) this.noteFull(pack);
      else if (!mayAsk) pack.fullUntil = Math.max(pack.fullUntil, clock.after(FULL_MS / 4));
      attacker.claim = way?.at(-1);
      this.listener.onPlace(slot, way, version, asksAside);
    };
  }

  private noteFull(pack: Pack): void {
    for (const attacker of pack.attackers.values()) attacker.boxedAt = -1;
    pack.fullUntil = this.context.clock.after(FULL_MS << Math.min(pack.failures++, 3));
  }

  /** The other solids of a pack. */
  private matesOf(slot: number, pack: Pack): [number, Attacker][] {
    const { population, clock, orders } = this.context;
    for (const [mate, { id, until }] of pack.attackers) {
      const busy = until < Infinity && orders.recordOf(mate) !== undefined;
      if (population.table.id[mate] !== id || clock.tick > until || busy) pack.attackers.delete(mate);
    }
    return [...pack.attackers].filter(([mate]) => mate !== slot);
  }

  private *wayToPlace(
    slot: number,
    attacker: Attacker,
    mates: readonly [number, Attacker][],
    budget: Budget,
  ): Sliced<{ route: RoutePoint[]; asksAside?: boolean } | undefined> {
    const { population, walking } = this.context;
    const reach = this.reachOf(slot, attacker);
    const from = walking.originOf(slot);
    const rim = reach.rim();
    const halfWayRound = Math.PI * reach.radius + 2 * (reach.halfX + reach.halfY);
    const taken = mates
      .map(
        ([mate, other]) =>
          this.claimOf(mate, other) ?? (walking.solids.isStanding(mate) && population.positionOf(mate)),
      )
      .filter((place): place is Position => place !== false && reach.gapFrom(place) <= 0);
    const spread = Math.min(SPREAD, (1.6 * halfWayRound) / (mates.length + 1));
    const roomy = taken.length > 0 && spread > 1.2 * walking.solids.touching(slot, slot);
    const few = mates.length < FEW;
    yield* budget.pay(8 + rim.length + (mates.length >> 2));
    const searchFor = (apart: number, obstacles: Obstacles, placeless?: Obstacles): LocalSearch =>
      new LocalSearch(population.kindOf(slot).sweep, {
        from,
        obstacles,
        marks: rim,
        maxCost: few && apart === 0 ? Infinity : Math.max(0, reach.gapFrom(from)) + halfWayRound + (apart ? 2 : 12),
        estimate: (at) => Math.max(0, reach.gapFrom(at)),
        isGoal: (at) =>
          reach.gapFrom(at) <= 0 &&
          taken.every((place) => distance(place, at) >= apart) &&
          !placeless?.cover(at) &&
          reach.holds(at),
      });
    const price = priceAmong(mates);
    const maxWork = few ? MOST_WORK.few : MOST_WORK.pack;
    for (const apart of roomy ? [spread, 0] : [0]) {
      const search = yield* searchFor(apart, this.obstaclesFor(slot, mates)).runInSlices(budget, maxWork, price);
      if (search.status === "found") return { route: search.route() };
    }
    if (attacker.asked >= MOST_ASKING) return undefined;
    // Idlers who would step aside, and places that are claimed from further back, bar no way but are not free.
    const willing = (other: number): boolean => walking.solids.givesWay(other, slot);
    const near = walking.solids.beside(slot, from, reach, reach.radius + reach.halfX + reach.halfY);
    if (!near.some((other) => walking.solids.isStanding(other) && willing(other))) return undefined;
    const past = searchFor(0, this.obstaclesFor(slot, [], willing), this.obstaclesFor(slot, mates));
    yield* past.runInSlices(budget, maxWork, price);
    return past.status === "found" ? { route: past.route(), asksAside: true } : undefined;
  }

  /** One who stands in reach and can go to a place further from `slot`. Null if some have not been asked yet. */
  private *findRoom(
    slot: number,
    pack: Pack,
    mates: readonly [number, Attacker][],
    budget: Budget,
  ): Sliced<Room | null | undefined> {
    const { population, walking } = this.context;
    const { solids } = walking;
    const asker = population.positionOf(slot);
    const around = this.reachOf(slot, this.attackers[slot] as Attacker);
    const inReach = mates.filter(([mate]) => around.gapFrom(population.positionOf(mate)) <= 0);
    const movable = inReach.filter(
      ([mate, { moves, boxedAt }]) => moves < MOST_MOVES && boxedAt !== pack.moves && this.isAtRest(mate),
    );
    const front = population.byDistance(
      movable.map(([mate]) => mate),
      asker.x,
      asker.y,
    );
    const maxCost = Math.min(ROOM.least + ROOM.each * (mates.length - inReach.length) + around.radius, ROOM.most);
    for (const mate of front.slice(0, MOST_ASKED)) {
      const attacker = pack.attackers.get(mate);
      if (!attacker || population.table.id[mate] !== attacker.id) continue;
      const reach = this.reachOf(mate, attacker);
      const from = walking.originOf(mate);
      const { version } = population.kindOf(mate).agent.walk;
      // Round the far side of a target, a free tile is handed on by a step that gains nothing.
      let furthest = distance(from, asker) + (solids.walksFreely(mate) ? 0.8 : -0.3) * solids.touching(mate, mate);
      const search = new LocalSearch(population.kindOf(mate).sweep, {
        from,
        obstacles: this.obstaclesFor(mate, mates),
        marks: reach.rim(),
        reversible: true,
        maxCost,
        estimate: () => 0,
        isGoal: () => false,
        worth: (at) => {
          if (distance(at, asker) <= furthest || distance(at, from) === 0 || !reach.holds(at)) return -Infinity;
          furthest = distance(at, asker);
          return furthest;
        },
      });
      const route = (yield* search.runInSlices(budget, MOST_WORK.room, priceAmong(mates))).route();
      if (route.length > 1) return { slot: mate, route, version };
      attacker.boxedAt = pack.moves;
    }
    return front.length > MOST_ASKED ? null : undefined;
  }

  private makeRoom(pack: Pack, { slot, route, version }: Room): void {
    const { population, walking } = this.context;
    const attacker = pack.attackers.get(slot);
    if (attacker?.id !== population.table.id[slot] || !this.isAtRest(slot)) return;
    if (distance(population.positionOf(slot), route[0]) > 0) return;
    attacker.claim = route[route.length - 1];
    attacker.moves++;
    pack.moves++;
    walking.shuffle(slot, route, version);
    walking.holdUps.detours.takePlace(slot);
  }

  private isAtRest(slot: number): boolean {
    const { population, walking } = this.context;
    return population.table.trail[slot] === undefined && walking.solids.canMakeRoom(slot);
  }

  private reachOf(slot: number, { pack, rules }: Attacker): Reach {
    return new Reach(this.context, slot, this.context.population.table.slotOf(pack.target), rules);
  }

  /** Standing solids but for those that it `passes`, and the places that others are on their way to. */
  private obstaclesFor(
    slot: number,
    mates: readonly [number, Attacker][],
    passes?: (other: number) => boolean,
  ): Obstacles {
    const { population, walking } = this.context;
    const { solids } = walking;
    const isSolid = population.kindOf(slot).solid;
    const claims = mates.flatMap(([mate, other]) => {
      const claim = mate === slot ? undefined : this.claimOf(mate, other);
      return claim ? [solids.obstacleAt(slot, mate, claim, Infinity)] : [];
    });
    const bars = (other: number): boolean => isSolid && solids.isStanding(other) && !passes?.(other);
    return solids.obstaclesFor(slot, (other) => (bars(other) ? Infinity : 0), claims);
  }

  private fromHere(slot: number, route: RoutePoint[]): RoutePoint[] | undefined {
    const { population, walking } = this.context;
    return joinRoute(population.kindOf(slot), walking.originOf(slot), route);
  }
}
