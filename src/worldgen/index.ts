export { GENERATOR_VERSION, generateWorld, type World, type WorldOptions } from "./generate-world.ts";
export type { Place } from "./settlement/settlement.ts";
export { SURFACES, type Surface } from "./surfaces.ts";
export type { Overview } from "./world-source.ts";
