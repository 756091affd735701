import { Color, Group, Mesh } from "three";
import type { Point } from "wayfare";
import { landMaterial } from "../scene/materials.ts";
import type { HeightField } from "./height-field.ts";
import { MeshBuilder } from "./mesh-builder.ts";
import { BLOCK } from "./shapes.ts";

const FRAME = new Color(0x70492c);
const THRESHOLD = new Color(0xffd978);

function frameGeometry(): Mesh["geometry"] {
  const mesh = new MeshBuilder();
  for (const x of [-0.58, 0.58]) mesh.stamp(BLOCK, { x, y: 0, z: 0, width: 0.18, height: 2, colour: FRAME });
  mesh.stamp(BLOCK, { x: 0, y: 2, z: 0, width: 1.5, depth: 0.26, height: 0.18, colour: FRAME });
  mesh.stamp(BLOCK, { x: 0, y: 0, z: 0, width: 1, height: 0.05, colour: THRESHOLD });
  return mesh.build();
}

/** A frame and a bright threshold at each door and portal nearby. */
export class Doorways {
  readonly group = new Group();
  private readonly geometry = frameGeometry();
  private readonly material = landMaterial();
  private readonly heightField: HeightField;

  constructor(heightField: HeightField) {
    this.heightField = heightField;
  }

  show(doors: Point[]): void {
    this.group.clear();
    for (const { x, y, z } of doors) {
      const frame = Object.assign(new Mesh(this.geometry, this.material), { castShadow: true, userData: { z } });
      frame.position.set(x, 0, y);
      this.group.add(frame);
    }
  }

  /** The ground under a door may arrive after it. */
  update(): void {
    for (const frame of this.group.children) {
      const { x, z: y } = frame.position;
      const column = this.heightField.columnAt(Math.floor(x), Math.floor(y));
      const isShut = (dx: number, dy: number): number =>
        Number(this.heightField.columnAt(Math.floor(x) + dx, Math.floor(y) + dy)?.blocked ?? true);
      frame.visible = column !== undefined;
      frame.position.y = this.heightField.footingAt(x, y, frame.userData.z ?? column?.height ?? 0);
      // It stands in line with the wall that it is in.
      frame.rotation.y = isShut(0, -1) + isShut(0, 1) > 1 && isShut(-1, 0) + isShut(1, 0) < 2 ? Math.PI / 2 : 0;
    }
  }
}
