import type { Addon } from "../../game/addon.ts";
import type { WorldDefinition } from "../../game/world.ts";
import { KeyedQueue } from "../../runtime/keyed-queue.ts";
import { readCompanionOptions } from "./api/companion-options.ts";
import { chartOf, type SampleGrid, sampleGround } from "./charts.ts";

/** The zones' side of the companion: they describe their maps. `mountApi` is its HTTP side. */
export function companionAddon({ companion }: WorldDefinition): Addon {
  readCompanionOptions(companion);
  return {
    name: "companion",
    observe(context) {
      const turns = new KeyedQueue();
      return {
        queries: {
          chart: () => chartOf(context.loaded),
          sample: (grid: SampleGrid) => turns.take("sample", () => sampleGround(context, grid)),
        },
      };
    },
  };
}
