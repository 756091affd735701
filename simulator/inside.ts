import type { Zone } from "../src/index.ts";
import type { Simulation } from "../src/zone/simulation.ts";

/** What is private to a zone. Only the simulator's invariants and reports look there. */
export function insideOf(zone: Zone): Simulation {
  return Reflect.get(zone, "simulation");
}
