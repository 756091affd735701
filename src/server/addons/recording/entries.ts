// What a recording holds, and how it lies in a file: a signature, the format's number, and then entries.
import { crc32 } from "node:zlib";
import { encodeData } from "../../../base/plain-data.ts";
import type { TickDigest } from "../../../zone/debug/tick-digest.ts";
import type { ZoneCommand, ZoneStart } from "../../hosted/zone-commands.ts";
import type { Failure } from "../../platform/log.ts";

/** The high byte and the line ends show a file that was handled as text. */
export const SIGNATURE = Buffer.from("\x89WAYFARE\r\n\x1a\n", "latin1");
export const FORMAT = 2;
/** The signature and a 32-bit format. */
export const FILE_HEAD_BYTES = SIGNATURE.length + 4;
/**
 * Before each MessagePack body: its length, its CRC-32, and the CRC-32 of those two, which tells a damaged length from a
 * short file. Each is 32 bits, little-endian.
 */
export const ENTRY_HEAD_BYTES = 12;

/** How to find again the game that a server ran. It names files, and holds no code. */
export interface GameOrigin {
  /** The server's working folder. */
  folder: string;
  /** A game file, and the hash of what it compiled to. */
  file?: string;
  codeHash?: string;
  /** Or what the built-in game was made from. */
  sandbox?: unknown;
}

/** Each start of a server adds one. It holds for the runs that follow. */
export interface ServerEntry {
  type: "server";
  version: string;
  game: GameOrigin;
}

/** The zone once it is set up, and after each tick. */
export interface StateEntry {
  type: "state";
  tick: number;
  digest: TickDigest;
  /** `zone.stateHash()`, now and then. */
  hash?: string;
  tookMs: number;
  /** Set if the game changed the zone before this tick from a timer or I/O of its own, which no replay can repeat. */
  meddled?: boolean;
}

export interface EndEntry {
  type: "end";
  hash?: string;
  /** As for a state, after the last tick. */
  meddled?: boolean;
  /** What the tick after the last state threw. */
  failure?: Failure;
}

/** Commands are written before their tick runs, so that those of a tick that never ends are there too. */
export type RunEntry =
  { type: "start"; start: ZoneStart } | { type: "commands"; commands: ZoneCommand[] } | StateEntry | EndEntry;

/** `run` is when the zone's run began, in milliseconds since 1970. One may still be ending as the next begins. */
export type RecordingEntry = ServerEntry | (RunEntry & { run: number });

export function fileHead(): Buffer {
  const head = Buffer.concat([SIGNATURE], FILE_HEAD_BYTES);
  head.writeUInt32LE(FORMAT, SIGNATURE.length);
  return head;
}

export function encodeEntry(entry: RecordingEntry): Uint8Array {
  const body = encodeData(entry);
  const bytes = new Uint8Array(ENTRY_HEAD_BYTES + body.length);
  const head = new DataView(bytes.buffer);
  head.setUint32(0, body.length, true);
  head.setUint32(4, crc32(body), true);
  head.setUint32(8, crc32(bytes.subarray(0, 8)), true);
  bytes.set(body, ENTRY_HEAD_BYTES);
  return bytes;
}
