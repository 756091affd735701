import { scaleBox } from "../../base/point.ts";
import { requireNumber, requireObject } from "../../base/validation.ts";
import { chunkKey } from "../../terrain/chunk.ts";
import type { ChunkStore } from "../../terrain/chunk-store.ts";
import { type ChunkDisc, ChunkHolds } from "./chunk-holds.ts";
import { ChunkMemory } from "./chunk-memory.ts";
import { ASLEEP, DRIVEN } from "./entity-table.ts";
import { chunkOf, type Population } from "./population.ts";

/** Metres. Holds are counted chunk by chunk, so their radius has a limit. */
const MAX_HOLD_RADIUS = 4096;

/** Which chunks of ground a zone keeps in memory. */
export interface ResidencyOptions {
  /** Metres of ground that an owned entity holds round itself. Default 200, at most 4,096. */
  anchorRadius?: number;
  /** How many owned entities hold ground: the driven first, then travellers, then those resting. Default 512. */
  maxAnchors?: number;
  /** Megabytes of chunks past which unheld ones are evicted. Default 256. */
  memoryCapMb?: number;
}

export interface View {
  readonly id: number;
  readonly x: number;
  readonly y: number;
  readonly radius: number;
}

export interface ResidencyListener {
  /** A chunk that nobody held is now held. */
  onHeld(chunkX: number, chunkY: number): void;
  /** A chunk has become held, or near enough to someone to wake sleepers, or has ceased to be. Each of the two counts. */
  onHoldChange(chunkX: number, chunkY: number, change: 1 | -1): void;
  /** The slot's `ASLEEP` flag has changed. */
  onSleepChange(slot: number): void;
  isTravelling(slot: number): boolean;
}

/** Which ground is held by views and anchors, and so who is awake. */
export class Residency {
  readonly held: ChunkHolds;
  readonly anchors = new Map<number, ChunkDisc>();
  private readonly population: Population;
  private readonly listener: ResidencyListener;
  private readonly sleepBeyond: number | undefined;
  private readonly anchorRadius: number;
  private readonly maxAnchors: number;
  private readonly memory: ChunkMemory;
  private readonly nearSomeone: ChunkHolds;
  private readonly inView: ChunkHolds;
  private readonly views = new Map<number, ChunkDisc>();
  private readonly owned = new Set<number>();
  private anchorsInDoubt = false;

  constructor(
    population: Population,
    store: ChunkStore,
    listener: ResidencyListener,
    options: ResidencyOptions,
    sleepBeyond?: number,
  ) {
    const { anchorRadius = 200, maxAnchors = 512, memoryCapMb = 256 } = requireObject("residency", options);
    const radius = { min: 0, max: MAX_HOLD_RADIUS };
    this.population = population;
    this.listener = listener;
    this.sleepBeyond =
      sleepBeyond === undefined || sleepBeyond === Infinity
        ? undefined
        : requireNumber("sleepBeyond", sleepBeyond, radius);
    this.anchorRadius = requireNumber("residency.anchorRadius", anchorRadius, radius);
    this.maxAnchors = requireNumber("residency.maxAnchors", maxAnchors, { whole: true, min: 0, unlimited: true });
    const reviewSleepers = (x: number, y: number): void => {
      for (const slot of population.aroundChunk(x, y, 0)) this.reviewSleep(slot);
    };
    const bounds = scaleBox(store.bounds, store.cellSize);
    this.held = new ChunkHolds(bounds, (x, y, held) => {
      listener.onHoldChange(x, y, held ? 1 : -1);
      if (held) listener.onHeld(x, y);
    });
    this.nearSomeone = new ChunkHolds(bounds, (x, y, near) => {
      listener.onHoldChange(x, y, near ? 1 : -1);
      reviewSleepers(x, y);
    });
    this.inView = new ChunkHolds(bounds, reviewSleepers);
    this.memory = new ChunkMemory(
      store,
      this.held,
      requireNumber("residency.memoryCapMb", memoryCapMb, { min: 0, unlimited: true }),
    );
  }

  isHeld(key: number): boolean {
    return this.held.has(key);
  }

