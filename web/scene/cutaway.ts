// Roofs and upper storeys are cut away where they would hide the player, in the picture and for clicks alike.
import type { Ray, Vector3 } from "three";
import { Vector4 } from "three";
import type { Point } from "wayfare";
import type { HeightField } from "../ground/height-field.ts";

/** Metres above the player's feet: over their head and the lowest steps, and under the lowest roof that they fit beneath. */
const CUT_HEIGHT = 1.7;
/** Metres. */
const WIDEST = 14;
const SIGHT_STEP = 0.4;
const SIGHT_REACH = 60;

export class Cutaway {
  /**
   * A level disc in the scene: its middle, and its radius as `w`. Whatever lies between it and the camera is not
   * drawn. At a radius of 0 nothing is cut.
   */
  readonly disc = new Vector4(0, 0, 0, 0);
  private readonly heightField: HeightField;

  constructor(heightField: HeightField) {
    this.heightField = heightField;
  }

  /** The height of the floor round which it cuts. */
  get floor(): number {
    return this.disc.y - CUT_HEIGHT;
  }

  /** `ease` is the share of the way to its new size that the opening goes. */
  update(subject: Point | undefined, camera: Vector3, ease: number): void {
    const { disc } = this;
    if (subject?.z !== undefined) disc.set(subject.x, subject.z + CUT_HEIGHT, subject.y, disc.w);
    const wanted = subject?.z !== undefined && this.isHidden(camera) ? WIDEST : 0;
    disc.w = Math.abs(wanted - disc.w) < 0.5 ? wanted : disc.w + (wanted - disc.w) * ease;
  }

  /** Whether what a ray from the camera meets above the disc is cut away. */
  opens({ origin, direction }: Ray): boolean {
    const { disc } = this;
    const along = (disc.y - origin.y) / direction.y;
    const [across, down] = [origin.x + along * direction.x - disc.x, origin.z + along * direction.z - disc.z];
    return along > 0 && Math.hypot(across, down) < disc.w;
  }

  /** Under a roof, or behind a building. A hill or a tree does not count. */
  private isHidden(camera: Vector3): boolean {
    const { disc, heightField } = this;
    const own = heightField.columnUnder(disc.x, disc.z);
    const isRoofed = own?.floors?.some(
      ({ height, headroom }) => height > disc.y || (height > this.floor - 1 && headroom < SIGHT_REACH),
    );
    if (isRoofed) return true;
    const [dx, dy, dz] = [camera.x - disc.x, camera.y - disc.y, camera.z - disc.z];
    const length = Math.hypot(dx, dy, dz);
    for (let along = 0; along < Math.min(length, SIGHT_REACH); along += SIGHT_STEP) {
      const share = along / length;
      const column = heightField.columnUnder(disc.x + dx * share, disc.z + dz * share);
      const isBuilt = column && (column.pictured || (column.floors?.length ?? 0) > 1);
      if (isBuilt && column.top > disc.y + dy * share) return true;
    }
    return false;
  }
}
