import { Frustum, MathUtils, Matrix4, PerspectiveCamera, Raycaster, Vector2, Vector3 } from "three";
import type { Point, Position } from "wayfare";
import { type HeightField, surfaceOver } from "../ground/height-field.ts";
import { Cutaway } from "./cutaway.ts";
import { uniforms } from "./materials.ts";

/** Metres from the focus. */
const NEAREST = 10;
const FARTHEST = 260;
const PICK_STEP = 0.2;

/** A camera that circles a point on the ground, and converts between the screen and the world. */
export class CameraRig {
  readonly camera = new PerspectiveCamera(36, 1, 2, 900);
  readonly focus = new Vector3();
  readonly frustum = new Frustum();
  readonly cutaway: Cutaway;
  /** Radians about the vertical. At 0, north is up. */
  bearing = 0;
  /** Panning lets go of what the camera follows. */
  following = true;
  private distance = 48;
  private wantedDistance = this.distance;
  private readonly heightField: HeightField;
  private readonly screen: HTMLElement;

  constructor(heightField: HeightField, screen: HTMLElement) {
    this.heightField = heightField;
    this.screen = screen;
    this.cutaway = new Cutaway(heightField);
  }

  zoomBy(factor: number): void {
    this.zoomTo(this.wantedDistance * factor);
  }

  zoomTo(distance: number): void {
    this.wantedDistance = MathUtils.clamp(distance, NEAREST, FARTHEST);
  }

  /** Drags the ground by so many pixels. */
  pan(right: number, down: number): void {
    const metres = (2 * this.distance * Math.tan(MathUtils.degToRad(this.camera.fov / 2))) / this.screen.clientHeight;
    const { x, y } = this.toGround(right * metres, (down * metres) / Math.sin(this.pitch));
    this.focus.x -= x;
    this.focus.z -= y;
    this.following = false;
  }

  /** A direction on the screen as a direction on the ground. */
  toGround(right: number, down: number): Point {
    const [sin, cos] = [Math.sin(this.bearing), Math.cos(this.bearing)];
    return { x: right * cos + down * sin, y: down * cos - right * sin };
  }

  update(subject: Point | undefined, elapsedSeconds: number): void {
    const { focus, camera } = this;
    const ease = 1 - Math.exp(-6 * elapsedSeconds);
    if (this.following && subject) {
      const goal = new Vector3(
        subject.x,
        subject.z ?? this.heightField.topAt(subject.x, subject.y) ?? focus.y,
        subject.y,
      );
      focus.lerp(goal, focus.distanceTo(goal) > FARTHEST ? 1 : ease);
    } else {
      focus.y += ((this.heightField.topAt(focus.x, focus.z) ?? focus.y) - focus.y) * ease;
    }
    this.distance += (this.wantedDistance - this.distance) * ease;
    camera.position.setFromSphericalCoords(this.distance, Math.PI / 2 - this.pitch, this.bearing).add(focus);
    camera.position.y = Math.max(
      camera.position.y,
      (this.heightField.topAt(camera.position.x, camera.position.z) ?? -Infinity) + 4,
    );
    this.cutaway.update(subject, camera.position, ease);
    uniforms.cut.value.copy(this.cutaway.disc);
    camera.lookAt(focus);
    camera.updateMatrixWorld();
    this.frustum.setFromProjectionMatrix(
      new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    );
  }

  /** The floor that is seen at a pixel, if any is loaded there. */
  pick(left: number, top: number, underStructures = false): Position | undefined {
    const caster = new Raycaster();
    const { clientWidth, clientHeight } = this.screen;
    caster.setFromCamera(new Vector2((2 * left) / clientWidth - 1, 1 - (2 * top) / clientHeight), this.camera);
    const point = new Vector3();
    const { cutaway } = this;
    const ceiling = cutaway.opens(caster.ray) ? cutaway.disc.y : Infinity;
    for (let along = 0; along < this.camera.far; along += PICK_STEP) {
      caster.ray.at(along, point);
      const column = this.heightField.columnUnder(point.x, point.z);
      if (!column || (point.y > ceiling && !(column.isLand && point.y <= column.height))) continue;
      const height = underStructures && column.structure ? column.height : surfaceOver(column, point.y);
      if (height === undefined || point.y > height) continue;
      // The face of the cut stands for the floor beside it, and not for the roof that is no longer seen.
      if (height > ceiling && !column.isLand) return { x: point.x, y: point.z, z: cutaway.floor };
      // Between two steps the ray met either level ground, which gives the exact spot, or the face of a cliff.
      const overshoot = (point.y - height) / caster.ray.direction.y;
      if (overshoot > 0 && overshoot < PICK_STEP) caster.ray.at(along - overshoot, point);
      return { x: point.x, y: point.z, z: height };
    }
    return undefined;
  }

  /** Where a point shows, in pixels. One behind the camera comes out far off the screen, on its own side. */
  toScreen({ x, y, z = this.focus.y }: Point): { left: number; top: number } {
    const point = new Vector3(x, z, y).applyMatrix4(this.camera.matrixWorldInverse);
    point.z = Math.min(point.z, -this.camera.near);
    point.applyMatrix4(this.camera.projectionMatrix);
    return { left: ((point.x + 1) / 2) * this.screen.clientWidth, top: ((1 - point.y) / 2) * this.screen.clientHeight };
  }

  /** Low when close, to show faces, and steep when far, to show the map. */
  private get pitch(): number {
    return MathUtils.lerp(
      0.6,
      0.86,
      MathUtils.smoothstep(Math.log(this.distance), Math.log(NEAREST), Math.log(FARTHEST)),
    );
  }
}
