import { scaleBox } from "../base/point.ts";
import { malformed } from "../protocol/bits/bit-reader.ts";
import { decodeChunks } from "../protocol/chunk-codec.ts";
import { MAX_CARRIER_SIZE } from "../protocol/decks.ts";
import type { EventOf } from "../protocol/events.ts";
import { CELL_SIZES } from "../terrain/cell.ts";
import { CHUNK_SIZE } from "../terrain/chunk.ts";
import { SourceChunks } from "../terrain/source-chunks.ts";

/** The floors of the ship that the driven entity is aboard. */
export function readDeck({ length, beam, cellSize, body }: EventOf<"deck">): { store: SourceChunks } {
  if (!CELL_SIZES.includes(cellSize) || Math.min(length, beam) < 1 || Math.max(length, beam) > MAX_CARRIER_SIZE)
    throw malformed("a deck's size is out of range");
  const bounds = scaleBox({ x: 0, y: 0, width: length, height: beam }, 1 / cellSize);
  const across = Math.ceil(bounds.width / CHUNK_SIZE);
  const chunks = decodeChunks(body, across * Math.ceil(bounds.height / CHUNK_SIZE));
  return { store: new SourceChunks({ bounds, cellSize, makeChunk: (x, y) => chunks[y * across + x] ?? chunks[0] }) };
}
