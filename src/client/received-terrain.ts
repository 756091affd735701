import type { Box } from "../base/point.ts";
import { malformed } from "../protocol/bit-reader.ts";
import { decodeChunk, decodePatch } from "../protocol/chunk-codec.ts";
import { type HeldChunk, MAX_OFFERED_CHUNKS } from "../protocol/commands.ts";
import type { EventOf } from "../protocol/events.ts";
import { VOID } from "../terrain/cell.ts";
import { Chunk, chunkKey } from "../terrain/chunk.ts";
import { Terrain } from "../terrain/terrain.ts";
import type { ChunkChange } from "./client-types.ts";

interface Held extends HeldChunk {
  chunk: Chunk;
}

/** The chunks that a zone has sent, as a terrain. */
export class ReceivedTerrain {
  readonly terrain: Terrain;
  private readonly held = new Map<number, Held>();
  /** Chunks from before the last welcome, which the zone may name instead of sending them. */
  private readonly kept: Map<number, Held>;

  constructor(bounds: Box, earlier: ReceivedTerrain | undefined) {
    const unknown = new Chunk();
    unknown.palette = [VOID.traits];
    this.terrain = Terrain.fromSource({ bounds, makeChunk: (x, y) => this.held.get(chunkKey(x, y))?.chunk ?? unknown });
    this.kept = new Map([...(earlier?.kept ?? []), ...(earlier?.held ?? [])].slice(-MAX_OFFERED_CHUNKS));
  }

  has(chunkX: number, chunkY: number): boolean {
    return this.held.has(chunkKey(chunkX, chunkY));
  }

  list(which: "held" | "kept"): HeldChunk[] {
    return [...this[which].values()].map(({ x, y, hash }) => ({ x, y, hash }));
  }

  apply(event: EventOf<"chunk" | "patch" | "drop">): ChunkChange {
    const [x, y] = [event.x | 0, event.y | 0];
    const key = chunkKey(x, y);
    const old = this.held.get(key);
    if (event.type === "drop") this.held.delete(key);
    else this.held.set(key, { x, y, hash: event.hash, chunk: this.chunkFrom(event, key) });
    this.terrain.store.reload(x, y);
    return { x, y, change: event.type === "drop" ? "dropped" : old ? "changed" : "added" };
  }

  private chunkFrom({ type, body }: EventOf<"chunk" | "patch">, key: number): Chunk {
    if (type === "chunk" && body) return decodeChunk(body);
    const chunk = (type === "chunk" ? this.kept : this.held).get(key)?.chunk.copy();
    if (!chunk) throw malformed("it builds on a chunk that the client does not have");
    if (body) for (const [column, floors] of decodePatch(body)) chunk.setColumn(column, floors);
    return chunk;
  }
}
