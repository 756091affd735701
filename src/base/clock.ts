/** A zone's time. It moves only when the zone is stepped or told that time has passed. */
export class Clock {
  /** Ticks a second. */
  readonly tickRate: number;
  /** The tick that is being run, or else the last one. */
  tick = 0;
  /** World time that passed without ticks, such as while the zone was unloaded. */
  skippedMs = 0;

  constructor(tickRate: number) {
    this.tickRate = tickRate;
  }

  get worldMs(): number {
    return this.skippedMs + (this.tick * 1000) / this.tickRate;
  }

  /** A duration as whole ticks, at least one. */
  ticksIn(ms: number): number {
    return Math.max(1, Math.round((ms * this.tickRate) / 1000));
  }

  /** The tick that is `ms` from now. */
  after(ms: number): number {
    return this.tick + this.ticksIn(ms);
  }
}
