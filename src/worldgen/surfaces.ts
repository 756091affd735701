import { OPEN, type Traits } from "../terrain/cell.ts";

const OPEN_SURFACES = [
  "grass",
  "forest",
  "field",
  "sand",
  "rock",
  "snow",
  "bed",
  "road",
  "bridge",
  "street",
  "plaza",
  "gate",
  "den",
] as const;
const BLOCKED_SURFACES = ["wall", "tower", "house", "tree", "boulder"] as const;

/** The names of a generated world's surfaces, for a mover's `surfaces`. */
export type Surface = (typeof OPEN_SURFACES)[number] | (typeof BLOCKED_SURFACES)[number];

/** The name of every floor that a generated world has. */
export const SURFACES: readonly Surface[] = Object.freeze([...OPEN_SURFACES, ...BLOCKED_SURFACES]);

/** In the order of `SURFACES`. Every cost is 1, which keeps searches at their fastest. */
export const PALETTE: readonly Traits[] = SURFACES.map((surface, index) =>
  Object.freeze({
    ...OPEN,
    surface,
    blocked: index >= OPEN_SURFACES.length,
    door: surface === "gate" ? "open" : "none",
  }),
);

/** Each surface's index in the palette. */
export const PAINT = Object.fromEntries(SURFACES.map((name, index) => [name, index])) as Record<Surface, number>;
