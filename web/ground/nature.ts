import { Color } from "three";
import { drift } from "../scene/scatter.ts";
import type { Column } from "./height-field.ts";
import type { MeshBuilder, Vertex } from "./mesh-builder.ts";
import { CORNERS, type PaddedChunk, SIDES } from "./padded-chunk.ts";
import { BALL, CONE, POST, SPIKE } from "./shapes.ts";

const colours = (...hexes: number[]): Color[] => hexes.map((hex) => new Color(hex));
const [BARK, STONE, STONE_FOOT, MOSS, DEEP_MOSS] = colours(0x6b4a32, 0xb8ae9e, 0x7c746a, 0x688c52, 0x4a7650);
const [UNRIPE, RIPE] = colours(0xa8c24e, 0xf2cf5c);
const NEEDLES = colours(0x3a7f50, 0x458c50, 0x357458);
const LEAVES = colours(0x5da045, 0x4f9444, 0x72ad48, 0x5da045, 0x86b548, 0x4f9444, 0x72ad48, 0xd9a23c);
const BLOOMS = colours(0xfff6e0, 0xffd84d, 0xf2879c, 0xa9b4ff);

function pick(choices: Color[], chance: number): Color {
  return choices[Math.floor(chance * choices.length)];
}

export function addTree(
  mesh: MeshBuilder,
  padded: PaddedChunk,
  i: number,
  j: number,
  ground: number,
  scale = 1.2,
): void {
  const size = scale * (0.8 + 0.55 * padded.chance(i, j, 1));
  const spot = { x: i + 0.5, z: j + 0.5, turn: 6 * padded.chance(i, j, 2) };
  const tier = (shape: typeof BALL, rise: number, width: number, height: number, colour: Color): void =>
    mesh.stamp(shape, { ...spot, y: ground + rise * size, width: width * size, height: height * size, colour });
  tier(POST, -0.4, 0.45, 2.2, BARK);
  if (drift(padded.x + i, padded.y + j, 60) + 0.5 * padded.chance(i, j, 3) > 0.75) {
    const colour = pick(NEEDLES, padded.chance(i, j, 4));
    tier(CONE, 1, 2.9, 2.6, colour);
    tier(CONE, 2.3, 2.1, 2.5, colour.clone().multiplyScalar(1.18));
  } else {
    tier(BALL, 1.3, 2.8, 2.6, pick(LEAVES, padded.chance(i, j, 4)));
  }
}

export function addBoulder(mesh: MeshBuilder, padded: PaddedChunk, column: Column, i: number, j: number): void {
  const colour = (column.look.stone ?? STONE).clone().multiplyScalar(0.7 + 0.35 * padded.chance(i, j, 1));
  const size = { width: 1.25, height: 1 + 0.9 * padded.chance(i, j, 2), turn: 6 * padded.chance(i, j, 3) };
  mesh.stamp(BALL, { x: i + 0.5, y: column.height - 0.35, z: j + 0.5, ...size, colour });
}

/** Blocked ground with no name: a low rock face, topped with moss, scrub and, well in from the edge, trees. */
export function addCrag(mesh: MeshBuilder, padded: PaddedChunk, column: Column, i: number, j: number): void {
  const depths = CORNERS.map(([di, dj]) => padded.depthInside("crag", i + di, j + dj));
  const corners = CORNERS.map(([di, dj], corner) => {
    const [x, z, depth] = [i + di, j + dj, depths[corner]];
    const rise = 0.95 + 0.42 * Math.sqrt(depth) + 0.3 * padded.chance(x, z, 5);
    const colour = depth === 0 ? STONE.clone().lerp(MOSS, 0.25) : MOSS.clone().lerp(DEEP_MOSS, depth / 4);
    return { x, y: padded.cornerHeight(column, x, z) + rise, z, colour };
  });
  mesh.quad(corners[0], corners[1], corners[2], corners[3]);
  const face = STONE.clone().multiplyScalar(0.85 + 0.25 * padded.chance(i, j, 6));
  SIDES.forEach(({ dx, dy }, side) => {
    const neighbour = padded.at(i + dx, j + dy);
    if (neighbour?.structure === "crag" && neighbour.height === column.height) return;
    mesh.skirt(corners[side], corners[(side + 1) % 4], column.height - 0.3, face, STONE_FOOT);
  });
  const [inside, chance] = [Math.min(...depths), padded.chance(i, j, 7)];
  if (inside >= 3 && chance < 0.055) addTree(mesh, padded, i, j, corners[0].y - 0.3, 0.75);
  if (inside < 1 || inside > 3 || chance < 0.86) return;
  const size = { width: 0.8 + padded.chance(i, j, 8), height: 0.7 + 0.5 * padded.chance(i, j, 9), turn: 40 * chance };
  const colour = chance > 0.96 ? face : pick(NEEDLES, padded.chance(i, j, 4));
  mesh.stamp(BALL, { x: i + 0.5, y: corners[0].y - 0.35, z: j + 0.5, ...size, colour });
}

/** Now and then, a tuft of grass or a few flowers. */
export function addGrowth(mesh: MeshBuilder, padded: PaddedChunk, column: Column, i: number, j: number): void {
  const chance = padded.chance(i, j, 8);
  if (chance > 0.05) return;
  const flowers = chance < 0.03 * drift(padded.x + i, padded.y + j, 13);
  const colour = flowers ? pick(BLOOMS, padded.chance(i, j, 9)) : column.look.colour.clone().multiplyScalar(1.25);
  for (let blade = 0; blade < 3; blade++) {
    const spread = flowers ? 0.9 : 0.35;
    const x = i + 0.5 + spread * (padded.chance(i, j, 10 + blade) - 0.5);
    const z = j + 0.5 + spread * (padded.chance(i, j, 20 + blade) - 0.5);
    mesh.stamp(SPIKE, { x, y: column.height, z, width: 0.24, height: flowers ? 0.16 : 0.4, turn: blade, colour });
  }
}

/** Every other row of a field is a ridge of corn. */
export function addCorn(mesh: MeshBuilder, padded: PaddedChunk, column: Column, i: number, j: number): void {
  if ((padded.y + j) % 2 === 0) return;
  const colour = UNRIPE.clone().lerp(
    RIPE,
    Math.min(1, 0.2 * padded.chance(i, j, 1) + 1.6 * drift(padded.x + i, padded.y + j, 70)),
  );
  const at = (di: number, dj: number, rise: number): Vertex => ({
    x: i + di,
    y: column.height + rise * (0.8 + 0.4 * padded.chance(i + di, j, 2)),
    z: j + dj,
    colour,
  });
  mesh.quad(at(0, -0.1, 0), at(0, 0.5, 0.4), at(1, 0.5, 0.4), at(1, -0.1, 0));
  mesh.quad(at(0, 0.5, 0.4), at(0, 1.1, 0), at(1, 1.1, 0), at(1, 0.5, 0.4));
}
