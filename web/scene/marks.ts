import {
  BoxGeometry,
  type BufferGeometry,
  CircleGeometry,
  ConeGeometry,
  Group,
  RingGeometry,
  type Vector3,
} from "three";
import type { Point } from "wayfare";
import type { HeightField } from "../ground/height-field.ts";
import { Batch } from "./batch.ts";
import { overlayMaterial } from "./materials.ts";

const GOLD = 0xffc94a;
const SKY = 0x8fe0ff;
const WHITE = 0xffffff;
/** Metres of a route that are drawn. */
const ROUTE_AHEAD = 600;

const flat = (geometry: BufferGeometry): BufferGeometry => geometry.rotateX(-Math.PI / 2);

/** Whose mark it is: the creature that the player drives, or another of theirs. */
export type Whose = "driven" | "owned";

/** All that is drawn over the world: the player's creatures, their routes, the guide's target and the cursor. */
export class Marks {
  readonly group = new Group();
  private readonly batches: Batch[] = [];
  private readonly own = { driven: this.setOf(GOLD), owned: this.setOf(SKY) };
  private readonly outlines = this.batchOf(flat(new CircleGeometry(0.26, 10)), 0x1c2733, 0.45, 1);
  private readonly beacons = this.batchOf(flat(new RingGeometry(0.9, 1, 40)), WHITE, 0.9);
  private readonly auras = this.batchOf(flat(new CircleGeometry(1, 48)), SKY, 0.3, 1);
  private readonly cursors = this.batchOf(new BoxGeometry(1, 0.1, 1), WHITE, 0.55);
  private readonly ghosts = this.batchOf(flat(new RingGeometry(0.2, 0.34, 8)), 0xff4fd8, 0.95);
  private readonly heightField: HeightField;
  private seconds = 0;
  /** Marks grow as the camera draws back. */
  private scale = 1;

  constructor(heightField: HeightField) {
    this.heightField = heightField;
  }

  begin(focus: Vector3, cameraDistance: number, seconds: number): void {
    this.group.position.set(focus.x, 0, focus.z);
    this.scale = Math.max(1, cameraDistance / 55);
    this.seconds = seconds;
  }

  creature(whose: Whose, at: Point): void {
    const { rings, pins } = this.own[whose];
    this.put(rings, at, this.scale);
    this.put(pins, at, this.scale, 2.3 + this.scale * (0.4 + 0.15 * Math.sin(3 * this.seconds)));
  }

  /** Dots are counted back from the far end, so that they lie still as the traveller eats them up. */
  route(whose: Whose, from: Point, ahead: readonly Point[]): void {
    const goal = ahead.at(-1);
    if (!goal) return;
    const spacing = 2 ** Math.round(Math.log2(this.scale));
    const points = [from, ...ahead];
    const lengths = ahead.map(({ x, y }, leg) => Math.hypot(x - points[leg].x, y - points[leg].y));
    let along = (lengths.reduce((sum, length) => sum + length) % spacing) + spacing;
    let passed = 0;
    lengths.forEach((length, leg) => {
      const [start, end] = [points[leg], points[leg + 1]];
      for (; along < Math.min(passed + length, ROUTE_AHEAD); along += spacing) {
        const share = (along - passed) / length;
        const at = { x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share };
        this.put(this.outlines, at, this.scale);
        this.put(this.own[whose].dots, at, this.scale);
      }
      passed += length;
    });
    this.put(this.own[whose].rings, goal, this.scale * (0.8 + 0.1 * Math.sin(5 * this.seconds)));
  }

  beacon(at: Point): void {
    for (const wave of [0, 0.5]) this.put(this.beacons, at, this.scale * (1 + 2.5 * ((this.seconds / 2 + wave) % 1)));
  }

  /** Takes a creature's field, which need not be a number. */
  aura(at: Point, radius: unknown): void {
    if (typeof radius !== "number" || radius <= 0) return;
    this.put(this.auras, at, radius);
    this.put(this.auras, at, radius * (this.seconds % 1));
  }

  cursor({ x, y }: Point): void {
    this.put(this.cursors, { x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 }, 1);
  }

  /** Where the bare predictor has a creature, before corrections are blended in. */
  ghost(at: Point): void {
    this.put(this.ghosts, at, this.scale);
  }

  end(): void {
    for (const batch of this.batches) batch.flush();
  }

  private put(batch: Batch, { x, y, z = this.heightField.topAt(x, y) }: Point, scale: number, lift = 0.05): void {
    if (z === undefined) return;
    batch.add(
      x - this.group.position.x,
      this.heightField.footingAt(x, y, z) + lift,
      y - this.group.position.z,
      0,
      scale,
    );
  }

  private setOf(colour: number): Record<"rings" | "pins" | "dots", Batch> {
    return {
      rings: this.batchOf(flat(new RingGeometry(0.72, 0.9, 28)), colour, 0.9),
      pins: this.batchOf(new ConeGeometry(0.34, 0.6, 4).rotateX(Math.PI), colour),
      dots: this.batchOf(flat(new CircleGeometry(0.18, 10)), colour),
    };
  }

  private batchOf(geometry: BufferGeometry, colour: number, opacity = 1, renderOrder = 2): Batch {
    const layer = Object.assign(new Group(), { renderOrder });
    const batch = new Batch(layer, geometry, overlayMaterial(colour, opacity));
    this.group.add(layer);
    this.batches.push(batch);
    return batch;
  }
}
