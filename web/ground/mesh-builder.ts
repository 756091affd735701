import { BufferAttribute, BufferGeometry, type Color, Vector3 } from "three";

export interface Vertex {
  x: number;
  /** Up. */
  y: number;
  z: number;
  colour: Color;
}

/** Where and how large a ready-made shape stands. `turn` is in radians about the vertical. */
export interface Placement extends Vertex {
  width: number;
  height: number;
  depth?: number;
  turn?: number;
}

/** The triangles of a geometry, for `MeshBuilder.stamp`. */
export function shapeOf(geometry: BufferGeometry): Vector3[] {
  const positions = (geometry.index ? geometry.toNonIndexed() : geometry).getAttribute("position");
  return Array.from({ length: positions.count }, (_, index) => new Vector3().fromBufferAttribute(positions, index));
}

/** Gathers flat-shaded triangles with coloured corners into one geometry. */
export class MeshBuilder {
  private readonly positions: number[] = [];
  private readonly colours: number[] = [];

  get vertexCount(): number {
    return this.positions.length / 3;
  }

  /** Faces show from the side on which their corners run anticlockwise. */
  triangle(a: Vertex, b: Vertex, c: Vertex): void {
    this.add(a);
    this.add(b);
    this.add(c);
  }

  /** Folds along the diagonal from `a` to `c`. */
  quad(a: Vertex, b: Vertex, c: Vertex, d: Vertex): void {
    this.triangle(a, b, c);
    this.triangle(a, c, d);
  }

  /** An upright face that hangs from the edge `from`–`to` of a face that points up. */
  skirt(from: Vertex, to: Vertex, bottom: number, colour: Color, footColour = colour): void {
    const foot = { y: bottom, colour: footColour };
    this.quad({ ...from, colour }, { ...from, ...foot }, { ...to, ...foot }, { ...to, colour });
  }

  stamp(shape: readonly Vector3[], { x, y, z, width, height, depth = width, turn = 0, colour }: Placement): void {
    const sin = Math.sin(turn);
    const cos = Math.cos(turn);
    for (const point of shape) {
      const across = point.x * width;
      const along = point.z * depth;
      this.positions.push(x + across * cos - along * sin, y + point.y * height, z + across * sin + along * cos);
      this.colours.push(colour.r, colour.g, colour.b);
    }
  }

  build(): BufferGeometry {
    const geometry = new BufferGeometry();
    geometry.setAttribute("position", new BufferAttribute(new Float32Array(this.positions), 3));
    geometry.setAttribute("color", new BufferAttribute(new Float32Array(this.colours), 3));
    geometry.computeVertexNormals();
    return geometry;
  }

  private add({ x, y, z, colour }: Vertex): void {
    this.positions.push(x, y, z);
    this.colours.push(colour.r, colour.g, colour.b);
  }
}
