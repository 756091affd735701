import type { ReplayChunk, ReplayFrame } from "wayfare/server";
import { CHUNK, chunkId } from "../ground/height-field.ts";
import type { TerrainRenderer } from "../ground/terrain-renderer.ts";
import { ask } from "../net/ask.ts";

const AT_ONCE = 16;

type Listed = ReplayFrame["chunks"][number];

/** Keeps the terrain in step with the chunks that a frame lists. */
export class ChunkFeed {
  complete = false;
  private readonly terrainRenderer: TerrainRenderer;
  private readonly held = new Map<number, Listed>();

  constructor(terrainRenderer: TerrainRenderer) {
    this.terrainRenderer = terrainRenderer;
  }

  /** Fetches the nearest few that are missing or have changed. */
  async follow(chunks: readonly Listed[]): Promise<void> {
    const { held, terrainRenderer } = this;
    const listed = new Set(chunks.map(({ x, y }) => chunkId(x, y)));
    for (const [id, { x, y }] of held) if (!listed.has(id) && held.delete(id)) terrainRenderer.hide(x, y);
    const stale = chunks.filter(({ x, y, version }) => held.get(chunkId(x, y))?.version !== version);
    const due = stale.slice(0, AT_ONCE);
    const fetched = due.length > 0 ? await ask<ReplayChunk[]>("replay/chunks", due) : [];
    fetched.forEach(({ palette, columns }, i) => {
      const { x, y } = due[i];
      terrainRenderer.show(x, y, (cellX, cellY) => palette[columns[(cellY - y * CHUNK) * CHUNK + cellX - x * CHUNK]]);
      held.set(chunkId(x, y), due[i]);
    });
    this.complete = stale.length === due.length;
  }
}