  /** Whether anything that sleeps can be awake in a chunk. */
  isLively(key: number): boolean {
    return this.sleepBeyond === undefined || this.nearSomeone.has(key) || this.inView.has(key);
  }

  add(slot: number): void {
    if (this.population.table.owner[slot] !== undefined) {
      this.owned.add(slot);
      if (this.anchors.size < this.maxAnchors) this.moveAnchor(slot, true);
      else this.anchorsInDoubt = true;
    }
    this.reviewSleep(slot);
  }

  remove(slot: number): void {
    if (!this.owned.delete(slot)) return;
    this.moveAnchor(slot, false);
    this.reconsider();
  }

  /** The slot is in another chunk. */
  onCrossed(slot: number): void {
    if (this.anchors.has(slot)) this.moveAnchor(slot, true);
    this.reviewSleep(slot);
  }

  /** An owned entity's claim to be an anchor has changed. */
  reconsider(): void {
    this.anchorsInDoubt = this.owned.size > this.anchors.size;
  }

  step(views: readonly View[], gone: readonly number[]): void {
    this.followViews(views);
    for (const id of gone) {
      const disc = this.views.get(id);
      if (this.views.delete(id)) this.moveHolder(disc, undefined, true);
    }
    if (this.anchorsInDoubt) this.chooseAnchors();
    this.memory.step();
  }

  private followViews(views: readonly View[]): void {
    for (const view of views) {
      const before = this.views.get(view.id);
      const [x, y, radius] = [chunkOf(view.x), chunkOf(view.y), Math.min(view.radius, MAX_HOLD_RADIUS)];
      if (before?.x === x && before.y === y && before.radius === radius) continue;
      const disc = { x, y, radius };
      this.views.set(view.id, disc);
      this.moveHolder(before, disc, true);
    }
  }

  private chooseAnchors(): void {
    const { table } = this.population;
    this.anchorsInDoubt = false;
    if (this.anchors.size === this.maxAnchors && this.areAllAnchorsDriven()) return;
    // Among equals, those that hold ground already keep it.
    const ranks: number[][] = [[], [], [], [], [], []];
    for (const slot of this.owned) {
      const claim = table.has(slot, DRIVEN) ? 0 : this.listener.isTravelling(slot) ? 1 : 2;
      ranks[2 * claim + (this.anchors.has(slot) ? 0 : 1)].push(slot);
    }
    const chosen = new Set(ranks.flat().slice(0, this.maxAnchors));
    for (const slot of chosen) if (!this.anchors.has(slot)) this.moveAnchor(slot, true);
    for (const slot of [...this.anchors.keys()]) if (!chosen.has(slot)) this.moveAnchor(slot, false);
  }

  private areAllAnchorsDriven(): boolean {
    for (const slot of this.anchors.keys()) if (!this.population.table.has(slot, DRIVEN)) return false;
    return true;
  }

  private moveAnchor(slot: number, holds: boolean): void {
    const { population } = this;
    const before = this.anchors.get(slot);
    const disc = holds
      ? { x: population.chunkXOf(slot), y: population.chunkYOf(slot), radius: this.anchorRadius }
      : undefined;
    if (disc) this.anchors.set(slot, disc);
    else this.anchors.delete(slot);
    this.moveHolder(before, disc, false);
  }

  private moveHolder(from: ChunkDisc | undefined, to: ChunkDisc | undefined, isView: boolean): void {
    const radius = this.sleepBeyond;
    this.held.move(from, to);
    if (to) this.memory.makeAround(to);
    if (radius === undefined) return;
    this.nearSomeone.move(from && { ...from, radius }, to && { ...to, radius });
    if (isView) this.inView.move(from, to);
  }

  private reviewSleep(slot: number): void {
    if (this.sleepBeyond === undefined) return;
    const { population } = this;
    const { wakes } = population.kindOf(slot);
    const key = chunkKey(population.chunkXOf(slot), population.chunkYOf(slot));
    const asleep = wakes !== "always" && !(wakes === "in-view" ? this.inView : this.nearSomeone).has(key);
    if (asleep === population.table.has(slot, ASLEEP)) return;
    population.table.setFlag(slot, ASLEEP, asleep);
    this.listener.onSleepChange(slot);
  }
}
