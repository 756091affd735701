// Each kind of crowd and chase, on a few seeds. WAYFARE_SEEDS=500 tries many more.
import { describe, it } from "vitest";
import { chaseFamilies } from "./support/chase-families.ts";
import { crowdFamilies } from "./support/crowd-families.ts";
import { playScenario, seedsOf } from "./support/scenarios.ts";

describe.each(Object.entries({ ...crowdFamilies, ...chaseFamilies }))("%s", (name, family) => {
  it.each(seedsOf(name.includes("host passes") ? 2 : 6))("seed %i", (seed) => void playScenario(family, seed));
});
