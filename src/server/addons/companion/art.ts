// A map's drawing and images, on their way from its zone to whichever node was asked for them.
import { WayfareError } from "../../../base/errors.ts";
import type { ObserverContext } from "../../game/addon.ts";

/** Under the most that a message on the bus may hold. */
const PIECE_BYTES = 2 ** 19;

/** The drawing as JSON, or one of its files by index. */
export type ArtPart = "drawing" | number;

export interface ArtPiece {
  bytes: Uint8Array;
  /** Of the whole part. 0 where the map has no such thing. */
  size: number;
}

/** The zone's side. What cannot be had is logged once, and players are told nothing of the server's paths. */
export function artReader({
  loaded: { art },
  log,
}: ObserverContext): (request: { part: ArtPart; offset: number }) => Promise<ArtPiece> {
  let hasWarned = false;
  let last: { part: ArtPart; bytes: Promise<Uint8Array> } | undefined;
  const read = async (part: ArtPart): Promise<Uint8Array> => {
    try {
      if (art) return part === "drawing" ? Buffer.from(JSON.stringify(art.drawing())) : await art.read(part);
    } catch (error) {
      if (!(error instanceof WayfareError)) throw error;
      // A map that was moved without its images lacks dozens, and the first path shows what is wrong.
      if (!hasWarned && error.code !== "invalid-argument") {
        hasWarned = true;
        log.warn(`The map is drawn without some of its own looks. ${error.message}`);
      }
    }
    return new Uint8Array();
  };
  return async ({ part, offset }) => {
    if (offset === 0 || last?.part !== part) last = { part, bytes: read(part) };
    const whole = await last.bytes;
    if (offset + PIECE_BYTES >= whole.length) last = undefined;
    return { bytes: new Uint8Array(whole.subarray(offset, offset + PIECE_BYTES)), size: whole.length };
  };
}

/** The asker's side. */
export async function gatherPieces(ask: (offset: number) => Promise<ArtPiece>): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  for (let offset = 0, size = 1; offset < size; offset += PIECE_BYTES) {
    const piece = await ask(offset);
    pieces.push(piece.bytes);
    size = piece.size;
  }
  return Buffer.concat(pieces);
}
