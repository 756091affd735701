import { length, type Point } from "../base/point.ts";
import { decode } from "../protocol/bits/bit-reader.ts";
import { Pose } from "../protocol/predictor.ts";
import { readFields } from "../protocol/values/fields.ts";
import type { ViewArea } from "../protocol/view.ts";
import type { DrawnEntity } from "./client-types.ts";
import type { Emitter } from "./emitter.ts";
import type { ClientTrack } from "./frame-reader.ts";
import { DrawStep, SmoothedEntity } from "./smoothed-entity.ts";

/** An entity enters at the view's radius, and leaves this share of it further out, or at least these metres. */
const HYSTERESIS_SHARE = 0.05;
const LEAST_HYSTERESIS = 2;

/** The entities that the client knows of, and which of them it shows. */
export class EntityRegistry {
  readonly shown = new Map<number, DrawnEntity>();
  readonly owned = new Map<number, DrawnEntity>();
  /** Where the view was centred at the last frame. */
  centre: Point | undefined;
  readonly #byId = new Map<number, SmoothedEntity>();
  #ships: SmoothedEntity[] = [];
  readonly #events: Emitter;
  readonly #still: DrawStep;
  readonly #pose = new Pose();

  constructor(events: Emitter, { options }: DrawStep) {
    this.#events = events;
    this.#still = new DrawStep(options);
  }

  smoothedOf(id: number | undefined): SmoothedEntity | undefined {
    return id === undefined ? undefined : this.#byId.get(id);
  }

  all(): Iterable<SmoothedEntity> {
    return this.#byId.values();
  }

  /** After each frame: gives each entity its finest track, and takes in the fields that came. */
  follow(tracks: readonly ClientTrack[]): void {
    const present = new Set<number>();
    for (const track of tracks) {
      if (this.#byId.get(track.id)?.entity.kind !== track.kind.description.name) {
        this.#dismiss(track.id);
        this.#byId.set(track.id, new SmoothedEntity(track));
      }
      const smoothed = this.#byId.get(track.id) as SmoothedEntity;
      smoothed.isWide = track.channel.endsWith("wide") || (smoothed.isWide && present.has(track.id));
      present.add(track.id);
      smoothed.track = track;
      smoothed.snaps ||= track.snapped;
      for (const [name, value] of track.news ?? []) this.#setField(smoothed, name, value);
      track.snapped = false;
      track.news = undefined;
    }
    for (const id of this.#byId.keys()) if (!present.has(id)) this.#dismiss(id);
    this.#ships = [...this.#byId.values()].filter(({ track }) => track.hull);
    for (const smoothed of this.#byId.values()) smoothed.ship = this.smoothedOf(smoothed.track.aboard);
  }

  setOwned(id: number, owned: boolean): void {
    const smoothed = this.#byId.get(id);
    if (smoothed && owned) this.owned.set(id, smoothed.entity);
    else this.owned.delete(id);
    if (smoothed) smoothed.entity.journey = undefined;
  }

  takeSecrets(id: number, body: Uint8Array): void {
    const smoothed = this.#byId.get(id);
    if (!smoothed) return;
    const { secrets } = smoothed.track.kind.description;
    decode(body, (input) => readFields(input, secrets, (name, value) => this.#setField(smoothed, name, value)));
  }

  /** Lets entities enter and leave. Tiles reach beyond the radius, and what lies there is known but not shown. */
  review(view: ViewArea | undefined, controls: number | undefined, tick: number): void {
    // A ship is drawn whether it is shown or not, since its riders may be.
    for (const ship of this.#ships) if (ship.snaps) this.drawOne(ship, this.#still, tick);
    const driven = this.smoothedOf(controls);
    const followed = driven && this.#placeOf(driven, tick);
    const centre = view?.at ?? followed ?? view;
    const radius = view?.radius ?? 0;
    const outer = radius + Math.max(LEAST_HYSTERESIS, HYSTERESIS_SHARE * radius);
    this.centre = centre;
    for (const [id, smoothed] of this.#byId) {
      const { x, y } = this.#placeOf(smoothed, tick);
      const shown = this.shown.has(id);
      const anywhere = smoothed.isWide || this.owned.has(id);
      const inView = centre !== undefined && length(x - centre.x, y - centre.y) <= (shown ? outer : radius);
      if (shown && !(anywhere || inView)) this.#hide(id);
      if (shown || !(anywhere || inView)) continue;
      smoothed.snaps = true;
      this.drawOne(smoothed, this.#still, tick);
      this.shown.set(id, smoothed.entity);
      this.#events.post("enter", smoothed.entity);
    }
  }

  /** `except` is drawn by someone else. */
  draw(step: DrawStep, tick: number, jumped: boolean, except: SmoothedEntity | undefined): void {
    if (jumped) for (const smoothed of this.#byId.values()) if (smoothed !== except) smoothed.unsettle();
    for (const ship of this.#ships) if (ship !== except) this.drawOne(ship, step, tick);
    for (const [id, smoothed] of this.#byId)
      if (smoothed !== except && !smoothed.track.hull && this.shown.has(id)) this.drawOne(smoothed, step, tick);
  }

  drawOne(smoothed: SmoothedEntity, step: DrawStep, tick: number): void {
    const { motion } = smoothed.track;
    smoothed.isDriven = false;
    const pose = motion.sample(tick, this.#pose);
    smoothed.draw(step, pose, motion.yawAt(pose), motion.layer, motion, smoothed.heightOnArc(tick));
  }

  clear(): void {
    this.follow([]);
    this.centre = undefined;
  }

  #placeOf({ track, ship }: SmoothedEntity, tick: number): Point {
    const { x, y } = track.motion.sample(tick, this.#pose);
    return ship ? ship.fromDeck({ x, y }) : { x, y };
  }

  #setField({ entity }: SmoothedEntity, name: string, value: unknown): void {
    const old = entity.fields[name];
    const same = typeof value === "object" ? JSON.stringify(value) === JSON.stringify(old) : value === old;
    if (same && Object.hasOwn(entity.fields, name)) return;
    Object.defineProperty(entity.fields, name, { value, enumerable: true, configurable: true });
    if (this.shown.has(entity.id)) this.#events.post("field", { entity, name, value });
  }

  #hide(id: number): void {
    const entity = this.shown.get(id);
    if (this.shown.delete(id)) this.#events.post("leave", entity);
  }

  #dismiss(id: number): void {
    this.#hide(id);
    this.owned.delete(id);
    this.#byId.delete(id);
  }
}
