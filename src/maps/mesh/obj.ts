// Wavefront OBJ: its faces, the names of its objects, and how they look.
import { show } from "../../base/errors.ts";
import type { MapFiles } from "../input/map-files.ts";
import { Allowance, MAX_MESH_NODES, MAX_TRIANGLES } from "../limits.ts";
import { malformed } from "../map-error.ts";
import { type MeshFile, type MeshNode, PLAIN } from "./mesh.ts";
import { type ObjMaterial, readMaterials } from "./mtl.ts";
import { statementsOf } from "./obj-statements.ts";
import { ObjVertices } from "./obj-vertices.ts";

const UNIT_AXES = [
  { x: 1, y: 0, z: 0 },
  { x: 0, y: 0, z: 1 },
  { x: 0, y: 1, z: 0 },
];

export function isObj(text: string, file: string): boolean {
  return /\.obj$/i.test(file) || (/^[ \t]*v[ \t]+[-+.\d]/m.test(text) && /^[ \t]*f[ \t]+-?\d/m.test(text));
}

/** Cuts a face into triangles by clipping ears, since one that is concave cannot be a fan. */
function triangulate(face: number[], vertices: number[], corners: number[]): void {
  const normal = [0, 0, 0];
  for (let i = 0; face.length > 3 && i < face.length; i++) {
    const [a, b] = [3 * face[i], 3 * face[(i + 1) % face.length]];
    for (let axis = 0; axis < 3; axis++) {
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      normal[axis] += (vertices[a + u] - vertices[b + u]) * (vertices[a + v] + vertices[b + v]);
    }
  }
  const axis = normal.map(Math.abs).indexOf(Math.max(...normal.map(Math.abs)));
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const turn = (a: number, b: number, c: number): number =>
    Math.sign(normal[axis]) *
    ((vertices[3 * b + u] - vertices[3 * a + u]) * (vertices[3 * c + v] - vertices[3 * a + v]) -
      (vertices[3 * b + v] - vertices[3 * a + v]) * (vertices[3 * c + u] - vertices[3 * a + u]));
  const around = (i: number): number[] => [
    face[i % face.length],
    face[(i + 1) % face.length],
    face[(i + 2) % face.length],
  ];
  const reflex = face.filter((_, i) => {
    const [a, b, c] = around(i + face.length - 1);
    return turn(a, b, c) < 0;
  });
  for (let i = 0, misses = 0; reflex.length > 0 && face.length > 3 && misses < face.length; i = (i + 1) % face.length) {
    const [a, b, c] = around(i);
    const isInside = (p: number): boolean =>
      p !== a && p !== b && p !== c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
    if (turn(a, b, c) <= 0 || reflex.some(isInside)) misses++;
    else {
      corners.push(a, b, c);
      face.splice((i + 1) % face.length, 1);
      misses = 0;
    }
  }
  for (let i = 2; i < face.length; i++) corners.push(face[0], face[i - 1], face[i]);
}

/** Objects name things, except where an exporter writes one for the whole level and a group for each thing in it. */
function keywordOfNamesIn(text: string): "o" | "g" {
  const namesUpToTwo = (statement: RegExp): number => {
    const names = new Set<string>();
    for (const [, name] of text.matchAll(statement)) if (names.add(name).size === 2) break;
    return names.size;
  };
  return namesUpToTwo(/^[ \t]*o[ \t](.*)/gm) >= namesUpToTwo(/^[ \t]*g[ \t](.*)/gm) ? "o" : "g";
}

/** Corners of one face. Cutting up a concave one takes time by their square, or worse. */
const MOST_CORNERS = 4096;

/** The triangles of one object and material. */
interface Faces {
  /** The vertex of each corner. */
  corners: number[];
  /** Two for each corner, where the material has a picture. */
  uvs: number[];
}

