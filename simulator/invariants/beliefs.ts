import type { Entity, Point } from "../../src/index.ts";
import type { BelievedBlockage, Knower } from "../../src/sim/journeys/beliefs.ts";
import { asJourney } from "../../src/sim/journeys/journey-record.ts";
import { CHUNK_SIZE } from "../../src/terrain/chunk.ts";
import { insideOf } from "../inside.ts";
import type { WatchedZone } from "../watched-zone.ts";

/** Metres. A far traveller is filed under its new chunk a tick late. */
const FILING_LAG = 6;

/** Whether part of a straight, level or upright edge lies in the 3×3 chunks round an entity. */
function isInSight(entity: Entity, ends: readonly Point[]): boolean {
  return (["x", "y"] as const).every((axis) => {
    const chunks = ends.map((end) => Math.floor(end[axis] / CHUNK_SIZE));
    const [low, high] = [(Math.min(...chunks) - 1) * CHUNK_SIZE, (Math.max(...chunks) + 2) * CHUNK_SIZE];
    return entity[axis] >= low - FILING_LAG && entity[axis] <= high + FILING_LAG;
  });
}

/**
 * No knower believes what it could not have learned. A belief is judged at the moment when it is written, or is first
 * found. `learned` has those that passed, so that a later run may restore them. Returns the check for each tick.
 */
export function watchBeliefs({ zone, unit, name, trial }: WatchedZone, learned: Set<string>): () => void {
  const { roadTravel, movement, population } = insideOf(zone);
  const { roads } = zone;
  if (!roadTravel || !roads) return () => {};
  const { beliefs, graph } = roadTravel;

  const isEarned = (knower: Knower, edge: number, { learnedBy }: BelievedBlockage): boolean => {
    const { id, from, to } = roads.edges[edge];
    const ends = roads.nodes.filter((node) => node.id === from || node.id === to);
    const eyes = (typeof knower === "string" ? zone.ownedBy(knower) : [zone.entity(knower)]).flatMap((entity) =>
      entity && !entity.dead ? entity : [],
    );
    if (learnedBy === "sight") return zone.isEdgeBlocked(id) && eyes.some((entity) => isInSight(entity, ends));
    return eyes.some((entity) => {
      const journey = asJourney(movement.orders.recordOf(population.table.slotOf(entity.id)));
      const stalled = journey !== undefined && journey.headwayAt < zone.tick;
      return stalled && journey.passage?.course.edges.some((directed) => directed >> 1 === edge);
    });
  };

  const check = (): void => {
    for (const [knower, blockages] of beliefs.byKnower) {
      for (const [edge, blockage] of blockages) {
        const key = `${unit} ${knower} ${edge} ${blockage.learnedBy} ${blockage.expiresAtMs}`;
        if (learned.has(key)) continue;
        learned.add(key);
        trial.count(`belief by ${blockage.learnedBy}`);
        if (!isEarned(knower, edge, blockage))
          trial.fail(
            "beliefs",
            `${name}: ${knower} cannot know by ${blockage.learnedBy} that ${graph.idOf(edge)} is blocked.`,
          );
      }
    }
  };

  const { onBeliefWritten } = beliefs.listener;
  beliefs.listener.onBeliefWritten = (knower) => {
    check();
    onBeliefWritten(knower);
  };
  check();
  return check;
}
