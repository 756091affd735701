import type { BitWriter } from "../../protocol/bits/bit-writer.ts";
import { FRAME_NUMBER_BITS, FRAME_NUMBERS } from "../../protocol/frame.ts";
import { writeValue } from "../../protocol/values/value-codec.ts";
import { tileOf, VIEW, type ViewArea } from "../../protocol/view.ts";
import type { Cadence, OwnPart } from "../bulletin.ts";
import { Horizon, LEAST_HORIZON, sightOf } from "../interest/horizon.ts";
import { TileRange } from "../interest/tile-range.ts";
import type { FrameComposer } from "./frame-composer.ts";
import type { SceneGroup } from "./scene-group.ts";
import { Sight } from "./sight.ts";

/** What a viewer reads of the scene that holds it. */
interface ViewedScene {
  readonly tick: number;
  readonly viewShare: number;
  readonly cadence: Cadence;
  readonly composer: FrameComposer;
  tileAt(x: number, y: number): SceneGroup;
}

/** A relay's end of one client. */
export class Viewer {
  /** Whether it is being sent frames. */
  running = false;
  /** Sorts viewers by where they look, in bands of three tiles from west to east. */
  place = 0;
  private readonly scene: ViewedScene;
  private readonly sight = new Sight();
  private readonly lastSight = new Sight();
  private readonly horizon = new Horizon();
  private view: ViewArea | undefined = undefined;
  private part: OwnPart | undefined = undefined;
  private restless = false;
  private number = -1;
  /** The ticks of the last frame that was sent, and of the last that was asked for. */
  private lastTick = 0;
  private askedAt = -1;

  constructor(scene: ViewedScene) {
    this.scene = scene;
  }

  /** What the bulletin has for this client alone. Without a part, it gets no more frames until a fresh one. */
  take(part: OwnPart | undefined): void {
    const { sight, scene } = this;
    this.part = part;
    this.running = part !== undefined && (this.running || part.fresh !== undefined);
    if (!part || !this.running) return;
    this.restless = part.restless;
    if (part.view) {
      const { area } = part.view;
      const cover = new TileRange(area);
      const rowStarts: SceneGroup[] = [];
      for (let row = 0; row < cover.rows.length; row += 3)
        rowStarts.push(scene.tileAt(cover.rows[row + 1], cover.rows[row]));
      this.view = area;
      sight.cover = cover;
      sight.rowStarts = rowStarts;
      sight.tileX = tileOf(area?.x ?? 0);
      sight.tileY = tileOf(area?.y ?? 0);
      this.place = (((sight.tileY / 3) << 15) + sight.tileX) | 0;
    }
    if (part.eye) {
      sight.x = part.eye.x | 0;
      sight.y = part.eye.y | 0;
    }
    if (part.pins) sight.pins = part.pins.length > 0 ? new Set(part.pins) : undefined;
  }

  /**
   * The frame for the scene's last bulletin, in a writer that the next frame reuses. Undefined while all is still, and
   * when asked again. `backlog` is the bytes that wait for the client.
   */
  nextFrame(backlog: number): BitWriter | undefined {
    if (!this.running || this.askedAt === this.scene.tick) return undefined;
    this.askedAt = this.scene.tick;
    const { part, horizon, scene } = this;
    const { composer, cadence, tick } = scene;
    const { out } = composer;
    this.part = undefined;
    if (part?.fresh) {
      if (this.number < 0) this.number = part.fresh.firstNumber;
      this.lastSight.remember(new Sight());
      horizon.reset(cadence);
      // A slow line loses what is far away before it loses frames.
    } else if (8 * backlog < cadence.burstBits) horizon.earn(cadence);
    this.writeHeader(out, part);
    const headerEnd = out.length;
    this.composeWithinBudget();
    const hasNews = out.length > headerEnd || composer.hasBlocks || part?.view || part?.entries || part?.block;
    this.lastSight.remember(this.sight);
    if (!(hasNews || part?.events || composer.isBusy || this.restless || tick - this.lastTick >= cadence.stillTicks))
      return undefined;
    if (part?.entries) out.append(part.entries);
    out.flag(false);
    out.flag(part?.block !== undefined);
    if (part?.block) out.append(part.block);
    if (part?.events) out.append(part.events);
    out.flag(false);
    out.append(composer.blocks.since(0));
    this.number = (this.number + 1) % FRAME_NUMBERS;
    this.lastTick = tick;
    return out;
  }

  private writeHeader(out: BitWriter, part: OwnPart | undefined): void {
    const { tick, cadence } = this.scene;
    const fresh = part?.fresh;
    out.rewind();
    if (fresh?.welcome) out.append(fresh.welcome);
    out.flag(true);
    out.bits(this.number, FRAME_NUMBER_BITS);
    out.flag(fresh !== undefined);
    if (fresh) {
      out.uint(fresh.ask);
      out.whole(tick);
    } else out.uint((tick - this.lastTick) / cadence.frameTicks - 1);
    if (out.flag(part?.view !== undefined)) writeValue(out, VIEW, this.view);
  }

  private composeWithinBudget(): void {
    const { horizon, sight, lastSight } = this;
    const { composer, cadence } = this.scene;
    const start = composer.out.length;
    const widens = horizon.mayWiden(cadence);
    if (widens) horizon.widen(composer.weigh(this.lookTo(Infinity), lastSight), cadence);
    let bits = composer.compose(this.lookTo(horizon.reach), lastSight);
    if (!widens && !horizon.affords(bits, cadence)) {
      horizon.narrow(composer.weigh(sight, lastSight), cadence);
      composer.out.rewind(start);
      bits = composer.compose(this.lookTo(horizon.reach), lastSight);
    }
    horizon.spend(bits, cadence);
  }

  private lookTo(reach: number): Sight {
    const { viewShare } = this.scene;
    const full = sightOf(this.view?.radius ?? 0);
    this.sight.wide = viewShare < 1 ? Math.min(reach, Math.max(LEAST_HORIZON, viewShare * full)) : reach;
    this.sight.near = Math.min(this.sight.wide, full);
    return this.sight;
  }
}
