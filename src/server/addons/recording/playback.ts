import { setImmediate as nextTurn } from "node:timers/promises";
import { crc32 } from "node:zlib";
import { differingParts, type TickDigester } from "../../../zone/debug/tick-digest.ts";
import type { Zone } from "../../../zone/zone.ts";
import type { Ground } from "../../game/player.ts";
import type { WorldDefinition } from "../../game/world.ts";
import type { ZoneCommand, ZoneStart } from "../../hosted/zone-commands.ts";
import { afterMicrotasks } from "../../platform/clock.ts";
import type { Log } from "../../platform/log.ts";
import { HostedZone } from "../../runtime/hosted-zone.ts";
import { ZoneInspector } from "../inspector/zone-inspector.ts";
import type { RunEntry, StateEntry } from "./entries.ts";
import type { RecordedRun, RecordingFile } from "./recording-file.ts";

/** Changes are drained and dropped this often, or they would pile up. */
const DRAIN_TICKS = 100;

/** Where a replay first left its recording. */
export interface Divergence {
  tick: number;
  /** What differs, in words. */
  parts: string[];
  /** Set if only a state hash showed it: the difference may have begun at any tick since the last that agreed. */
  agreedAtTick?: number;
  /** The first tick before which the game had handled the zone from a timer or I/O of its own. */
  meddledAtTick?: number;
}

/** All that a run is played from. */
export interface ReplaySetup {
  file: RecordingFile;
  run: RecordedRun;
  world: WorldDefinition;
  ground: Ground;
  log: Log;
}

export function startOf(entries: Iterator<RunEntry, undefined>): ZoneStart {
  return (entries.next().value as RunEntry & { type: "start" }).start;
}

/** Runs a recorded zone again, a tick at a time, and compares each tick with the recording. */
export class Playback {
  readonly zone: Zone;
  readonly inspector: ZoneInspector;
  divergence: Divergence | undefined;
  private readonly run: RecordedRun;
  private readonly entries: Iterator<RunEntry, undefined>;
  private readonly hosted: HostedZone;
  private readonly digester: TickDigester;
  private agreedAtTick: number;
  private meddledAtTick: number | undefined;

  private constructor({ file, run, world, ground, log }: ReplaySetup) {
    this.run = run;
    this.entries = file.entriesOf(run);
    this.hosted = new HostedZone(world, ground, startOf(this.entries), log);
    this.zone = this.hosted.zone;
    this.inspector = new ZoneInspector(this.zone);
    this.digester = this.zone.host.debug.digester(crc32);
    this.agreedAtTick = run.firstTick;
  }

  static async begin(setup: ReplaySetup): Promise<Playback> {
    const playback = new Playback(setup);
    await playback.conclude(playback.entries.next().value as StateEntry);
    return playback;
  }

  get finished(): boolean {
    return this.zone.tick >= this.run.lastTick;
  }

  /** The characters of those who are logged in. */
  get players(): { account: string; id: number }[] {
    return Array.from(this.hosted.players.byAccount, ([account, { character }]) => ({ account, id: character.id }));
  }

  /** Past the last tick, it runs the one that the recording has only the commands of. */
  async step(): Promise<void> {
    const { hosted, zone } = this;
    let entry = this.entries.next().value;
    while (entry?.type === "commands") {
      for (const command of entry.commands) this.apply(command);
      entry = this.entries.next().value;
    }
    zone.step();
    hosted.players.takeBatches();
    hosted.hostCommands.takeFresh();
    await this.conclude(entry?.type === "state" ? entry : undefined);
    if (zone.tick % DRAIN_TICKS === 0) hosted.drain();
  }

  /** Refusals were answered when they happened. Only what nobody asked for can fail a tick. */
  private apply(command: ZoneCommand): void {
    try {
      const answer = this.hosted.apply(command);
      if (answer instanceof Promise) answer.catch(() => {});
    } catch (error) {
      if (["gateway", "ids", "shed", "errand-done"].includes(command.type)) throw error;
    }
  }

  private async conclude(state: StateEntry | undefined): Promise<void> {
    if (state) this.compare(state);
    // As in a server, all that the game awaited runs before the next tick does.
    await new Promise<void>(afterMicrotasks);
    // A game's own timer fires here too, and perhaps at an earlier tick than it did there.
    const { mark } = this.digester;
    await nextTurn();
    if (mark !== this.digester.mark) this.meddledAtTick ??= this.zone.tick + 1;
    const { lastTick, end } = this.run;
    if (this.zone.tick !== lastTick) return;
    if (end?.meddled) this.meddledAtTick ??= lastTick + 1;
    this.compareHash(end?.hash);
  }

  private compare({ tick, digest, hash, tookMs, meddled }: StateEntry): void {
    const parts = differingParts(this.digester.take(), digest);
    if (tick > this.run.firstTick) this.inspector.noteTick(tookMs);
    if (meddled) this.meddledAtTick ??= tick;
    if (parts.length > 0) this.divergence ??= { tick, parts, meddledAtTick: this.meddledAtTick };
    this.compareHash(hash);
  }

  private compareHash(hash: string | undefined): void {
    const { zone, agreedAtTick, meddledAtTick } = this;
    if (hash === undefined || this.divergence) return;
    if (hash === zone.stateHash()) this.agreedAtTick = zone.tick;
    else this.divergence = { tick: zone.tick, parts: ["the state hash"], agreedAtTick, meddledAtTick };
  }
}
