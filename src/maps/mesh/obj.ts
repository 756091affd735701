// Wavefront OBJ. Only its faces, the names of its objects and the colours of its materials matter here.
import { show } from "../../base/errors.ts";
import { type MapFiles, resolvePath } from "../input/map-files.ts";
import { decodeText } from "../input/text.ts";
import { Allowance, MAX_MESH_NODES, MAX_TRIANGLES } from "../limits.ts";
import { malformed } from "../map-error.ts";
import { type MeshFile, type MeshMaterial, type MeshNode, type MeshPiece, PLAIN } from "./mesh.ts";

const UNIT_AXES = [
  { x: 1, y: 0, z: 0 },
  { x: 0, y: 0, z: 1 },
  { x: 0, y: 1, z: 0 },
];

export function isObj(text: string, file: string): boolean {
  return /\.obj$/i.test(file) || (/^[ \t]*v[ \t]+[-+.\d]/m.test(text) && /^[ \t]*f[ \t]+-?\d/m.test(text));
}

/** Each statement's keyword, the rest of it, and its number. A backslash continues a line. */
function* statementsOf(text: string): Generator<[string, string, number]> {
  let line = 0;
  for (const [, whole] of text.replace(/\\\r?\n/g, " ").matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    line++;
    const statement = whole.trim();
    const gap = statement.search(/\s|$/);
    if (gap > 0 && statement[0] !== "#") yield [statement.slice(0, gap), statement.slice(gap).trimStart(), line];
  }
}

/** Materials only colour the viewer's picture, so a level loads without them. */
async function readColours(path: string, files: MapFiles, materials: Map<string, MeshMaterial>): Promise<void> {
  const bytes = await files.readIfPresent(path);
  let material: MeshMaterial | undefined;
  for (const [keyword, rest] of statementsOf(bytes ? decodeText(bytes) : "")) {
    if (keyword === "newmtl") material = materials.get(rest);
    const colour = keyword === "Kd" ? rest.split(/\s+/, 3).map(Number) : [];
    if (material && colour.length === 3 && colour.every((part) => part >= 0 && part <= 1))
      material.colour = [...colour, 1];
  }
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

/** Takes the vertices that the corners use. */
function pieceOf(corners: number[], vertices: number[], material: MeshMaterial, numbers: Int32Array): MeshPiece {
  const used: number[] = [];
  const indices = Uint32Array.from(corners, (vertex) => {
    numbers[vertex] ||= used.push(vertex);
    return numbers[vertex] - 1;
  });
  const positions = new Float64Array(3 * used.length);
  for (const [i, vertex] of used.entries()) {
    positions[3 * i] = vertices[3 * vertex];
    positions[3 * i + 1] = vertices[3 * vertex + 2];
    positions[3 * i + 2] = vertices[3 * vertex + 1];
    numbers[vertex] = 0;
  }
  return { positions, indices, material };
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
const MOST_LIBRARIES = 16;

export async function readObj(text: string, file: string, files: MapFiles): Promise<MeshFile> {
  const triangles = new Allowance(`${file} has too many triangles`, MAX_TRIANGLES);
  const objects = new Allowance(`${file} has too many objects`, MAX_MESH_NODES);
  const vertices: number[] = [];
  const materials = new Map<string, MeshMaterial>();
  const libraries = new Set<string>();
  const faces: { name: string; corners: Map<MeshMaterial, number[]> }[] = [{ name: "", corners: new Map() }];
  const keywordOfNames = keywordOfNamesIn(text);
  let material = PLAIN;
  for (const [keyword, rest, line] of statementsOf(text)) {
    if (keyword === "v") {
      const [x, y, z] = rest.split(/\s+/, 3).map(Number);
      if (!Number.isFinite(x + y + z))
        throw malformed(`Line ${line} of ${file}`, `has a position that is not three finite numbers: ${show(rest)}`);
      vertices.push(x, y, z);
    } else if (keyword === "f") {
      const face = rest
        .replace(/\s*#.*/, "")
        .split(/\s+/, MOST_CORNERS + 1)
        .map((corner) => {
          const number = Number.parseInt(corner, 10);
          const vertex = number < 0 ? vertices.length / 3 + number : number - 1;
          if (vertex >= 0 && vertex < vertices.length / 3) return vertex;
          throw malformed(
            `Line ${line} of ${file}`,
            `has a face with the corner ${show(corner)}, which is no vertex so far`,
          );
        });
      if (face.length > MOST_CORNERS)
        throw malformed(`Line ${line} of ${file}`, `has a face of over ${MOST_CORNERS} corners. Triangulate it`);
      triangles.spend(Math.max(0, face.length - 2));
      const { corners } = faces[faces.length - 1];
      if (!corners.has(material)) corners.set(material, []);
      if (face.length === 3) corners.get(material)?.push(face[0], face[1], face[2]);
      else triangulate(face, vertices, corners.get(material) as number[]);
    } else if (keyword === keywordOfNames) {
      objects.spend(1);
      faces.push({ name: rest, corners: new Map() });
    } else if (keyword === "usemtl") {
      material = materials.get(rest) ?? { ...PLAIN, name: rest };
      materials.set(rest, material);
    } else if (keyword === "mtllib") libraries.add(rest);
  }
  for (const library of [...libraries].slice(0, MOST_LIBRARIES))
    await readColours(resolvePath(file, library), files, materials);
  const numbers = new Int32Array(vertices.length / 3);
  const isPortion = keywordOfNames === "g" && /^[ \t]*o[ \t]/m.test(text);
  const nodes = faces.flatMap(({ name, corners }): MeshNode[] => {
    const pieces = [...corners].flatMap(([each, list]) =>
      list.length > 0 ? pieceOf(list, vertices, each, numbers) : [],
    );
    const origin = { x: 0, y: 0, z: 0 };
    return pieces.length > 0
      ? [{ name, properties: {}, isGroup: false, isPortion, origin, axes: UNIT_AXES, pieces }]
      : [];
  });
  return { format: "obj", file, nodes };
}
