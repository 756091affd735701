// A 3D file as Wayfare needs it, whatever its format. Points are in metres: x east, y south and z up.
import { show } from "../../base/errors.ts";
import type { Position } from "../../base/point.ts";
import type { Properties } from "../load-options.ts";

/** How a piece looks, and what its material says of the ground. */
export interface MeshMaterial {
  name: string;
  properties: Properties;
  /** Linear red, green, blue and alpha, from 0 to 1. */
  colour: readonly number[];
  /** It is read only when someone wants to draw it, which gives undefined for one that is missing. */
  texture?: { name: string; read(): Promise<Uint8Array | undefined> };
}

/** Triangles of one material. Seen from its front with north up, as on a map, each runs anticlockwise. */
export interface MeshPiece {
  positions: Float64Array;
  indices: Uint32Array;
  material: MeshMaterial;
  /** Two numbers for each vertex. */
  uvs?: () => Float32Array;
  /** Linear red, green and blue for each vertex, by which the material's colour is multiplied. */
  colours?: () => Float32Array;
}

/** An object of the editor, where it stands in the level. One without pieces is a marker or a group. */
export interface MeshNode {
  name: string;
  properties: Properties;
  parent?: MeshNode;
  isGroup: boolean;
  isCameraOrLight?: boolean;
  /** Set for each group of an OBJ that has them all in one object. */
  isPortion?: boolean;
  origin: Position;
  /** From its origin to the end of each of its own axes, which is how far an editor's empty cube reaches. */
  axes: readonly Position[];
  pieces: MeshPiece[];
}

/** The triangles and markers of a glTF or OBJ file. */
export interface MeshFile {
  format: "gltf" | "obj";
  file: string;
  nodes: MeshNode[];
}

export const PLAIN: MeshMaterial = { name: "", properties: {}, colour: [0.62, 0.6, 0.56, 1] };

export function labelOf({ name }: MeshNode): string {
  return name === "" ? "an object with no name" : `the object ${show(name)}`;
}

export function triangleCount(nodes: readonly MeshNode[]): number {
  return nodes.reduce((sum, { pieces }) => pieces.reduce((more, { indices }) => more + indices.length / 3, sum), 0);
}

/** The least and greatest x, y and z. */
export interface Extent {
  low: number[];
  high: number[];
}

export function extentOf(nodes: readonly MeshNode[]): Extent {
  const [low, high] = [
    [Infinity, Infinity, Infinity],
    [-Infinity, -Infinity, -Infinity],
  ];
  for (const { positions, indices } of nodes.flatMap(({ pieces }) => pieces)) {
    for (let corner = 0; corner < indices.length; corner++) {
      for (let axis = 0; axis < 3; axis++) {
        const value = positions[3 * indices[corner] + axis];
        if (value < low[axis]) low[axis] = value;
        if (value > high[axis]) high[axis] = value;
      }
    }
  }
  return { low, high };
}

/** Writes the normal of the triangle whose corners start at `indices[first]`. Its length is twice the area. */
export function normalOf({ positions: p, indices }: MeshPiece, first: number, normal: Float64Array): void {
  const a = 3 * indices[first];
  const b = 3 * indices[first + 1];
  const c = 3 * indices[first + 2];
  const ux = p[c] - p[a];
  const uy = p[c + 1] - p[a + 1];
  const uz = p[c + 2] - p[a + 2];
  const vx = p[b] - p[a];
  const vy = p[b + 1] - p[a + 1];
  const vz = p[b + 2] - p[a + 2];
  normal[0] = uy * vz - uz * vy;
  normal[1] = uz * vx - ux * vz;
  normal[2] = ux * vy - uy * vx;
}

/** The nodes with every point put through `move`, which must not mirror. */
export function moveNodes(nodes: readonly MeshNode[], move: (x: number, y: number, z: number) => Position): MeshNode[] {
  const zero = move(0, 0, 0);
  const movePiece = (piece: MeshPiece): MeshPiece => {
    const positions = piece.positions.slice();
    for (let at = 0; at < positions.length; at += 3) {
      const { x, y, z } = move(positions[at], positions[at + 1], positions[at + 2]);
      positions[at] = x;
      positions[at + 1] = y;
      positions[at + 2] = z;
    }
    return { ...piece, positions };
  };
  const moved = new Map<MeshNode | undefined, MeshNode>();
  return nodes.map((node) => {
    const { origin, axes, pieces, parent } = node;
    const copy = {
      ...node,
      parent: moved.get(parent),
      origin: move(origin.x, origin.y, origin.z),
      axes: axes
        .map(({ x, y, z }) => move(x, y, z))
        .map(({ x, y, z }) => ({ x: x - zero.x, y: y - zero.y, z: z - zero.z })),
      pieces: pieces.map(movePiece),
    };
    moved.set(node, copy);
    return copy;
  });
}
