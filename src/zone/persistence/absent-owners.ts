import type { Knower } from "../../sim/journeys/beliefs.ts";
import type { RoadTravel } from "../../sim/journeys/road-travel.ts";
import type { KnowledgeRecord } from "./knowledge-record.ts";

/**
 * A start leaves in the store the beliefs of owners who have no entity in the zone. Each is recalled when first needed,
 * and until then its row must not be written.
 */
export class AbsentOwners {
  /** Those whose beliefs are needed, and have not come yet. */
  readonly wanted = new Set<string>();
  private readonly recalled: Set<string>;
  /** Those of the wanted whose omniscience the game has set since the start, which goes before what is stored. */
  private readonly decided = new Set<string>();

  constructor(present: Iterable<string>) {
    this.recalled = new Set(present);
  }

  has(knower: Knower | undefined): knower is string {
    return typeof knower === "string" && !this.recalled.has(knower);
  }

  need(knower: Knower | undefined): void {
    if (this.has(knower)) this.wanted.add(knower);
  }

  noteOmniscience(knower: Knower): void {
    if (this.has(knower)) this.decided.add(knower);
  }

  /** Adds what is stored to what the owner has learned meanwhile. Returns false if that was done before. */
  recall({ graph, beliefs, truth }: RoadTravel, owner: string, nowMs: number, stored?: KnowledgeRecord): boolean {
    if (!this.has(owner)) return false;
    this.recalled.add(owner);
    this.wanted.delete(owner);
    if (!this.decided.delete(owner) && stored?.omniscient) beliefs.omniscient.add(owner);
    for (const { edge: id, learnedBy, expiresAtMs } of stored?.beliefs ?? []) {
      const edge = graph.edgeIndexOf(id);
      const holds =
        edge !== undefined && expiresAtMs > nowMs && (!beliefs.omniscient.has(owner) || truth.isBlocked(edge));
      if (holds) beliefs.hold(owner, edge, { learnedBy, expiresAtMs });
      else beliefs.listener.onBeliefWritten(owner);
    }
    return true;
  }
}
