// How a ship's plan looks. The protocol tells a client only a ship's size, and the floors of the one that it rides.
import { CHASM, type Floor, UNWALKABLE } from "../../../terrain/cell.ts";
import type { Terrain } from "../../../terrain/terrain.ts";

/** A box on a ship, in metres from the corner of its plan. */
export interface DeckBlock {
  x: number;
  y: number;
  length: number;
  width: number;
  bottom: number;
  top: number;
  /** "hull", "floor", "wall" or "door". */
  look: string;
}

/** Metres. */
const [KEEL, PLANK, WALL_HEIGHT, RAIL_HEIGHT, RAIL_WIDTH] = [-0.3, 0.1, 2, 1, 0.1];
/** A plan with more is drawn flat, so that no ship stalls a tick or fills a frame. */
const [MOST_COLUMNS, MOST_BLOCKS] = [65_536, 2000];

/** Joins each block to a like one that it continues, along the ship or across it. */
function joined(blocks: readonly DeckBlock[], isAlong: boolean): DeckBlock[] {
  const byEnd = new Map<string, DeckBlock>();
  return blocks.filter((block) => {
    const { x, y, length, width, bottom, top, look } = block;
    const rest = `${isAlong ? width : length} ${bottom} ${top} ${look}`;
    const before = byEnd.get(`${x} ${y} ${rest}`);
    if (before && isAlong) before.length += length;
    else if (before) before.width += width;
    byEnd.set(isAlong ? `${x + length} ${y} ${rest}` : `${x} ${y + width} ${rest}`, before ?? block);
    return !before;
  });
}

function blocksOfColumn(floors: readonly Floor[], x: number, y: number, size: number): DeckBlock[] {
  const cell = { x, y, length: size, width: size };
  return floors.flatMap(({ height, traits }, layer) => {
    const { blocked, surface, door, walls, headroom } = traits;
    if (blocked && surface === CHASM) return [];
    const [below, above] = [floors[layer - 1], floors[layer + 1]];
    const room = Math.min(headroom, (above?.height ?? Infinity) - height);
    const isIndoors = room < Infinity;
    const top = height + (above ? room : Math.min(room, WALL_HEIGHT));
    const bottom = below ? below.height + below.traits.headroom : KEEL;
    const blocks = [{ ...cell, bottom: height - PLANK, top: height, look: "floor" }];
    if (bottom < height - PLANK) blocks.push({ ...cell, bottom, top: height - PLANK, look: "hull" });
    if (blocked && surface !== UNWALKABLE) blocks.push({ ...cell, bottom: height, top, look: "wall" });
    else if (door === "shut" || door === "locked") blocks.push({ ...cell, bottom: height, top, look: "door" });
    // A thin wall is a railing in the open. The sides are east, south, west and north.
    const rail = { bottom: height, top: isIndoors ? top : height + RAIL_HEIGHT, look: "wall" };
    for (const side of [0, 1, 2, 3].filter((each) => walls & (1 << each))) {
      const at = (side < 2 ? size : 0) - RAIL_WIDTH / 2;
      blocks.push({
        ...cell,
        ...rail,
        ...(side & 1 ? { y: y + at, width: RAIL_WIDTH } : { x: x + at, length: RAIL_WIDTH }),
      });
    }
    return blocks;
  });
}

function blocksOf({ store, cellSize }: Terrain): DeckBlock[] {
  const { width, height } = store.bounds;
  const cells: DeckBlock[] = [];
  for (let at = 0; at < width * height && width * height <= MOST_COLUMNS; at++) {
    const [x, y] = [at % width, Math.floor(at / width)];
    cells.push(...blocksOfColumn(store.floorsAt(x, y), x * cellSize, y * cellSize, cellSize));
  }
  const blocks = joined(joined(cells, true), false);
  return blocks.length <= MOST_BLOCKS ? blocks : [];
}

/** Gives what lists a deck's blocks. The list is the same object until the deck is edited. */
export function deckLooks(): (deck: Terrain) => DeckBlock[] {
  const known = new WeakMap<Terrain, { version: number; blocks: DeckBlock[] }>();
  return (deck) => {
    const { version } = deck.store;
    const last = known.get(deck);
    const blocks = last?.version === version ? last.blocks : blocksOf(deck);
    known.set(deck, { version, blocks });
    return blocks;
  };
}
