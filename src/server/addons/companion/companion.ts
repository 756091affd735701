import type { Addon } from "../../game/addon.ts";
import type { WorldDefinition } from "../../game/world.ts";
import { KeyedQueue } from "../../runtime/keyed-queue.ts";
import { readCompanionOptions } from "./api/companion-options.ts";
import { artReader } from "./art.ts";
import { chartOf, type SampleGrid, sampleGround } from "./charts.ts";

/** The phone's page and the HTTP API, for which the zones describe their maps. */
export function companionAddon(world: WorldDefinition): Addon {
  readCompanionOptions(world.companion);
  return {
    name: "companion",
    // Every worker loads the game, and would start far later if HTTP came with it.
    serve: async (server) => (await import("./api/mount-api.ts")).mountApi(world, server),
    observe(context) {
      const turns = new KeyedQueue();
      return {
        queries: {
          chart: () => chartOf(context.loaded),
          art: artReader(context),
          sample: (grid: SampleGrid) => turns.take("sample", () => sampleGround(context, grid)),
        },
      };
    },
  };
}
