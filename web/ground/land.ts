import { Color } from "three";
import { drift, scatter } from "../scene/scatter.ts";
import { CHUNK, type Column } from "./height-field.ts";
import type { MeshBuilder, Vertex } from "./mesh-builder.ts";
import { CORNERS, type PaddedChunk, SIDES } from "./padded-chunk.ts";

const CLIFF = new Color(0x8f8472);
const CLIFF_FOOT = new Color(0x625a52);
const SUNLIT = new Color(0xc9c66a);
/** Metres of earth that show where the terrain ends. */
const RIM_DEPTH = 3;

/** Surfaces blend where they meet, and the ground darkens at the foot of what stands on it. */
function cornerColour(padded: PaddedChunk, i: number, j: number): Color {
  const columns = padded.around(i, j);
  const colour = new Color(0);
  let light = 0.93 + 0.08 * drift(padded.x + i, padded.y + j, 5) + 0.05 * scatter(padded.x + i, padded.y + j);
  for (const { look, structure } of columns) {
    colour.add(look.colour);
    if (structure) light *= 0.82;
  }
  colour.multiplyScalar(1 / columns.length);
  if (columns.every(({ look }) => look.growth === "grass"))
    colour.lerp(SUNLIT, 0.38 * drift(padded.x + i, padded.y + j, 19) ** 2);
  return colour.multiplyScalar(light);
}

function addCliffs(
  mesh: MeshBuilder,
  padded: PaddedChunk,
  column: Column,
  i: number,
  j: number,
  corners: Vertex[],
): void {
  SIDES.forEach(({ dx, dy }, side) => {
    const [from, to] = [corners[side], corners[(side + 1) % 4]];
    const neighbour = padded.at(i + dx, j + dy);
    if (neighbour?.height === column.height && from.y === column.height && to.y === column.height) return;
    const [belowFrom, belowTo] = [from, to].map(({ x, y, z }) =>
      neighbour ? padded.cornerHeight(neighbour, x, z) : y - RIM_DEPTH,
    );
    if (belowFrom >= from.y && belowTo >= to.y) return;
    mesh.skirt(from, to, Math.min(belowFrom, belowTo), CLIFF, CLIFF_FOOT);
  });
}

/** The lowest floor of every cell, with cliffs between those that are far apart in height. */
export function addLand(mesh: MeshBuilder, padded: PaddedChunk): void {
  const colours: Color[] = [];
  const colourAt = (i: number, j: number): Color => {
    colours[j * (CHUNK + 1) + i] ??= cornerColour(padded, i, j);
    return colours[j * (CHUNK + 1) + i];
  };
  padded.forEach((column, i, j) => {
    if (!column.isLand) return;
    // A little of the cell's own colour gives the ground a grain, and keeps edges from looking out of focus.
    const own = column.look.colour.clone().multiplyScalar(0.8 + 0.3 * padded.chance(i, j, 0));
    const corners = CORNERS.map(([di, dj]) => {
      const [x, z] = [i + di, j + dj];
      return { x, y: padded.cornerHeight(column, x, z), z, colour: colourAt(x, z).clone().lerp(own, 0.2) };
    });
    const [a, b, c, d] = corners;
    // Folding along the more even diagonal keeps the edge of a slanting road straight.
    if (Math.abs(a.colour.r - c.colour.r) <= Math.abs(b.colour.r - d.colour.r)) mesh.quad(a, b, c, d);
    else mesh.quad(b, c, d, a);
    addCliffs(mesh, padded, column, i, j, corners);
  });
}

/** Water reaches one cell into its banks, so that the sloping ground cuts a smooth shore. Red holds the depth. */
export function addWater(mesh: MeshBuilder, padded: PaddedChunk): void {
  const levelAt = (i: number, j: number): number | undefined => {
    const wet = padded.around(i, j).filter(({ water }) => water > 0);
    return wet.length > 0 ? wet.reduce((sum, { height, water }) => sum + height + water, 0) / wet.length : undefined;
  };
  padded.forEach((column, i, j) => {
    const levels = CORNERS.map(([di, dj]) => levelAt(i + di, j + dj));
    const level = levels.find((known) => known !== undefined);
    if (level === undefined || (column.water === 0 && column.height < level - 0.1)) return;
    const [a, b, c, d] = CORNERS.map(([di, dj], corner) => {
      const y = (levels[corner] ?? level) - 0.02;
      return {
        x: i + di,
        y,
        z: j + dj,
        colour: new Color().setScalar(y - padded.cornerHeight(column, i + di, j + dj)),
      };
    });
    mesh.quad(a, b, c, d);
  });
}
