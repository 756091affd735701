import type { Clock } from "../../base/clock.ts";
import { WayfareError } from "../../base/errors.ts";
import { TimerWheel } from "../../base/timer-wheel.ts";
import type { Population } from "./population.ts";

const MOST_EFFECTS = 64;
const NOTHING_AHEAD: readonly SpeedAhead[] = [];

/** A root, a slow or a sprint. */
export interface SpeedEffectOptions {
  /** What the speed is multiplied by, from 0 to 1,000: 0 roots, 0.5 halves it and 2 doubles it. */
  factor: number;
  /** In world time, rounded up to whole ticks. Default: until it is removed. */
  durationMs?: number;
}

/** An effect that an entity is under. */
export interface SpeedEffect {
  /** As it was given. */
  name: string;
  /** What the speed is multiplied by. */
  factor: number;
  /** Until it ends. `Infinity` for one that lasts until it is removed. */
  leftMs: number;
}

/** A speed effect as it is stored. */
export interface SpeedEffectRecord {
  name: string;
  factor: number;
  /** In world time, or from now in a record that leaves the zone. Without it, the effect lasts until it is removed. */
  endsMs?: number;
}

/** In the ticks after `afterTick`, the entity goes `speed` metres a second on ordinary ground. */
export interface SpeedAhead {
  readonly afterTick: number;
  readonly speed: number;
}

/** Writes a speed to the table. `effectsChanged` is set where there is more to store than that speed. */
type ApplySpeed = (slot: number, speed: number, effectsChanged: boolean) => void;

interface Affected {
  readonly base: number;
  readonly effects: readonly SpeedEffectRecord[];
  readonly ahead: readonly SpeedAhead[];
}

/** Roots, slows and sprints. The entity table holds the speed with all of them counted in. */
export class SpeedEffects {
  private readonly population: Population;
  private readonly clock: Clock;
  private readonly apply: ApplySpeed;
  private readonly bySlot = new Map<number, Affected>();
  private readonly wheel: TimerWheel;
  private readonly refresh = (slot: number): void => this.update(slot, this.baseOf(slot), this.of(slot) ?? []);

  constructor(population: Population, clock: Clock, apply: ApplySpeed) {
    this.population = population;
    this.clock = clock;
    this.apply = apply;
    this.wheel = new TimerWheel(clock.tick);
  }

  /** How many entities have an effect that will end. */
  get timed(): number {
    return this.wheel.size;
  }

  /** Its speed without the effects. */
  baseOf(slot: number): number {
    return this.bySlot.get(slot)?.base ?? this.population.table.speed[slot];
  }

  of(slot: number): readonly SpeedEffectRecord[] | undefined {
    return this.bySlot.get(slot)?.effects;
  }

  /** Soonest first. It is the same list until anything changes. */
  aheadOf(slot: number): readonly SpeedAhead[] {
    return (this.bySlot.size > 0 ? this.bySlot.get(slot)?.ahead : undefined) ?? NOTHING_AHEAD;
  }

  setBase(slot: number, speed: number): void {
    if (Math.min(speed, this.population.kindOf(slot).maxSpeed) !== this.baseOf(slot))
      this.update(slot, speed, this.of(slot) ?? []);
  }

  /** Takes the place of one with the same name. */
  add(slot: number, name: string, factor: number, durationMs: number | undefined): void {
    const others = this.without(slot, name);
    if (others.length >= MOST_EFFECTS) {
      const message = `An entity has at most ${MOST_EFFECTS} speed effects. Reuse a name, or remove one first.`;
      throw new WayfareError("invalid-argument", message);
    }
    const effect =
      durationMs === undefined ? { name, factor } : { name, factor, endsMs: this.clock.worldMs + durationMs };
    this.update(slot, this.baseOf(slot), [...others, effect]);
  }

  /** Returns whether there was such an effect. */
  remove(slot: number, name: string): boolean {
    const others = this.without(slot, name);
    const found = others.length < (this.of(slot)?.length ?? 0);
    if (found) this.update(slot, this.baseOf(slot), others);
    return found;
  }

  list(slot: number): SpeedEffect[] {
    return (this.of(slot) ?? []).map(({ name, factor, endsMs = Infinity }) => ({
      name,
      factor,
      leftMs: Math.max(0, endsMs - this.clock.worldMs),
    }));
  }

  /** For an entity that is being brought back, of which nothing has heard yet. Its effects end with a later `step`. */
  restore(slot: number, base: number, effects: readonly SpeedEffectRecord[]): void {
    this.population.table.speed[slot] = this.keep(slot, base, effects);
  }

  forget(slot: number): void {
    if (this.bySlot.delete(slot)) this.wheel.cancel(slot);
  }

  /** At the end of each tick. */
  step(): void {
    this.wheel.run(this.clock.tick, this.refresh);
  }

  /** After world time has jumped. */
  reschedule(): void {
    for (const slot of [...this.bySlot.keys()]) this.refresh(slot);
  }

  private without(slot: number, name: string): SpeedEffectRecord[] {
    return (this.of(slot) ?? []).filter((effect) => effect.name !== name);
  }

  private update(slot: number, base: number, effects: readonly SpeedEffectRecord[]): void {
    const lasting = effects.filter((effect) => this.lastTickOf(effect) > this.clock.tick);
    const effectsChanged = lasting.length > 0 || this.bySlot.has(slot);
    this.apply(slot, this.keep(slot, base, lasting), effectsChanged);
  }

  /** Returns the speed that they give now. */
  private keep(slot: number, speed: number, effects: readonly SpeedEffectRecord[]): number {
    const { maxSpeed } = this.population.kindOf(slot);
    const base = Math.min(speed, maxSpeed);
    const speedAfter = (tick: number): number =>
      Math.min(
        maxSpeed,
        effects.reduce((product, effect) => (this.lastTickOf(effect) > tick ? product * effect.factor : product), base),
      );
    const ends = [...new Set(effects.map((effect) => this.lastTickOf(effect)))].filter(Number.isFinite);
    const ahead = ends
      .sort((a, b) => a - b)
      .map((afterTick) => ({ afterTick, speed: speedAfter(afterTick) }))
      .filter(({ afterTick, speed }) => afterTick > this.clock.tick && speed !== speedAfter(afterTick - 1));
    this.forget(slot);
    if (effects.length > 0) this.bySlot.set(slot, { base, effects, ahead });
    if (ends.length > 0) this.wheel.set(slot, ends[0]);
    return speedAfter(this.clock.tick);
  }

  private lastTickOf({ endsMs = Infinity }: SpeedEffectRecord): number {
    const { skippedMs, tickRate } = this.clock;
    // The slack keeps rounding from making an effect a tick long.
    return Math.ceil(((endsMs - skippedMs) * tickRate) / 1000 - 1e-6);
  }
}
