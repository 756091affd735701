import type { Entity } from "../../../zone/api/entity.ts";
import type { Overlay } from "../../../zone/api/overlays.ts";
import type { Zone } from "../../../zone/zone.ts";
import { overlayOf } from "../../../zone/zone.ts";
import type { Inspection, InspectionRequest } from "./inspection.ts";

/** Ticks in a graph. */
const REMEMBERED = 200;
const FIGURES = 10;

/** Answers the inspector between ticks. It only reads, so it is no command, and a replay does not notice it. */
export class ZoneInspector {
  private readonly zone: Zone;
  /** A ring of ticks, each with its figures in the order of `noteTick`. */
  private readonly history = new Float32Array(REMEMBERED * FIGURES);
  private noted = 0;

  constructor(zone: Zone) {
    this.zone = zone;
  }

  noteTick(tookMs: number): void {
    const { search, journeys, walking, indexNodesLastTick } = this.zone.stats;
    const { budgets } = this.zone.host.debug;
    const { history } = this;
    const at = (this.noted++ % REMEMBERED) * FIGURES;
    history[at] = tookMs;
    history[at + 1] = search.nodesLastTick;
    history[at + 2] = journeys.nodesLastTick;
    history[at + 3] = indexNodesLastTick;
    history[at + 4] = search.waiting + journeys.waiting;
    history[at + 5] = walking;
    history[at + 6] = 1000 / this.zone.tickRate;
    history[at + 7] = budgets.nodesPerTick;
    history[at + 8] = budgets.journeyNodesPerTick;
    history[at + 9] = budgets.indexNodesPerTick;
  }

  answer({ entity: id, overlays }: InspectionRequest): Inspection {
    const { zone } = this;
    const entity = id === undefined ? undefined : zone.entity(id);
    return {
      tick: zone.tick,
      timeMs: zone.timeMs,
      kinds: zone.host.debug.kinds.map(({ name }) => name),
      explanation: entity?.explain() ?? null,
      overlays: overlays.map((request) => this.overlay(request, entity)),
      graphs: {
        tickMs: { values: this.series(0), limits: this.series(6) },
        searchNodes: { values: this.series(1), limits: this.series(7) },
        journeyNodes: { values: this.series(2), limits: this.series(8) },
        indexNodes: { values: this.series(3), limits: this.series(9) },
        waiting: { values: this.series(4) },
        walking: { values: this.series(5) },
      },
    };
  }

  private overlay(request: InspectionRequest["overlays"][number], entity: Entity | undefined): Overlay {
    if ("kind" in request) return overlayOf(this.zone, request);
    const { show, box } = request;
    if (show !== "believed") return overlayOf(this.zone, { show, box });
    if (!entity) return { patches: [], lines: [], dots: [] };
    return overlayOf(this.zone, { show: "roads", box, believedBy: entity });
  }

  private series(figure: number): number[] {
    const length = Math.min(this.noted, REMEMBERED);
    const valueAt = (i: number): number => this.history[((this.noted - length + i) % REMEMBERED) * FIGURES + figure];
    return Array.from({ length }, (_, i) => Math.round(100 * valueAt(i)) / 100);
  }
}
