import { setTimeout as sleep } from "node:timers/promises";
import { clamp, length, type Point } from "../../../base/point.ts";
import { boxesOverlap } from "../../../base/shapes.ts";
import { chunkOf } from "../../../sim/entities/population.ts";
import { CHUNK_SIZE, chunkKey } from "../../../terrain/chunk.ts";
import { failureOf } from "../../platform/log.ts";
import { Playback, type ReplaySetup } from "./playback.ts";
import { bodiesRound, FRAME_RADIUS, type ReplayControl, type ReplayFrame } from "./replay-frame.ts";

const IDLE_MS = 10;
/** A machine that cannot keep the speed plays as fast as it can, and makes up no more than this. */
const MAX_ARREARS_MS = 250;

/** Plays a run at the viewer's command. Going back plays it again from its start. */
export class ReplayPlayer {
  playback: Playback;
  private readonly setup: ReplaySetup;
  private playing = false;
  private speed = 1;
  /** The tick to be at. */
  private goal: number;
  private dueMs = 0;
  private crash: ReplayFrame["fault"];
  private closed = false;
  /** By key, a count that grows whenever an edited chunk may have changed. */
  private readonly versions = new Map<number, number>();

  private constructor(setup: ReplaySetup, playback: Playback) {
    this.setup = setup;
    this.playback = this.watched(playback);
    this.goal = playback.zone.tick;
    void this.run();
  }

  static async open(setup: ReplaySetup): Promise<ReplayPlayer> {
    return new ReplayPlayer(setup, await Playback.begin(setup));
  }

  control({ playing, speed, tick, step }: ReplayControl): void {
    const { firstTick, lastTick } = this.setup.run;
    if (playing && this.goal === lastTick) this.goal = firstTick;
    this.goal = clamp((tick ?? this.goal) + (step ?? 0), firstTick, lastTick);
    this.playing = playing ?? (this.playing && step === undefined);
    this.speed = speed ?? this.speed;
    this.dueMs = performance.now();
  }

  /** Without a centre, it shows where something goes on. */
  frame(at: Point | undefined): ReplayFrame {
    const { playback, playing, speed, goal } = this;
    const { zone, divergence } = playback;
    const { run, world, ground } = this.setup;
    const players = playback.players.flatMap(({ account, id }) => {
      const character = zone.entity(id);
      return character ? { account, id, x: character.x, y: character.y, z: character.z } : [];
    });
    const { x, y, width, height } = zone.terrain.bounds;
    const wanted = at ??
      players[0] ??
      (ground.entrances ?? ground.spawns)?.[0] ??
      ground.places?.[0] ?? { x: x + width / 2, y: y + height / 2 };
    const centre = { x: clamp(wanted.x, x, x + width), y: clamp(wanted.y, y, y + height) };
    return {
      ...{ title: world.title ?? "Wayfare", unit: run.unit, firstTick: run.firstTick, lastTick: run.lastTick },
      ...{ tick: zone.tick, tickRate: zone.tickRate, playing, speed, players, centre, radius: FRAME_RADIUS },
      seeking: Math.abs(goal - zone.tick) > (playing ? 1 : 0) ? goal : undefined,
      fault: divergence ? { tick: divergence.tick, text: `It differs in ${divergence.parts.join("; ")}.` } : this.crash,
      kinds: zone.host.debug.kinds,
      bodies: bodiesRound(zone, centre),
      chunks: this.chunksRound(centre),
    };
  }

  close(): void {
    this.closed = true;
  }

  private async run(): Promise<void> {
    while (!this.closed) {
      const { tick } = this.playback.zone;
      try {
        if (this.goal < tick) await this.rewind();
        else if (this.goal > tick && !this.crash) await this.playback.step();
        else if (!this.takeNextTick()) await sleep(IDLE_MS);
      } catch (error) {
        this.setup.log.failure("the replay", error);
        this.crash = { tick: tick + 1, text: `It threw: ${failureOf(error).message}` };
        this.goal = this.playback.zone.tick;
      }
    }
  }

  /** Returns whether one is due. */
  private takeNextTick(): boolean {
    const nowMs = performance.now();
    this.goal = this.playback.zone.tick;
    if (this.playback.finished || this.crash) this.playing = false;
    if (!this.playing || nowMs < this.dueMs) return false;
    this.dueMs = Math.max(this.dueMs, nowMs - MAX_ARREARS_MS) + 1000 / this.playback.zone.tickRate / this.speed;
    this.goal++;
    return true;
  }

  private async rewind(): Promise<void> {
    const spent = this.playback;
    this.playback = this.watched(await Playback.begin(this.setup));
    this.crash = undefined;
    spent.zone.close();
    for (const [key, version] of this.versions) this.versions.set(key, version + 1);
  }

  private watched(playback: Playback): Playback {
    const { store } = playback.zone.terrain;
    store.watch((x, y) => {
      const key = chunkKey(chunkOf(store.metreOf(x)), chunkOf(store.metreOf(y)));
      this.versions.set(key, (this.versions.get(key) ?? 0) + 1);
    });
    return playback;
  }

  /** Nearest first. */
  private chunksRound(centre: Point): ReplayFrame["chunks"] {
    const { bounds } = this.playback.zone.terrain;
    const gapTo = ({ x, y }: Point): number =>
      length((x + 0.5) * CHUNK_SIZE - centre.x, (y + 0.5) * CHUNK_SIZE - centre.y);
    const chunks: ReplayFrame["chunks"] = [];
    for (let y = chunkOf(centre.y - FRAME_RADIUS); y <= chunkOf(centre.y + FRAME_RADIUS); y++) {
      for (let x = chunkOf(centre.x - FRAME_RADIUS); x <= chunkOf(centre.x + FRAME_RADIUS); x++) {
        const box = { x: x * CHUNK_SIZE, y: y * CHUNK_SIZE, width: CHUNK_SIZE, height: CHUNK_SIZE };
        if (boxesOverlap(box, bounds) && gapTo({ x, y }) < FRAME_RADIUS + CHUNK_SIZE / 2)
          chunks.push({ x, y, version: this.versions.get(chunkKey(x, y)) ?? 0 });
      }
    }
    return chunks.sort((a, b) => gapTo(a) - gapTo(b));
  }
}
