import { BufferAttribute, type BufferGeometry, Color, Group, PlaneGeometry, Sphere } from "three";
import type { DrawnEntity } from "wayfare/client";
import type { HeightField } from "../ground/height-field.ts";
import { MeshBuilder } from "../ground/mesh-builder.ts";
import { Batch } from "../scene/batch.ts";
import type { CameraRig } from "../scene/camera-rig.ts";
import { creatureMaterial, spotMaterial } from "../scene/materials.ts";
import { scatter } from "../scene/scatter.ts";
import { type Model, modelOf, mounted, type Part, shipModel } from "./models.ts";

export type Creature = Pick<DrawnEntity, "id" | "kind" | "x" | "y" | "z" | "yaw" | "speed" | "gait" | "fields"> &
  Partial<Pick<DrawnEntity, "hull" | "aboard" | "airborne">>;

interface KindBatches {
  model: Model;
  near: Batch;
  far: Batch;
}

/** Metres a second at which a stride is at its longest. */
const FULL_STRIDE = 1.5;

function geometryOf(parts: Part[]): BufferGeometry {
  const builder = new MeshBuilder();
  const joints: number[] = [];
  for (const { shape, at, size, colour, swing = 0, spins } of parts) {
    const [[x, y, z], [width, height, depth]] = [at, size];
    builder.stamp(shape, { x, y, z, width, height, depth, colour: new Color(colour) });
    joints.push(...shape.flatMap(() => [x, y + (spins ? height / 2 : height), swing, spins ? 1 : 0]));
  }
  return builder.build().setAttribute("joint", new BufferAttribute(new Float32Array(joints), 4));
}

/** Draws every creature on the screen in two calls a kind: whole near the camera, and as a few blocks beyond. */
export class CreatureRenderer {
  readonly group = new Group();
  private readonly byKind = new Map<string, KindBatches>();
  private readonly material = creatureMaterial();
  private readonly spots = new Batch(this.group, new PlaneGeometry(2, 2).rotateX(-Math.PI / 2), spotMaterial());
  private readonly heightField: HeightField;
  /** Metres from the camera. */
  private readonly detailWithin: number;

  /** Has the ids of the ships that something else draws. */
  private readonly decks: Pick<Set<number>, "has">;

  constructor(heightField: HeightField, fine: boolean, decks: Pick<Set<number>, "has"> = new Set()) {
    this.decks = decks;
    this.heightField = heightField;
    this.detailWithin = fine ? 130 : 45;
  }

  update(
    { entities, kinds }: { entities: ReadonlyMap<number, Creature>; kinds: ReadonlyMap<string, { radius: number }> },
    { camera, focus, frustum }: CameraRig,
    seconds: number,
  ): void {
    const bounds = new Sphere(undefined, 3);
    // Copies are placed from the focus, since 32-bit floats would make them shake far from the origin.
    this.group.position.set(focus.x, 0, focus.z);
    for (const { id, kind, x, y, z, yaw, speed, gait, fields, hull, aboard, airborne } of entities.values()) {
      bounds.center.set(x, z, y);
      bounds.radius = 3 + (hull ? (hull.length + hull.beam) / 2 : 0);
      if (!frustum.intersectsSphere(bounds) || (hull && this.decks.has(id))) continue;
      const { model, near, far } = this.batchesOf(kind, fields.riding, hull);
      const away = bounds.center.distanceTo(camera.position);
      const batch = away < this.detailWithin ? near : far;
      const feet = hull || airborne || aboard !== undefined ? z : this.heightField.footingAt(x, y, z);
      const quirk = scatter(id);
      // Distant creatures are drawn larger than life, so that they can still be told apart.
      const bulk = Math.max(1, (kinds.get(kind)?.radius ?? 0) / model.girth);
      const scale = hull ? 1 : bulk * (0.94 + 0.16 * quirk) * (1 + Math.max(0, away - 60) / 220);
      batch.add(x - focus.x, feet, y - focus.z, yaw, scale);
      batch.animate(
        (seconds * (0.9 + 0.2 * quirk) + 9 * quirk) * model.pace,
        gait === "dead" ? -1 : Math.min(speed / FULL_STRIDE, 1),
        model.bounce,
      );
      this.spots.add(x - focus.x, feet + 0.07, y - focus.z, 0, model.girth * scale);
    }
    this.spots.flush();
    for (const { near, far } of this.byKind.values()) {
      near.flush();
      far.flush();
    }
  }

  private batchesOf(kind: string, riding: unknown, hull: Creature["hull"]): KindBatches {
    const mount = typeof riding === "string" ? riding : "";
    const name = hull ? `${hull.length} ${hull.beam} ${hull.height}` : mount ? `${kind} on ${mount}` : kind;
    let batches = this.byKind.get(name);
    if (!batches) {
      const model = hull ? shipModel(hull) : mount ? mounted(modelOf(kind), modelOf(mount)) : modelOf(kind);
      const batchOf = (parts: Part[]): Batch => new Batch(this.group, geometryOf(parts), this.material, true);
      batches = { model, near: batchOf(model.parts), far: batchOf(model.parts.filter(({ main }) => main)) };
      this.byKind.set(name, batches);
    }
    return batches;
  }
}
