import type { Trial } from "../trial.ts";

/** The shares of messages or calls that each fault strikes in the storm. */
interface Rates {
  delay: number;
  loss: number;
  repeat: number;
  failure: number;
}

/** Decides which messages and store calls go wrong. Each run has its own mix, since one fault can mask another. */
export class Weather {
  private readonly trial: Trial;
  private readonly rates: Rates;
  private readonly usualMs: number;
  private readonly longestMs: number;

  constructor(trial: Trial) {
    const { dice } = trial;
    const rate = (): number => dice.pick([0, 0.01, 0.04, 0.15]);
    this.trial = trial;
    this.rates = { delay: rate(), loss: rate(), repeat: rate(), failure: rate() };
    this.usualMs = dice.pick([1, 10, 60]);
    this.longestMs = dice.pick([300, 1500, 7000]);
  }

  strikes(fault: keyof Rates): boolean {
    const strikes = this.trial.phase === "storm" && this.trial.dice.chance(this.rates[fault]);
    if (strikes) this.trial.count(`fault: ${fault}`);
    return strikes;
  }

  /** For a trip when all is well. */
  latencyMs(): number {
    return this.trial.dice.between(0.1, this.usualMs);
  }

  /** For one that is held up. Most are short. */
  delayMs(): number {
    return this.latencyMs() + this.trial.dice.next() ** 3 * this.longestMs;
  }
}
