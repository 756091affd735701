import { grown } from "../../base/columns.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { CHUNK_SIZE } from "../../terrain/chunk.ts";
import { ASLEEP, DEAD } from "../entities/entity-table.ts";
import type { Sense, Vicinity } from "../entities/vicinity.ts";
import type { FollowRecord } from "../orders/follow.ts";
import type { OrderContext } from "../orders/order-context.ts";
import type { Ships } from "../ships/ships.ts";
import { sees } from "../trails/sight.ts";

/** How long a creature with no enemy in its cover stays at ease, in case the game's rule has changed its answer. */
const AT_EASE_MS = 3000;
/** How long a creature still notices the target of its order once that is out of sight. */
const MEMORY_MS = 10_000;

/** The sense by which creatures notice enemies. One with nobody hostile in its cover does not search for any. */
export class Enemies implements Sense {
  readonly reach: number;
  private readonly sim: OrderContext;
  private readonly ships: Ships;
  /** Metres by kind; 0 for those that notice nothing. */
  private readonly noticeRadii: readonly number[];
  readonly isHostile: (slot: number, other: number) => boolean;
  private readonly hasRule: boolean;
  private atEaseUntil = new Float64Array(0);
  /** The latest of those ticks. */
  private lastAtEase = 0;
  /** The tick in which each last saw an enemy. */
  private sawAt = new Float64Array(0);
  private readonly startedAt: number;

  constructor(ships: Ships, noticeRadii: readonly number[], isHostile?: (slot: number, other: number) => boolean) {
    const sim = ships.ground.movement;
    const { table } = sim.population;
    this.sim = sim;
    this.ships = ships;
    this.noticeRadii = noticeRadii;
    this.startedAt = sim.clock.tick;
    this.hasRule = isHostile !== undefined;
    this.isHostile =
      isHostile ?? ((slot, other) => (table.owner[slot] === undefined) !== (table.owner[other] === undefined));
    this.reach = Math.ceil(Math.max(0, ...noticeRadii) / CHUNK_SIZE);
  }

  concerns(slot: number): boolean {
    return this.noticeRadii[this.sim.population.table.kind[slot]] > 0;
  }

  /**
   * Whether one that follows another does so for company, and so lets it by. Unless the game says who is hostile, an
   * order of the game's to a kind that notices no enemies is no hunt, whoever owns it.
   */
  isCompanion(id: number, leaderId: number): boolean {
    const { population, orders } = this.sim;
    const [slot, leader] = [population.table.slotOf(id), population.table.slotOf(leaderId)];
    const order = orders.activeOf(slot);
    if (order?.type !== "follow" || orders.activeOf(leader)?.type === "flee") return false;
    const { once, fromMind, fightsUntil } = order as FollowRecord;
    if (once || fightsUntil !== undefined) return false;
    const { owner } = population.table;
    // A game's rule is often written only for the kinds that notice enemies, and may say anything of a pet.
    if (!fromMind && owner[slot] !== undefined && owner[slot] === owner[leader]) return true;
    return this.hasRule ? !this.isHostile(slot, leader) : !fromMind && !this.concerns(slot);
  }

  onNear(slot: number): void {
    if (slot < this.atEaseUntil.length) this.atEaseUntil[slot] = 0;
  }

  /** Alerts those whose cover an entity has come into. */
  onArrival(slot: number, vicinity: Vicinity): void {
    const { population, clock } = this.sim;
    if (this.lastAtEase <= clock.tick) return;
    for (const watcher of vicinity.covering(this, { x: population.chunkXOf(slot), y: population.chunkYOf(slot) })) {
      const atEase = this.atEaseUntil[watcher] > clock.tick && !population.table.has(watcher, ASLEEP);
      if (atEase && this.isEnemy(watcher, slot)) this.atEaseUntil[watcher] = 0;
    }
  }

  /** A far traveller does not tell where it arrives, so those whom it could reach while they are at ease look again. */
  onDeparture(slot: number): void {
    const { population, clock } = this.sim;
    if (this.lastAtEase <= clock.tick) return;
    const reach = this.reachAgainst(population.kindOf(slot).maxSpeed);
    for (const watcher of population.aroundChunk(population.chunkXOf(slot), population.chunkYOf(slot), reach))
      this.onNear(watcher);
  }

  /** The nearest living enemy that the slot notices, or `NO_SLOT`. */
  nearestTo(slot: number): number {
    const { population, clock } = this.sim;
    if (!this.concerns(slot) || this.atEaseUntil[slot] > clock.tick) return NO_SLOT;
    const radius = this.noticeRadii[population.table.kind[slot]];
    const covered = population.aroundChunk(population.chunkXOf(slot), population.chunkYOf(slot), this.reach);
    const enemies = covered.filter((other) => this.isEnemy(slot, other));
    if (enemies.length === 0 && !this.expectsFarEnemy(slot)) this.restUntil(slot, clock.after(AT_EASE_MS));
    population.settle(slot);
    const [x, y] = [population.table.x[slot], population.table.y[slot]];
    const noticed = enemies.filter((other) => population.distanceTo(other, x, y) <= radius);
    return population.byDistance(noticed, x, y).find((other) => this.perceives(slot, other)) ?? NO_SLOT;
  }

  /** Without a memory, any pillar would end a chase. A restored creature starts as if it had just seen its target. */
  private perceives(slot: number, other: number): boolean {
    const { population, clock, orders } = this.sim;
    if (population.kindOf(slot).noticesThroughWalls) return true;
    if (slot >= this.sawAt.length) this.sawAt = grown(this.sawAt, slot, this.startedAt);
    if (this.isInSight(slot, other)) {
      this.sawAt[slot] = clock.tick;
      return true;
    }
    const isTarget = orders.activeOf(slot)?.target === population.table.id[other];
    return isTarget && clock.tick - this.sawAt[slot] < clock.ticksIn(MEMORY_MS);
  }

  /** Between two on one deck, only the ship's walls count. */
  private isInSight(slot: number, other: number): boolean {
    const [own, theirs] = [this.ships.footingOf(slot), this.ships.footingOf(other)];
    const isOneLevel = own.level === theirs.level;
    const { movement } = isOneLevel ? own.level : this.ships.ground;
    const { population } = movement;
    const [a, b] = isOneLevel ? [own.slot, theirs.slot] : [slot, other];
    return sees(
      movement,
      population.kindOf(a),
      population.positionOf(a),
      population.kindOf(b),
      population.positionOf(b),
    );
  }

  private restUntil(slot: number, tick: number): void {
    if (slot >= this.atEaseUntil.length) this.atEaseUntil = grown(this.atEaseUntil, slot);
    this.atEaseUntil[slot] = this.lastAtEase = tick;
  }

  /** Whether one could come into the slot's cover while it is at ease. */
  private expectsFarEnemy(slot: number): boolean {
    const { population } = this.sim;
    if (population.far.size === 0) return false;
    return population
      .farAroundChunk(population.chunkXOf(slot), population.chunkYOf(slot), this.reachAgainst(population.fastest))
      .some((other) => this.isEnemy(slot, other));
  }

  private reachAgainst(speed: number): number {
    return this.reach + Math.ceil((speed * AT_EASE_MS) / 1000 / CHUNK_SIZE);
  }

  private isEnemy(slot: number, other: number): boolean {
    return other !== slot && !this.sim.population.table.has(other, DEAD) && this.isHostile(slot, other);
  }
}
