import { createHash } from "node:crypto";
import { START_MS, Timeline } from "../src/testing/timeline.ts";
import { Dice } from "./dice.ts";

/**
 * | Name | What must hold | Checked |
 * |---|---|---|
 * | `walls` | No body reaches into a wall or deep water, and each is on a floor or in the air above one. A rider is judged on its deck. | Each tick |
 * | `solids` | No two solids walk into each other. | Each tick |
 * | `speed` | No body goes further than its speed allows, unless the game, a portal or an edit moved it. | Each tick |
 * | `followers` | A pet goes through a portal when its master does, and takes no pad without. | At each portal |
 * | `orders-end-once` | Every order ends exactly once. Clients hear an end of each of theirs. An accepted journey has exactly one stored end, whatever crashes. No message is heard twice. | Each tick, and in the calm |
 * | `journeys-end` | Once the faults stop, every journey ends and every transfer is completed. | In the calm |
 * | `one-zone` | An entity is in one running zone at most, which is the one that the store says. None is left between two. | Each tick and commit, and at rest |
 * | `nothing-lost` | What `saved()`, a move, a service or the notebook acknowledged stays. A client sees no order of its own before that is stored. No entity or tunnel vanishes, no call runs twice, and an account keeps its character. | Each tick and commit, and at rest |
 * | `items` | Each item is in the store exactly once, with its `Date`, `Map`, `Set` and `bigint` whole and every trade that was saved. | After each fault and start of a zone, and at rest |
 * | `migrations` | Each runs once, in order, on every entity and zone. No zone runs under another version than its rows. | As it runs, and each second |
 * | `budgets` | The three search budgets and `maxAnchors` are kept. | Each tick |
 * | `beliefs` | A belief comes from a real blockage in sight of whoever holds it, or from a failure on its course. | As it is written |
 * | `convergence` | Each client has the zone's entities, fields and ground, and each copy of the notebook is the stored one. | At rest |
 * | `leftovers` | Every map, set, timer wheel and chunk hold that an empty zone can reach is empty. Plain arrays and caches of the ground are left out. A closed node has no timers or subscriptions. | After the clearing |
 * | `no-errors` | Nothing is thrown or logged as an error, other than the simulator's own faults. | Always |
 */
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
