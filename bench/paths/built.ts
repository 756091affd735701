// The package as users get it. Its bundle has constants inlined, which searches gain from, so run `npm run build` first.
const built = (file: string): string => new URL(`../../dist/${file}`, import.meta.url).href;

export const { canReach, canWalkStraight, createZone, findPath, prepareSearch, Terrain, VoxelTerrain } = (await import(
  built("index.js")
)) as typeof import("../../src/index.ts");
export const { generateWorld } = (await import(
  built("worldgen/index.js")
)) as typeof import("../../src/worldgen/index.ts");
export type Terrain = import("../../src/index.ts").Terrain;
