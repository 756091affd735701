import { Color } from "three";
import type { Cell } from "wayfare";
import { type Column, DECK } from "./height-field.ts";
import type { MeshBuilder, Vertex } from "./mesh-builder.ts";
import { CORNERS, type PaddedChunk, SIDES } from "./padded-chunk.ts";
import { BLOCK } from "./shapes.ts";
import { lookOf } from "./surfaces.ts";

const MASONRY = new Color(0xdcd2bc);
const PLASTER = new Color(0xfff3d8);
const PLASTER_FOOT = new Color(0xdcc9a4);
const TIMBER = new Color(0x70492c);
const GLASS = new Color(0x58748f);
const ROOFS = [0xc2573c, 0xd0733f, 0xa8493a, 0x5c7590].map((hex) => new Color(hex));
const DOORS = { open: undefined, none: undefined, shut: new Color(0x9a6538), locked: new Color(0x7a3030) };
/** Metres. */
const STOREY = 2.5;
const BEAM = { height: 0.16, length: 1.08, thickness: 0.1, colour: TIMBER };
const DOOR = { height: 1.9, length: 0.85, thickness: 0.08, colour: TIMBER };
const WINDOW = { height: 0.8, length: 0.6, thickness: 0.08, colour: GLASS };

type Side = (typeof SIDES)[number];

interface Board {
  bottom: number;
  height: number;
  length: number;
  thickness: number;
  colour: Color;
}

/** A board that stands on one edge of a cell. */
function addBoard(mesh: MeshBuilder, i: number, j: number, { dx, dy }: Side, board: Board): void {
  const { bottom, height, length, thickness, colour } = board;
  const [width, depth] = dx === 0 ? [length, thickness] : [thickness, length];
  mesh.stamp(BLOCK, { x: i + 0.5 + dx / 2, y: bottom, z: j + 0.5 + dy / 2, width, depth, height, colour });
}

/** Like a board, but only its outer face, for what lies flat on a wall. */
function addPanel(mesh: MeshBuilder, i: number, j: number, { dx, dy }: Side, board: Board): void {
  const { bottom, height, length, thickness, colour } = board;
  const [x, z] = [i + 0.5 + (dx * (1 + thickness)) / 2, j + 0.5 + (dy * (1 + thickness)) / 2];
  const end = (along: number): Vertex => ({ x: x + dy * along, y: bottom + height, z: z - dx * along, colour });
  mesh.skirt(end(-length / 2), end(length / 2), bottom, colour);
}

export function addWall(
  mesh: MeshBuilder,
  padded: PaddedChunk,
  ground: number,
  top: number,
  i: number,
  j: number,
): void {
  const spot = { x: i + 0.5, z: j + 0.5 };
  const colour = MASONRY.clone().multiplyScalar(0.84 + 0.16 * padded.chance(i, j, 1));
  mesh.stamp(BLOCK, { ...spot, y: ground - 0.8, width: 1, height: top - ground + 0.8, colour });
  const onRim = SIDES.some(({ dx, dy }) => padded.at(i + dx, j + dy)?.structure !== "wall");
  if (onRim && (i + j) % 2 === 0) mesh.stamp(BLOCK, { ...spot, y: top, width: 0.8, height: 0.5, colour: MASONRY });
}

/** Every cell of a house finds the same north-west cell, which settles the roof's colour and level. */
function cornerstoneOf(padded: PaddedChunk, i: number, j: number): { eaves: number; roof: Color } {
  let [x, y] = [padded.x + i, padded.y + j];
  const isHouse = (dx: number, dy: number): boolean =>
    padded.heightField.columnAt(x + dx, y + dy)?.structure === "house";
  while (isHouse(-1, 0) || isHouse(0, -1)) {
    if (isHouse(-1, 0)) x--;
    else y--;
  }
  const roof = ROOFS[Math.floor(padded.chance(x - padded.x, y - padded.y, 1) * ROOFS.length)];
  return { eaves: padded.heightField.columnAt(x, y)?.top ?? 0, roof };
}

