import { grown } from "../../base/columns.ts";

const OUTCOMES = ["found", "nearest", "partial", "no-route", "course"] as const;

/** What came of an entity's latest search. */
export interface SearchReport {
  /** When it ended. */
  tick: number;
  /** "course" is a way by the roads. */
  outcome: (typeof OUTCOMES)[number];
  /** The work that it took. */
  nodes: number;
}

/** Each entity's last search, for explaining it. It is not saved, and nothing in the simulation reads it. */
export class SearchLog {
  private ticks = new Float64Array(0);
  private nodes = new Uint32Array(0);
  /** One more than the outcome's index; 0 for no search. */
  private outcomes = new Uint8Array(0);

  note(slot: number, tick: number, outcome: SearchReport["outcome"], nodes: number): void {
    if (slot >= this.ticks.length) {
      this.ticks = grown(this.ticks, slot);
      this.nodes = grown(this.nodes, slot);
      this.outcomes = grown(this.outcomes, slot);
    }
    this.ticks[slot] = tick;
    this.nodes[slot] = nodes;
    this.outcomes[slot] = 1 + OUTCOMES.indexOf(outcome);
  }

  of(slot: number): SearchReport | undefined {
    const outcome = OUTCOMES[this.outcomes[slot] - 1];
    return outcome && { tick: this.ticks[slot], outcome, nodes: this.nodes[slot] };
  }

  forget(slot: number): void {
    if (slot < this.outcomes.length) this.outcomes[slot] = 0;
  }
}
