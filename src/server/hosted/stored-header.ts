import { decodeData } from "../../base/plain-data.ts";
import type { ZoneHeader } from "../../zone/persistence/snapshot.ts";

/** A zone's header as it is stored. */
export interface StoredHeader {
  zone: Uint8Array;
  savedAtMs: number;
}

/** A zone's world time by its stored header, whether it runs or not. */
export function worldMsOf(header: Uint8Array, nowMs: number): number {
  const { zone, savedAtMs } = decodeData(header) as StoredHeader;
  const { tick, tickRate, skippedMs } = decodeData(zone) as ZoneHeader;
  return skippedMs + (tick * 1000) / tickRate + Math.max(0, nowMs - savedAtMs);
}
