import { invalid, requireNumber } from "../base/validation.ts";
import { type Floor, GROUND, MAX_FLOORS, OPEN, quantiseHeight, readFloor, type Traits, VOID } from "./cell.ts";

/** A solid block with more to say about its top. */
export interface SolidBlock {
  /** A name to which movers can give a cost and a speed. Default "". */
  surface?: string;
  /** Weighs a route over it. Default 1. */
  cost?: number;
  /** Nothing stands on it, as with a fence. */
  blocked?: boolean;
  /** How much of its metre it fills, from the bottom: 0.5 for a slab. Default 1. */
  height?: number;
}

/** A cube of one metre. The block at (x, y, z) fills the heights from z to z + 1. */
export type Block = "air" | "solid" | "water" | "ladder" | SolidBlock;

/** The top of a solid block, while the gap over it is being measured. */
interface Ledge {
  height: number;
  traits: Traits;
  /** The heights that water and a ladder reach from it without a break. */
  waterTop: number;
  ladderTop: number;
}

function ledgeOn(block: "solid" | SolidBlock, z: number): Ledge {
  if (block === "solid") return { height: z + 1, traits: OPEN, waterTop: z + 1, ladderTop: z + 1 };
  const { surface, cost, blocked, height: fill = 1 } = block;
  const height = z + quantiseHeight(requireNumber("blockAt().height", fill, { min: 1 / 64, max: 1 }));
  const { traits } = readFloor({ surface, cost, blocked }, GROUND, "blockAt()");
  return { height, traits, waterTop: height, ladderTop: height };
}

function floorOf({ height, traits, waterTop, ladderTop }: Ledge, ceiling: number): Floor {
  const ladder = ladderTop - height;
  const plain = ceiling === Infinity && ladder === 0;
  return {
    height,
    water: waterTop - height,
    traits: plain ? traits : { ...traits, headroom: ceiling - height, ladder },
  };
}

/** Where there are too many, the floors with the least headroom go. */
function roomiest(floors: Floor[]): Floor[] {
  const byRoom = floors.toSorted(
    (a, b) => Number(b.traits.headroom > a.traits.headroom) - Number(b.traits.headroom < a.traits.headroom),
  );
  const kept = new Set(byRoom.slice(0, MAX_FLOORS));
  return floors.filter((floor) => kept.has(floor));
}

/** The floors of the blocks from `minZ` up to, but without, `maxZ`. Above them is sky, and below them nothing. */
export function deriveFloors(blockAt: (z: number) => Block, minZ: number, maxZ: number): Floor[] {
  const floors: Floor[] = [];
  let below: "solid" | SolidBlock | undefined;
  let ledge: Ledge | undefined;
  for (let z = minZ; z <= maxZ; z++) {
    const block = z < maxZ ? blockAt(z) : "air";
    if (block === "solid" || (typeof block === "object" && block !== null)) {
      if (ledge) floors.push(floorOf(ledge, z));
      ledge = undefined;
      below = block;
      continue;
    }
    if (below) ledge = ledgeOn(below, z - 1);
    below = undefined;
    if (block === "water") {
      if (ledge && ledge.waterTop > z - 1) ledge.waterTop = z + 1;
    } else if (block === "ladder") {
      // Its foot may hang one block above the floor or the water, which is within reach.
      if (ledge && Math.max(ledge.ladderTop, ledge.waterTop) >= z - 1) ledge.ladderTop = z + 1;
    } else if (block !== "air") {
      throw invalid("blockAt()", '"air", "solid", "water", "ladder" or an object such as { surface: "sand" }', block);
    }
  }
  if (ledge) floors.push(floorOf(ledge, Infinity));
  if (floors.length > MAX_FLOORS) return roomiest(floors);
  return floors.length > 0 ? floors : [VOID];
}
