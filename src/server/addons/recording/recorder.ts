import { closeSync, constants, fstatSync, ftruncateSync, openSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { decodeData } from "../../../base/plain-data.ts";
import type { TickDigester } from "../../../zone/debug/tick-digest.ts";
import type { Zone } from "../../../zone/zone.ts";
import type { Addon, Observer } from "../../game/addon.ts";
import type { AddonLog } from "../../game/addon-server.ts";
import type { ZoneCommand, ZoneStart } from "../../hosted/zone-commands.ts";
import { afterMicrotasks } from "../../platform/clock.ts";
import { failureOf } from "../../platform/log.ts";
import { ENTRY_HEAD_BYTES, encodeEntry, type RunEntry } from "./entries.ts";

/** Between two state hashes lie this many ticks, or one for every few entities if that is more. */
const LEAST_HASH_TICKS = 100;
const ENTITIES_A_TICK = 5;

const MEDDLED =
  "The game handled the zone from a timer or I/O of its own, which a replay cannot repeat. " +
  "Use zone.setTimer, or ask a service with realm.call.";

export interface RecorderOptions {
  /** A file that `startRecording` has prepared. */
  path: string;
  zoneName: string;
}

export default function recorderAddon({ path, zoneName }: RecorderOptions): Addon {
  return {
    name: "wayfare-recorder",
    observe: (context) =>
      context.zoneName === zoneName ? new Recorder(path, context.nowMs(), context.log) : undefined,
  };
}

/** Records one run of a zone. The zone must be given what this gives back, which is just what a replay will read. */
export class Recorder implements Observer {
  private readonly file: number;
  private readonly run: number;
  private readonly log: AddonLog;
  private watched: { zone: Zone; digester: TickDigester } | undefined;
  private hashAtTick = 0;
  private restingMark: string | undefined;
  private meddled = false;
  private ended = false;

  constructor(path: string, startedAtMs: number, log: AddonLog) {
    this.file = openSync(path, constants.O_WRONLY | constants.O_APPEND);
    this.run = startedAtMs;
    this.log = log;
  }

  onStart(start: ZoneStart): ZoneStart {
    return this.echo({ type: "start", start }).start;
  }

  /** For the zone that was made from the start. */
  onOpen(zone: Zone): void {
    this.watched = { zone, digester: zone.host.debug.digester(crc32) };
    this.afterTick(0);
  }

  beforeTick(commands: ZoneCommand[]): ZoneCommand[] {
    this.noticeMeddling();
    return commands.length === 0 ? commands : this.echo({ type: "commands", commands }).commands;
  }

  afterTick(tookMs: number): void {
    if (this.ended || !this.watched) return;
    const { zone, digester } = this.watched;
    const due = zone.tick >= this.hashAtTick;
    if (due) this.hashAtTick = zone.tick + Math.max(LEAST_HASH_TICKS, zone.stats.entities / ENTITIES_A_TICK);
    const state = { tick: zone.tick, digest: digester.take(), hash: due ? zone.stateHash() : undefined };
    this.write({ type: "state", ...state, tookMs, meddled: this.meddled || undefined });
    // What the game awaited belongs to the tick.
    afterMicrotasks(() => {
      this.restingMark = digester.mark;
    });
  }

  onEnd(crash?: { error: unknown }): void {
    if (crash) this.write({ type: "end", failure: failureOf(crash.error) });
    else if (!this.ended) {
      this.noticeMeddling();
      this.write({
        type: "end",
        hash: this.watched?.zone.stateHash(),
        meddled: this.meddled || undefined,
      });
    }
    this.ended = true;
    closeSync(this.file);
  }

  /** An entry goes to the system at once, so it outlives the process. A torn one is taken back, or it would hide later runs. */
  private append(entry: Uint8Array): void {
    const { size } = fstatSync(this.file);
    try {
      writeFileSync(this.file, entry);
    } catch (error) {
      ftruncateSync(this.file, size);
      throw error;
    }
  }

  private noticeMeddling(): void {
    this.meddled = this.restingMark !== undefined && this.restingMark !== this.watched?.digester.mark;
    this.restingMark = undefined;
    if (this.meddled && !this.ended) this.log.warn(MEDDLED);
  }

  private echo<Written extends RunEntry>(entry: Written): Written {
    return this.write(entry, true) ?? entry;
  }

  /** The zone goes on even if it cannot be recorded. */
  private write<Written extends RunEntry>(entry: Written, readBack = false): Written | undefined {
    if (this.ended) return undefined;
    try {
      const bytes = encodeEntry({ ...entry, run: this.run });
      const copy = readBack ? (decodeData(bytes.subarray(ENTRY_HEAD_BYTES)) as Written) : undefined;
      this.append(bytes);
      return copy;
    } catch (error) {
      this.log.failure("the recording, which stops here", error);
      this.ended = true;
      return undefined;
    }
  }
}
