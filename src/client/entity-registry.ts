import { length, type Point } from "../base/point.ts";
import { decode } from "../protocol/bits/bit-reader.ts";
import { Pose } from "../protocol/motion.ts";
import { readFields } from "../protocol/values/fields.ts";
import type { View } from "../protocol/view.ts";
import type { DrawnEntity } from "./client-types.ts";
import type { Emitter } from "./emitter.ts";
import type { Lead } from "./frame-reader.ts";
import { Moment, SmoothedEntity } from "./smoothed-entity.ts";

/** An entity enters at the view's radius, and leaves this share of it further out, or at least these metres. */
const HYSTERESIS_SHARE = 0.05;
const LEAST_HYSTERESIS = 2;

/** The entities that the client knows of, and which of them it shows. */
export class EntityRegistry {
  readonly shown = new Map<number, DrawnEntity>();
  readonly owned = new Map<number, DrawnEntity>();
  /** Where the view was centred at the last frame. */
  centre: Point | undefined;
  readonly #figures = new Map<number, SmoothedEntity>();
  readonly #events: Emitter;
  readonly #still: Moment;
  readonly #pose = new Pose();

  constructor(events: Emitter, { options }: Moment) {
    this.#events = events;
    this.#still = new Moment(options);
  }

  figureOf(id: number | undefined): SmoothedEntity | undefined {
    return id === undefined ? undefined : this.#figures.get(id);
  }

  /** After each frame: gives each entity its finest lead, and takes in the fields that came. */
  follow(leads: readonly Lead[]): void {
    const present = new Set<number>();
    for (const lead of leads) {
      if (this.#figures.get(lead.id)?.lead.kind !== lead.kind) {
        this.#dismiss(lead.id);
        this.#figures.set(lead.id, new SmoothedEntity(lead));
      }
      const figure = this.#figures.get(lead.id) as SmoothedEntity;
      figure.isWide = lead.channel.endsWith("wide") || (figure.isWide && present.has(lead.id));
      present.add(lead.id);
      figure.lead = lead;
      figure.snaps ||= lead.snapped;
      for (const [name, value] of lead.news ?? []) this.#setField(figure, name, value);
      lead.snapped = false;
      lead.news = undefined;
    }
    for (const id of this.#figures.keys()) if (!present.has(id)) this.#dismiss(id);
  }

  setOwned(id: number, owned: boolean): void {
    const figure = this.#figures.get(id);
    if (figure && owned) this.owned.set(id, figure.entity);
    else this.owned.delete(id);
    if (figure) figure.entity.journey = undefined;
  }

  takeSecrets(id: number, body: Uint8Array): void {
    const figure = this.#figures.get(id);
    if (!figure) return;
    const { secrets } = figure.lead.kind.description;
    decode(body, (input) => readFields(input, secrets, (name, value) => this.#setField(figure, name, value)));
  }

  /** Lets entities enter and leave. Cells reach beyond the radius, and what lies there is known but not shown. */
  review(view: View | undefined, controls: number | undefined, tick: number): void {
    const followed = this.figureOf(controls)?.lead.motion.sample(tick, new Pose());
    const centre = view?.at ?? followed ?? view;
    const radius = view?.radius ?? 0;
    const outer = radius + Math.max(LEAST_HYSTERESIS, HYSTERESIS_SHARE * radius);
    this.centre = centre;
    for (const [id, figure] of this.#figures) {
      const { x, y } = figure.lead.motion.sample(tick, this.#pose);
      const shown = this.shown.has(id);
      const anywhere = figure.isWide || this.owned.has(id);
      const inView = centre !== undefined && length(x - centre.x, y - centre.y) <= (shown ? outer : radius);
      if (shown && !(anywhere || inView)) this.#hide(id);
      if (shown || !(anywhere || inView)) continue;
      figure.snaps = true;
      this.drawFigure(figure, this.#still, tick);
      this.shown.set(id, figure.entity);
      this.#events.post("enter", figure.entity);
    }
  }

  /** `except` is drawn by someone else. */
  draw(moment: Moment, tick: number, jumped: boolean, except: SmoothedEntity | undefined): void {
    for (const [id, figure] of this.#figures) {
      if (jumped) figure.unsettle();
      if (figure !== except && this.shown.has(id)) this.drawFigure(figure, moment, tick);
    }
  }

  drawFigure(figure: SmoothedEntity, moment: Moment, tick: number): void {
    const { motion } = figure.lead;
    const pose = motion.sample(tick, this.#pose);
    figure.draw(moment, pose, motion.yawAt(pose), motion.layer, motion);
  }

  clear(): void {
    this.follow([]);
    this.centre = undefined;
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
    this.#figures.delete(id);
  }
}