/** One cell's share of a house: a hipped roof, and a timbered wall on each side that faces out. */
export function addHouse(mesh: MeshBuilder, padded: PaddedChunk, column: Column, i: number, j: number): void {
  const { eaves, roof } = cornerstoneOf(padded, i, j);
  const corners = CORNERS.map(([di, dj]) => {
    const depth = padded.depthInside("house", i + di, j + dj);
    return { x: i + di, y: eaves + 0.75 * depth, z: j + dj, colour: roof.clone().multiplyScalar(0.86 + 0.08 * depth) };
  });
  const [a, b, c, d] = corners;
  // The fold must follow a hip, which is the diagonal that climbs.
  if (Math.abs(a.y - c.y) >= Math.abs(b.y - d.y)) mesh.quad(a, b, c, d);
  else mesh.quad(b, c, d, a);
  SIDES.forEach((side, index) => {
    if (padded.at(i + side.dx, j + side.dy)?.structure === "house") return;
    mesh.skirt(corners[index], corners[(index + 1) % 4], column.height - 1, PLASTER, PLASTER_FOOT);
    addBoard(mesh, i, j, side, { bottom: eaves - 0.2, height: 0.2, length: 1.3, thickness: 0.4, colour: TIMBER });
    for (let floor = column.height; floor + STOREY - 0.3 < eaves; floor += STOREY) {
      const isGround = floor === column.height;
      if (!isGround) addPanel(mesh, i, j, side, { ...BEAM, bottom: floor });
      if ((padded.x + i + padded.y + j) % 2 !== 0) continue;
      const isDoor = isGround && padded.chance(i, j, 2) < 0.15;
      addPanel(mesh, i, j, side, isDoor ? { ...DOOR, bottom: floor } : { ...WINDOW, bottom: floor + 1 });
    }
  });
}

/** A floor above the lowest. A bridge gets piles, and rails wherever it ends in the air. */
function addDeck(mesh: MeshBuilder, padded: PaddedChunk, floor: Cell, below: Cell, i: number, j: number): void {
  const bottom = Math.min(floor.height - DECK, below.height + below.headroom);
  const colour = lookOf(floor).colour.clone();
  colour.multiplyScalar(0.86 + 0.2 * padded.chance(i, j, 1));
  mesh.stamp(BLOCK, { x: i + 0.5, y: bottom, z: j + 0.5, width: 1, height: floor.height - bottom, colour });
  if (floor.blocked) addWall(mesh, padded, floor.height, floor.height + 2, i, j);
  if (!floor.surface.includes("bridge")) return;
  for (const side of SIDES) {
    const neighbour = padded.at(i + side.dx, j + side.dy);
    if (!neighbour || (neighbour.floors?.at(-1) ?? neighbour).height > floor.height - 0.8) continue;
    addBoard(mesh, i, j, side, {
      bottom: floor.height + 0.7,
      height: 0.14,
      length: 1.1,
      thickness: 0.16,
      colour: TIMBER,
    });
    const foot = (i + j) % 3 === 0 ? below.height : bottom;
    addBoard(mesh, i, j, side, {
      bottom: foot,
      height: floor.height + 1 - foot,
      length: 0.24,
      thickness: 0.24,
      colour: TIMBER,
    });
  }
}

/** Upper floors, thin walls, doors and ladders. */
export function addFittings(mesh: MeshBuilder, padded: PaddedChunk, floors: Cell[], i: number, j: number): void {
  const isPictured = padded.at(i, j)?.pictured;
  floors.forEach((floor, layer) => {
    const spot = { x: i + 0.5, y: floor.height, z: j + 0.5 };
    if (layer > 0 && !isPictured) addDeck(mesh, padded, floor, floors[layer - 1], i, j);
    for (const side of SIDES.filter(({ name }) => floor.walls.includes(name))) {
      addBoard(mesh, i, j, side, { bottom: floor.height, height: 1.2, length: 1.1, thickness: 0.16, colour: TIMBER });
    }
    const door = DOORS[floor.door];
    if (door) mesh.stamp(BLOCK, { ...spot, width: 0.9, height: 2, colour: door });
    for (let rung = 0.3; rung < Math.min(floor.ladder, 30); rung += 0.4) {
      mesh.stamp(BLOCK, { ...spot, y: floor.height + rung, width: 0.6, depth: 0.1, height: 0.08, colour: TIMBER });
    }
  });
}
