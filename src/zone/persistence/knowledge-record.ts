import type { BelievedBlockage, Knower } from "../../sim/journeys/beliefs.ts";
import type { RoadTravel } from "../../sim/journeys/road-travel.ts";

/** A road edge that an owner, or a creature without one, believes blocked. */
export interface Belief extends BelievedBlockage {
  /** The id of the road edge. */
  readonly edge: string;
}

/** One knower's beliefs as plain data. Edges go by id, so that it outlives a change of the roads. */
export interface KnowledgeRecord {
  knower: Knower;
  beliefs: Belief[];
  omniscient: boolean;
}

export function knowledgeOf({ graph, beliefs }: RoadTravel, knower: Knower): KnowledgeRecord {
  const blockages = [...(beliefs.byKnower.get(knower) ?? [])];
  return {
    knower,
    beliefs: blockages.map(([edge, blockage]) => ({ edge: graph.idOf(edge), ...blockage })),
    omniscient: beliefs.omniscient.has(knower),
  };
}

export function allKnowledge(roadTravel: RoadTravel): KnowledgeRecord[] {
  const knowers = new Set([...roadTravel.beliefs.byKnower.keys(), ...roadTravel.beliefs.omniscient]);
  return [...knowers].map((knower) => knowledgeOf(roadTravel, knower));
}

/** For a zone that has no entities yet, so that nobody plans again on hearing it. */
export function restoreKnowledge({ graph, beliefs }: RoadTravel, records: readonly KnowledgeRecord[]): void {
  for (const { knower, beliefs: believed, omniscient } of records) {
    if (omniscient) beliefs.omniscient.add(knower);
    for (const { edge, learnedBy, expiresAtMs } of believed) {
      const index = graph.edgeIndexOf(edge);
      if (index !== undefined) beliefs.believe(knower, index, { learnedBy, expiresAtMs });
    }
  }
}
