// What a pass over the store has found, and how it is told.
import { show, WayfareError } from "../../base/errors.ts";
import type { RowSort } from "../store/revision.ts";

/** Something stored that stops the game from starting. Those of one cause are counted as one. */
export interface Misfit {
  code: "field-mismatch" | "migration-failed";
  /** What is wrong, without a full stop. */
  cause: string;
  /** The first that was found, and what is wrong with it. */
  example: string;
  /** What to write. */
  remedy: string;
  count: number;
}

/** A migration that writes a field named after each entity must not fill the memory, or the screen. */
const MOST_LISTED = 50;

const NOUNS: Record<RowSort, [one: string, several: string]> = {
  zones: ["zone", "zones"],
  transfers: ["transfer", "transfers"],
  entities: ["entity", "entities"],
  states: ["state of a service or tracker", "states of services and trackers"],
  calls: ["waiting call", "waiting calls"],
  entries: ["route or mark", "routes and marks"],
};

const digits = (count: number): string => count.toLocaleString("en");

export class Findings {
  readonly obstacles = new Map<string, Misfit>();
  /** How many rows change, by sort. */
  readonly changed = new Map<RowSort, number>();
  /** What the owner should know, with how many it concerns. */
  private readonly notices = new Map<string, number>();

  /** `describe` runs only for the first of its cause. */
  obstruct(cause: string, describe: () => Omit<Misfit, "cause" | "count">): void {
    const known = this.obstacles.get(cause);
    if (known) known.count++;
    else if (this.obstacles.size < MOST_LISTED) this.obstacles.set(cause, { ...describe(), cause, count: 1 });
  }

  /** `text` ends in a plural, which its count follows. */
  notice(text: string): void {
    if (this.notices.has(text) || this.notices.size < MOST_LISTED)
      this.notices.set(text, (this.notices.get(text) ?? 0) + 1);
  }

  /** Counts rows that change. Once anything is in the way it gives none, since all will be undone. */
  change<Row>(sort: RowSort, rows: Row[]): Row[] {
    if (rows.length > 0) this.changed.set(sort, (this.changed.get(sort) ?? 0) + rows.length);
    return this.obstacles.size > 0 ? [] : rows;
  }

  get warnings(): string[] {
    return Array.from(this.notices, ([text, count]) => `${text}: ${digits(count)}.`);
  }

  /** As in "2 zones, 1 entity". Empty if nothing changes. */
  get tally(): string {
    return Array.from(this.changed, ([sort, count]) => `${digits(count)} ${NOUNS[sort][Number(count > 1)]}`).join(", ");
  }

  get complaints(): string[] {
    return [...this.obstacles.values()].flatMap(({ cause, count, example, remedy }) => [
      `- ${cause}${count > 1 ? `, ${digits(count)} times` : ""}. ${example}`,
      `  ${remedy}`,
    ]);
  }

  refusal(): WayfareError | undefined {
    const [first] = this.obstacles.values();
    const heading = "The stored world does not fit this game, and was left as it was.";
    return first && new WayfareError(first.code, [heading, ...this.complaints].join("\n"));
  }
}

export function describeEntity({ id, owner }: { id: number; owner?: string }, zone: string): string {
  return `Entity ${id}${owner === undefined ? "" : ` of ${show(owner)}`} in ${show(zone)}`;
}
