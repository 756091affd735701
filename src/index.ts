export { WayfareError } from "./base/errors.ts";
export type { Box, Point, Position } from "./base/point.ts";
export type { Cell, CellSpec, DoorState, Jump, Side } from "./terrain/cell.ts";
export type { Mover, SurfaceRule } from "./terrain/mover.ts";
export { Terrain } from "./terrain/terrain.ts";
