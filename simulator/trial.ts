import { createHash } from "node:crypto";
import { START_MS, Timeline } from "../src/testing/timeline.ts";
import { Dice } from "./dice.ts";

export type Invariant =
  | "walls"
  | "solids"
  | "speed"
  | "followers"
  | "orders-end-once"
  | "journeys-end"
  | "one-zone"
  | "nothing-lost"
  | "items"
  | "migrations"
  | "budgets"
  | "beliefs"
  | "convergence"
  | "leftovers"
  | "no-errors";

export interface Violation {
  invariant: Invariant;
  message: string;
  /** Since the start of the run. */
  atMs: number;
}

/**
 * In the storm anything may happen. In the calm nothing new is begun and nothing fails. In the stillness creatures
 * stand, and in the clearing the game removes every entity.
 */
export type Phase = "storm" | "calm" | "stillness" | "clearing";

/** What all the parts of one run share: its chance, its time, its diary and its verdict. */
export class Trial {
  readonly dice: Dice;
  readonly timeline = new Timeline();
  /** How often each thing happened. */
  readonly counts = new Map<string, number>();
  phase: Phase = "storm";
  /** The first. What follows from it would only mislead. */
  violation: Violation | undefined;
  private readonly diary = createHash("sha256");
  private readonly print: ((line: string) => void) | undefined;
  private names = 0;

  constructor(seed: number, print?: (line: string) => void) {
    this.dice = new Dice(seed);
    this.print = print;
  }

  /** Equal for runs in which the same things happened at the same times. */
  get digest(): string {
    return this.diary.copy().digest("hex").slice(0, 16);
  }

  /** A name that nothing else in the run has. */
  newName(prefix: string): string {
    return `${prefix}${++this.names}`;
  }

  count(what: string): void {
    this.counts.set(what, (this.counts.get(what) ?? 0) + 1);
  }

  note(what: string, details: unknown = ""): void {
    const seconds = ((this.timeline.nowMs() - START_MS) / 1000).toFixed(3);
    const line = `${seconds} ${what} ${typeof details === "string" ? details : JSON.stringify(details)}`;
    this.count(what);
    this.diary.update(line);
    this.print?.(line);
  }

  fail(invariant: Invariant, message: string): void {
    this.violation ??= { invariant, message, atMs: this.timeline.nowMs() - START_MS };
  }

  /** For what nothing should have thrown. */
  readonly blame = (error: unknown): void => {
    this.fail("no-errors", error instanceof Error ? (error.stack ?? error.message) : String(error));
  };

  /** Does something at random times, `meanMs` apart on average, until the storm is over. */
  duringStorm(meanMs: number, act: () => void): void {
    this.timeline.after(this.dice.between(0, 2 * meanMs), () => {
      if (this.phase !== "storm") return;
      act();
      this.duringStorm(meanMs, act);
    });
  }
}
