import type { Point, Position } from "../../base/point.ts";
import { DEAD } from "../../sim/entities/entity-table.ts";
import type { SearchBudgets } from "../../sim/planning/search-budgets.ts";
import type { CountedParts } from "./stats.ts";
import type { Checksum, DigestedParts } from "./tick-digest.ts";
import { TickDigester } from "./tick-digest.ts";

/** An entity as a picture of the zone shows it. */
export interface ShownBody extends Position {
  id: number;
  kind: string;
  yaw: number;
  dead: boolean;
  fields: Record<string, unknown>;
}

type ViewedParts = CountedParts & DigestedParts;

/** What an inspector or a recorder reads of a zone. Reading changes nothing that the zone does. */
export class DebugView {
  private readonly zone: ViewedParts;

  constructor(zone: ViewedParts) {
    this.zone = zone;
  }

  /** Each with its body's radius in metres. */
  get kinds(): { name: string; radius: number }[] {
    return this.zone.population.kinds.map(({ name, mover }) => ({ name, radius: mover.radius }));
  }

  /** As they stand after load has been shed. */
  get budgets(): Readonly<SearchBudgets> {
    return this.zone.movement.planner.budgets;
  }

  bodiesWithin({ x, y }: Point, radius: number): ShownBody[] {
    const { population } = this.zone;
    const { table } = population;
    return population.within(x, y, radius).map((slot) => ({
      id: table.id[slot],
      kind: population.kindOf(slot).name,
      ...population.positionOf(slot),
      yaw: table.yaw[slot],
      dead: table.has(slot, DEAD),
      fields: table.fields[slot] ?? {},
    }));
  }

  /** At most once, in a stored zone. */
  digester(checksum: Checksum): TickDigester {
    return new TickDigester(this.zone, checksum);
  }
}
