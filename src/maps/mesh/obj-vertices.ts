import type { MeshPiece } from "./mesh.ts";
import type { ObjMaterial } from "./mtl.ts";

function linearOf(srgb: number): number {
  return srgb <= 0.04045 ? srgb / 12.92 : ((srgb + 0.055) / 1.055) ** 2.4;
}

/** The vertices of an OBJ, in the file's axes. */
export class ObjVertices {
  readonly positions: number[] = [];
  /** By vertex, as written. It ends at the last that has a colour, and is NaN for those before it that have none. */
  private readonly colours: number[] = [];
  /** What stands for full colour: 1, or 255 in the files of some scanners. */
  private full = 1;
  /** Scratch space: by vertex, one more than its number in the piece that is being made. */
  private numbers = new Int32Array(0);

  get count(): number {
    return this.positions.length / 3;
  }

  /** Takes the numbers of a statement: a position, and perhaps a colour. */
  add(values: readonly number[]): void {
    const { positions, colours } = this;
    const [x, y, z, red, green, blue] = values;
    if (red >= 0 && green >= 0 && blue >= 0) {
      while (colours.length < positions.length) colours.push(NaN);
      colours.push(red, green, blue);
      if (Math.max(red, green, blue) >= 2) this.full = 255;
    }
    positions.push(x, y, z);
  }

  /** Takes the vertices that the corners use. With `uvs`, two for each corner, no corners share one. */
  pieceOf(corners: readonly number[], material: ObjMaterial, uvs: readonly number[]): MeshPiece {
    if (this.numbers.length < this.count) this.numbers = new Int32Array(this.count);
    const { numbers, colours, full } = this;
    const used: number[] = [];
    const indices = Uint32Array.from(corners, (vertex) => {
      if (uvs.length > 0 || numbers[vertex] === 0) numbers[vertex] = used.push(vertex);
      return numbers[vertex] - 1;
    });
    const positions = new Float64Array(3 * used.length);
    for (const [i, vertex] of used.entries()) {
      positions[3 * i] = this.positions[3 * vertex];
      positions[3 * i + 1] = this.positions[3 * vertex + 2];
      positions[3 * i + 2] = this.positions[3 * vertex + 1];
      numbers[vertex] = 0;
    }
    const piece: MeshPiece = { positions, indices, material };
    if (uvs.length > 0) piece.uvs = kept(Float32Array.from(uvs));
    if (used.some((vertex) => colours[3 * vertex] >= 0))
      piece.colours = kept(
        Float32Array.from(positions, (_, i) => {
          const written = colours[3 * used[Math.floor(i / 3)] + (i % 3)];
          return written >= 0 ? linearOf(Math.min(1, written / full)) : 1;
        }),
      );
    return piece;
  }
}

/** A function that was made in `pieceOf` would keep all of the file's vertices in memory. */
function kept(values: Float32Array): () => Float32Array {
  return () => values;
}
