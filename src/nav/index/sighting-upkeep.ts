import { Budget, type Sliced, UNLIMITED } from "../budget.ts";
import type { JunctionGraph } from "./junction-graph.ts";
import { SightingPainter } from "./sighting-painter.ts";

/** Chunks, enough for 1,024² cells. A larger map's tiles must earn their tables. */
const MOST_PAINTED_AT_ONCE = 33 * 33;
const NEVER = -1;

/** Gives the tiles of one graph their sightings: all at once, or one by one as searches earn them. The graph must be whole. */
export class SightingUpkeep {
  private readonly graph: JunctionGraph;
  /** The graph's revision when every tile was last given its sightings, and the work on those of one tile. */
  private paintedAt = NEVER;
  private painting: { revision: number; steps: Sliced<void> } | undefined;

  constructor(graph: JunctionGraph) {
    this.graph = graph;
  }

  get hasPaintedAll(): boolean {
    return this.paintedAt !== NEVER;
  }

  get wantsWork(): boolean {
    return this.painting !== undefined || this.graph.sightings.hot.length > 0;
  }

  /** Not counted, since only a caller outside any zone waits for it. */
  paintAll(): void {
    const { graph } = this;
    if (graph.grid.count > MOST_PAINTED_AT_ONCE || this.paintedAt === graph.revision) return;
    const budget = new Budget();
    budget.grant(UNLIMITED, () => new SightingPainter(graph).paint(budget).next());
    this.paintedAt = graph.revision;
  }

  /** Takes over the tables of the graph that this one has just been forked from, if all its tiles were painted. */
  adopt(other: SightingUpkeep): void {
    if (!other.hasPaintedAll) return;
    this.graph.sightings.adopt(other.graph.sightings);
    this.paintedAt = this.graph.revision;
  }

  /** Works on the tables that searches have earned, while the budget lasts. It must be the same budget each time. */
  improve(budget: Budget): void {
    const { graph } = this;
    if (this.painting?.revision !== graph.revision) this.painting = undefined;
    while (budget.left > 0 && this.wantsWork) {
      this.painting ??= {
        revision: graph.revision,
        steps: new SightingPainter(graph, graph.sightings.hot.pop()).paint(budget),
      };
      if (this.painting.steps.next().done) this.painting = undefined;
    }
  }
}
