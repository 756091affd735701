import {
  type BufferGeometry,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedMesh,
  type Material,
  type Object3D,
} from "three";

/** Many copies of one shape in one draw call, listed afresh each frame. It grows as needed. */
export class Batch {
  private mesh: InstancedMesh;
  private gaits = new Float32Array(0);
  private count = 0;
  private readonly parent: Object3D;

  constructor(parent: Object3D, geometry: BufferGeometry, material: Material, castShadow = false) {
    this.parent = parent;
    this.mesh = Object.assign(new InstancedMesh(geometry, material, 0), { castShadow });
    this.grow();
  }

  /** Takes the scene's axes, from the parent's origin, and Wayfare's yaw. */
  add(x: number, y: number, z: number, yaw: number, scale: number): void {
    if (this.count === this.mesh.instanceMatrix.count) this.grow();
    const matrix = this.mesh.instanceMatrix.array;
    const start = 16 * this.count++;
    const cos = Math.cos(yaw) * scale;
    const sin = Math.sin(yaw) * scale;
    matrix[start] = cos;
    matrix[start + 2] = sin;
    matrix[start + 5] = scale;
    matrix[start + 8] = -sin;
    matrix[start + 10] = cos;
    matrix[start + 12] = x;
    matrix[start + 13] = y;
    matrix[start + 14] = z;
  }

  /** Sets the gait of the copy that was added last; see `creatureMaterial`. */
  animate(phase: number, vigour: number, bounce: number): void {
    const start = 3 * (this.count - 1);
    this.gaits[start] = phase;
    this.gaits[start + 1] = vigour;
    this.gaits[start + 2] = bounce;
  }

  /** Shows what was added since the last call. */
  flush(): void {
    const { mesh, count } = this;
    mesh.count = count;
    mesh.visible = count > 0;
    mesh.instanceMatrix.needsUpdate = true;
    mesh.geometry.getAttribute("gait").needsUpdate = true;
    this.count = 0;
  }

  private grow(): void {
    const old = this.mesh;
    const capacity = Math.max(64, 2 * old.instanceMatrix.count);
    const gaits = new Float32Array(3 * capacity);
    gaits.set(this.gaits);
    this.gaits = gaits;
    // The renderer remembers how many copies a geometry has room for until it is disposed of.
    old.geometry.dispose();
    old.geometry.setAttribute("gait", new InstancedBufferAttribute(gaits, 3).setUsage(DynamicDrawUsage));
    this.mesh = new InstancedMesh(old.geometry, old.material, capacity);
    Object.assign(this.mesh, { frustumCulled: false, castShadow: old.castShadow, visible: false });
    this.mesh.instanceMatrix.setUsage(DynamicDrawUsage).array.set(old.instanceMatrix.array);
    old.removeFromParent().dispose();
    this.parent.add(this.mesh);
  }
}