/** Gives texture coordinates to the corners that a face has just added. `written` holds its corners as in the file. */
function addUvs(
  { corners, uvs }: Faces,
  written: string[],
  face: number[],
  known: number[],
  { mapping }: ObjMaterial,
): void {
  if (!mapping) return;
  const { scale, offset } = mapping;
  const numbers = new Map(face.map((vertex, i) => [vertex, Number.parseInt(written[i].split("/")[1], 10)]));
  for (let corner = uvs.length / 2; corner < corners.length; corner++) {
    const number = numbers.get(corners[corner]) as number;
    const at = number < 0 ? known.length + 2 * number : 2 * number - 2;
    // An OBJ counts up from the foot of the picture, and glTF down from its top.
    uvs.push((known[at] ?? 0) * scale[0] + offset[0], 1 - ((known[at + 1] ?? 0) * scale[1] + offset[1]));
  }
}

export async function readObj(text: string, file: string, files: MapFiles): Promise<MeshFile> {
  const triangles = new Allowance(`${file} has too many triangles`, MAX_TRIANGLES);
  const objects = new Allowance(`${file} has too many objects`, MAX_MESH_NODES);
  const vertices = new ObjVertices();
  const materials = await readMaterials(text, file, files);
  const hasPictures = [...materials.values()].some(({ texture }) => texture);
  const uvs: number[] = [];
  const parts: { name: string; faces: Map<ObjMaterial, Faces> }[] = [{ name: "", faces: new Map() }];
  const keywordOfNames = keywordOfNamesIn(text);
  let material: ObjMaterial = PLAIN;
  for (const [keyword, rest, line] of statementsOf(text)) {
    if (keyword === "v") {
      const values = rest.split(/\s+/, 6).map(Number);
      if (!Number.isFinite(values[0] + values[1] + values[2]))
        throw malformed(`Line ${line} of ${file}`, `has a position that is not three finite numbers: ${show(rest)}`);
      vertices.add(values);
    } else if (keyword === "vt" && hasPictures) {
      const [u, v] = rest.split(/\s+/, 2).map(Number);
      uvs.push(Number.isFinite(u) ? u : 0, Number.isFinite(v) ? v : 0);
    } else if (keyword === "f") {
      const written = rest.replace(/\s*#.*/, "").split(/\s+/, MOST_CORNERS + 1);
      const face = written.map((corner) => {
        const number = Number.parseInt(corner, 10);
        const vertex = number < 0 ? vertices.count + number : number - 1;
        if (vertex >= 0 && vertex < vertices.count) return vertex;
        throw malformed(
          `Line ${line} of ${file}`,
          `has a face with the corner ${show(corner)}, which is no vertex so far`,
        );
      });
      if (face.length > MOST_CORNERS)
        throw malformed(`Line ${line} of ${file}`, `has a face of over ${MOST_CORNERS} corners. Triangulate it`);
      triangles.spend(Math.max(0, face.length - 2));
      const { faces } = parts[parts.length - 1];
      if (!faces.has(material)) faces.set(material, { corners: [], uvs: [] });
      const alike = faces.get(material) as Faces;
      if (face.length === 3) alike.corners.push(face[0], face[1], face[2]);
      else triangulate([...face], vertices.positions, alike.corners);
      addUvs(alike, written, face, uvs, material);
    } else if (keyword === keywordOfNames) {
      objects.spend(1);
      parts.push({ name: rest, faces: new Map() });
    } else if (keyword === "usemtl") {
      material = materials.get(rest) ?? { ...PLAIN, name: rest };
      materials.set(rest, material);
    }
  }
  const isPortion = keywordOfNames === "g" && /^[ \t]*o[ \t]/m.test(text);
  const nodes = parts.flatMap(({ name, faces }): MeshNode[] => {
    const pieces = [...faces].flatMap(([each, { corners, uvs }]) =>
      corners.length > 0 ? vertices.pieceOf(corners, each, uvs) : [],
    );
    const origin = { x: 0, y: 0, z: 0 };
    return pieces.length > 0
      ? [{ name, properties: {}, isGroup: false, isPortion, origin, axes: UNIT_AXES, pieces }]
      : [];
  });
  return { format: "obj", file, nodes };
}
