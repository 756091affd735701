import type { ReplayChunk, ReplayScene } from "wayfare/server";
import type { Landscape } from "../ground/landscape.ts";
import { CHUNK, chunkId } from "../ground/survey.ts";
import { ask } from "../net/ask.ts";

const AT_ONCE = 16;

type Listed = ReplayScene["chunks"][number];

/** Keeps the landscape in step with the chunks that a scene lists. */
export class ChunkFeed {
  complete = false;
  private readonly landscape: Landscape;
  private readonly held = new Map<number, Listed>();

  constructor(landscape: Landscape) {
    this.landscape = landscape;
  }

  /** Fetches the nearest few that are missing or have changed. */
  async follow(chunks: readonly Listed[]): Promise<void> {
    const { held, landscape } = this;
    const listed = new Set(chunks.map(({ x, y }) => chunkId(x, y)));
    for (const [id, { x, y }] of held) if (!listed.has(id) && held.delete(id)) landscape.hide(x, y);
    const stale = chunks.filter(({ x, y, version }) => held.get(chunkId(x, y))?.version !== version);
    const due = stale.slice(0, AT_ONCE);
    const fetched = due.length > 0 ? await ask<ReplayChunk[]>("replay/chunks", due) : [];
    fetched.forEach(({ palette, columns }, i) => {
      const { x, y } = due[i];
      landscape.show(x, y, (cellX, cellY) => palette[columns[(cellY - y * CHUNK) * CHUNK + cellX - x * CHUNK]]);
      held.set(chunkId(x, y), due[i]);
    });
    this.complete = stale.length === due.length;
  }
}
