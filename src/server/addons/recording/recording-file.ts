import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { resolve } from "node:path";
import { crc32 } from "node:zlib";
import { WayfareError } from "../../../base/errors.ts";
import { decodeData } from "../../../base/plain-data.ts";
import { type CommandOf, commandTypeOf, decodeCommand, encodeCommand } from "../../../protocol/commands.ts";
import { PROTOCOL_VERSION } from "../../../protocol/notices.ts";
import type { Unit } from "../../store/store.ts";
import {
  ENTRY_HEAD_BYTES,
  type EndEntry,
  FILE_HEAD_BYTES,
  FORMAT,
  fileHead,
  type RecordingEntry,
  type RunEntry,
  type ServerEntry,
  SIGNATURE,
} from "./entries.ts";

/** One run of a zone, from a restore to where its recording stops. */
export interface RecordedRun {
  /** From 1. */
  number: number;
  unit: Unit;
  startedAtMs: number;
  server: ServerEntry;
  firstTick: number;
  lastTick: number;
  /** A run that was killed has none. */
  end: EndEntry | undefined;
  /** Of its first entry in the file, and of the end of its last. */
  from: number;
  to: number;
}

/** Why the entries stop before the file does. */
type Flaw = "cut short" | "damaged";

function open(path: string): number {
  try {
    const handle = openSync(path, "r");
    if (fstatSync(handle).isFile()) return handle;
    closeSync(handle);
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT") throw new WayfareError("file-not-found", `There is no recording at ${resolve(path)}.`);
    throw new WayfareError("bad-recording", `Cannot read ${path}: ${message}.`, { cause });
  }
  throw new WayfareError("bad-recording", `${path} is not a file.`);
}

/** Returns the format. */
function requireHead(path: string, head: Buffer): number {
  const refuse = (fault: string): never => {
    throw new WayfareError("bad-recording", `${path} ${fault}.`);
  };
  if (head.length === 0) refuse("is empty");
  if (head.length < FILE_HEAD_BYTES && fileHead().subarray(0, head.length).equals(head))
    refuse(`is cut short: it has only ${head.length} bytes`);
  if (head[0] === 0x1f && head[1] === 0x8b) refuse("is compressed. Unpack it with gunzip first");
  if (head.length < FILE_HEAD_BYTES || !SIGNATURE.equals(head.subarray(0, SIGNATURE.length))) {
    if (head.includes("WAYFARE") && /^\W+WAYFARE[\r\n]/.test(head.toString("latin1")))
      refuse("was changed by a tool that took it for text. Copy it again, as binary");
    refuse('is not a recording. "wayfare serve --record FILE" makes one');
  }
  const format = head.readUInt32LE(SIGNATURE.length);
  if (format < 1) refuse("is damaged: it has format 0");
  if (format > FORMAT)
    throw new WayfareError(
      "newer-recording",
      `${path} has format ${format}, and this Wayfare reads ${FORMAT}. Update it.`,
    );
  return format;
}

/** Format 1 holds commands of protocol 1, which differ from today's only in the version that a greeting names. */
function upgradeGreetings(entry: RunEntry): RunEntry {
  for (const command of entry.type === "commands" ? entry.commands : []) {
    for (const input of command.type === "gateway" ? command.inputs : []) {
      if (!(input.said instanceof Uint8Array) || commandTypeOf(input.said) !== "hello") continue;
      const hello = decodeCommand(input.said) as CommandOf<"hello">;
      if (hello.version === 1) input.said = encodeCommand({ ...hello, version: PROTOCOL_VERSION });
    }
  }
  return entry;
}

/** A recording, as far as it was written when it was opened. It is read an entry at a time, so it may be of any size. */
export class RecordingFile {
  readonly path: string;
  /** Those that got as far as setting the zone up. */
  readonly runs: RecordedRun[] = [];
  /** Up to here, every entry is whole. */
  soundBytes = FILE_HEAD_BYTES;
  flaw: Flaw | undefined;
  private readonly handle: number;
  private readonly size: number;
  private readonly format: number;

  constructor(path: string) {
    this.path = path;
    this.handle = open(path);
    try {
      this.size = fstatSync(this.handle).size;
      this.format = requireHead(path, this.read(0, FILE_HEAD_BYTES));
      this.index();
    } catch (error) {
      this.close();
      throw error;
    }
  }

  *entriesOf({ startedAtMs, from, to }: RecordedRun): Generator<RunEntry, undefined> {
    for (let offset = from; offset < to; ) {
      const found = this.entryAt(offset);
      if (typeof found === "string") throw new WayfareError("bad-recording", `${this.path} changed while it was read.`);
      if (found.entry.type !== "server" && found.entry.run === startedAtMs)
        yield this.format === 1 ? upgradeGreetings(found.entry) : found.entry;
      offset = found.next;
    }
  }

  close(): void {
    closeSync(this.handle);
  }

  private index(): void {
    const started = new Map<number, RecordedRun>();
    let server: ServerEntry | undefined;
    while (this.soundBytes < this.size) {
      const found = this.entryAt(this.soundBytes);
      if (typeof found === "string") {
        this.flaw = found;
        return;
      }
      const { entry, next } = found;
      if (entry.type === "server") server = entry;
      else if (entry.type === "start" && server) {
        const place = { from: this.soundBytes, to: next, firstTick: 0, lastTick: 0, end: undefined };
        started.set(entry.run, { number: 0, unit: entry.start.unit, startedAtMs: entry.run, server, ...place });
      } else if (!this.extend(started.get(entry.run), entry, next)) {
        this.flaw = "damaged";
        return;
      }
      this.soundBytes = next;
    }
  }

  /** Returns false for an entry that cannot follow the run's last, as when a piece of the file is missing. */
  private extend(run: RecordedRun | undefined, entry: RunEntry, next: number): boolean {
    if (!run || run.end) return false;
    if (entry.type === "state") {
      if (run.number === 0) [run.number, run.firstTick] = [this.runs.push(run), entry.tick];
      else if (entry.tick !== run.lastTick + 1) return false;
      run.lastTick = entry.tick;
    } else if (entry.type === "end") run.end = entry;
    else if (entry.type !== "commands") return false;
    run.to = next;
    return true;
  }

  private entryAt(offset: number): { entry: RecordingEntry; next: number } | Flaw {
    const head = this.read(offset, ENTRY_HEAD_BYTES);
    if (head.length < ENTRY_HEAD_BYTES) return "cut short";
    if (head.readUInt32LE(8) !== crc32(head.subarray(0, 8))) return "damaged";
    const next = offset + ENTRY_HEAD_BYTES + head.readUInt32LE(0);
    if (next > this.size) return "cut short";
    const body = this.read(offset + ENTRY_HEAD_BYTES, head.readUInt32LE(0));
    if (head.readUInt32LE(4) !== crc32(body)) return "damaged";
    try {
      const entry = decodeData(body) as RecordingEntry;
      return typeof entry.type === "string" ? { entry, next } : "damaged";
    } catch {
      return "damaged";
    }
  }

  private read(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(Math.min(length, this.size - offset));
    return bytes.subarray(0, readSync(this.handle, bytes, { position: offset }));
  }
}
