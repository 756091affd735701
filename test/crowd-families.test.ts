// Each kind of crowd, chase, march and building, on a few seeds. WAYFARE_SEEDS=500 tries many more.
import { describe, it } from "vitest";
import { buildingFamilies } from "./support/building-families.ts";
import { chaseFamilies } from "./support/chase-families.ts";
import { crowdFamilies } from "./support/crowd-families.ts";
import { groupFamilies } from "./support/group-families.ts";
import { playScenario, seedsOf } from "./support/scenarios.ts";

describe.each(Object.entries({ ...crowdFamilies, ...chaseFamilies, ...groupFamilies, ...buildingFamilies }))(
  "%s",
  (name, family) => {
    it.each(seedsOf(name.startsWith("a host") ? 2 : 6))("seed %i", (seed) => void playScenario(family, seed));
  },
);
