// What the viewer is shown of a replay. It is read from the zone, because a connection would wake sleepers.
import type { Point, Position } from "../../../base/point.ts";
import type { Cell } from "../../../terrain/cell.ts";
import { CHUNK_SIZE } from "../../../terrain/chunk.ts";
import type { Zone } from "../../../zone/zone.ts";

/** Metres. */
export const FRAME_RADIUS = 160;

/** What the replay's page asks of the playback. What is left out stays as it is. */
export interface ReplayControl {
  /** False pauses. */
  playing?: boolean;
  /** Times the recorded pace. */
  speed?: number;
  /** Goes to this tick. */
  tick?: number;
  /** Ticks to go forward, or back if negative. */
  step?: number;
}

/** One moment of a replay, as its page draws it. */
export interface ReplayFrame {
  /** The game's. */
  title: string;
  /** The name of the recorded zone. */
  unit: string;
  /** The tick that is shown. */
  tick: number;
  /** The zone's ticks a second. */
  tickRate: number;
  /** Where the recording begins. */
  firstTick: number;
  /** Where the recording ends. */
  lastTick: number;
  /** The tick that it is on its way to. */
  seeking?: number;
  /** False while it is paused. */
  playing: boolean;
  /** Times the recorded pace. */
  speed: number;
  /** Set once the replay has left the recording, or cannot go on. */
  fault?: { tick: number; text: string };
  /** The players' entities, with their accounts. */
  players: (Position & { id: number; account: string })[];
  /** The middle of what is shown. */
  centre: Point;
  /** Metres round `centre` that are shown. */
  radius: number;
  /** Each kind, with its body's radius in metres. */
  kinds: { name: string; radius: number }[];
  /** The entities that are shown. */
  bodies: (Position & { id: number; kind: string; yaw: number; dead: boolean; fields: Record<string, unknown> })[];
  /** A chunk is fetched again when its version changes. */
  chunks: { x: number; y: number; version: number }[];
}

/** A chunk's columns row by row, as indexes into the different ones that it has. */
export interface ReplayChunk {
  /** Each different column of floors, once. */
  palette: Cell[][];
  /** For each cell, an index into `palette`. */
  columns: number[];
}

export function bodiesRound(zone: Zone, centre: Point): ReplayFrame["bodies"] {
  return zone.host.debug.bodiesWithin(centre, FRAME_RADIUS);
}

export function chunkAt({ terrain }: Zone, chunkX: number, chunkY: number): ReplayChunk {
  const palette: Cell[][] = [];
  const indexes = new Map<string, number>();
  const columns = Array.from({ length: CHUNK_SIZE * CHUNK_SIZE }, (_, i) => {
    const cells = terrain.cellsAt(
      chunkX * CHUNK_SIZE + (i % CHUNK_SIZE),
      chunkY * CHUNK_SIZE + Math.floor(i / CHUNK_SIZE),
    );
    const key = JSON.stringify(cells);
    if (!indexes.has(key)) indexes.set(key, palette.push(cells) - 1);
    return indexes.get(key) as number;
  });
  return { palette, columns };
}
