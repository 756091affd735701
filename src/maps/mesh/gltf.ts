// A glTF scene as nodes in their places. It is loaded on demand, so that other formats do not pay for its libraries.
import {
  type Accessor,
  type GLTF,
  MathUtils,
  type mat4,
  type Node,
  Primitive,
  type vec3,
  type vec4,
} from "@gltf-transform/core";
import { EXTMeshGPUInstancing, type InstancedMesh } from "@gltf-transform/extensions";
import { WayfareError } from "../../base/errors.ts";
import type { Position } from "../../base/point.ts";
import { isRecord } from "../input/fields.ts";
import type { MapFiles } from "../input/map-files.ts";
import { Allowance, MAX_MESH_NODES, MAX_TRIANGLES } from "../limits.ts";
import type { Properties } from "../load-options.ts";
import { malformed } from "../map-error.ts";
import { type GltfDocument, readGltfDocument } from "./gltf-document.ts";
import { labelOf, type MeshFile, type MeshMaterial, type MeshNode, type MeshPiece, PLAIN } from "./mesh.ts";

/** Column by column, in the file's own axes. */
type Matrix = readonly number[];
const IDENTITY: Matrix = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function multiply(a: Matrix, b: Matrix): Matrix {
  return IDENTITY.map((_, i) => {
    const [row, column] = [i & 3, i & ~3];
    return a[row] * b[column] + a[row + 4] * b[column + 1] + a[row + 8] * b[column + 2] + a[row + 12] * b[column + 3];
  });
}

function determinant(m: Matrix): number {
  return m[0] * (m[5] * m[10] - m[6] * m[9]) - m[4] * (m[1] * m[10] - m[2] * m[9]) + m[8] * (m[1] * m[6] - m[2] * m[5]);
}

function columnOf(m: Matrix, column: number): Position {
  return { x: m[4 * column], y: m[4 * column + 2], z: m[4 * column + 1] };
}

function propertiesOf(extras: unknown): Properties {
  return isRecord(extras) ? extras : {};
}

function nameOf(name: unknown): string {
  return typeof name === "string" ? name : "";
}

/** Three indices for each triangle of a list, a strip or a fan. Points and lines have none. */
function trianglesOf(primitive: Primitive, vertexCount: number, mirrored: boolean): Uint32Array {
  const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;
  const mode = primitive.getMode();
  const given = primitive.getIndices()?.getArray();
  const length = given?.length ?? vertexCount;
  const joined = mode === TRIANGLE_STRIP || mode === TRIANGLE_FAN;
  const count = joined ? Math.max(0, length - 2) : mode === TRIANGLES ? Math.floor(length / 3) : 0;
  const indices = new Uint32Array(3 * count);
  for (let i = 0; i < count; i++) {
    const second = joined ? i + 1 : 3 * i + 1;
    const first = mode === TRIANGLE_FAN ? 0 : second - 1;
    const turned = mirrored !== (mode === TRIANGLE_STRIP && i % 2 === 1);
    indices[3 * i] = given ? given[first] : first;
    indices[3 * i + (turned ? 2 : 1)] = given ? given[second] : second;
    indices[3 * i + (turned ? 1 : 2)] = given ? given[second + 1] : second + 1;
  }
  return indices;
}

/** A morph target's offsets, and how far the mesh at rest follows them. */
type Morph = [offsets: Accessor, weight: number];

function placeVertices(accessor: Accessor, morphs: readonly Morph[], m: Matrix): Float64Array {
  const positions = new Float64Array(3 * accessor.getCount());
  const vertex = [0.5, 0.5, 0.5];
  for (let i = 0; 3 * i < positions.length; i++) {
    let [x, y, z] = accessor.getElement(i, vertex);
    for (const [offsets, weight] of morphs) {
      const [dx, dy, dz] = offsets.getElement(i, vertex);
      [x, y, z] = [x + weight * dx, y + weight * dy, z + weight * dz];
    }
    positions[3 * i] = m[0] * x + m[4] * y + m[8] * z + m[12];
    positions[3 * i + 1] = m[2] * x + m[6] * y + m[10] * z + m[14];
    positions[3 * i + 2] = m[1] * x + m[5] * y + m[9] * z + m[13];
  }
  return positions;
}

/** Without its folders, since players are shown it. */
function imageName(image: GLTF.IImage | null, index: number): string {
  const file = /^(?!data:).*?([^/\\]{1,100})$/.exec(String(image?.uri ?? "").slice(0, 1000))?.[1];
  return file?.replaceAll("%20", " ") ?? (nameOf(image?.name) || `number ${index}`);
}

function uvsOf(accessor: Accessor, texture: GLTF.ITextureInfo): Float32Array {
  const { offset = [0, 0], scale = [1, 1] } = (texture.extensions?.KHR_texture_transform ?? {}) as Record<
    string,
    number[]
  >;
  const uv = [0.5, 0.5];
  return Float32Array.from(
    { length: 2 * accessor.getCount() },
    (_, i) => accessor.getElement(i >> 1, uv)[i & 1] * scale[i & 1] + offset[i & 1],
  );
}

function coloursOf(accessor: Accessor): Float32Array {
  const colours = new Float32Array(3 * accessor.getCount());
  const colour = [0.5, 0.5, 0.5, 0.5];
  for (let i = 0; 3 * i < colours.length; i++) {
    accessor.getElement(i, colour);
    for (let channel = 0; channel < 3; channel++) colours[3 * i + channel] = colour[channel];
  }
  return colours;
}

function materialOf(
  { name, extras, pbrMetallicRoughness = {} }: GLTF.IMaterial,
  json: GLTF.IGLTF,
  images: MeshMaterial["texture"][],
): MeshMaterial {
  const { baseColorFactor: colour = [1, 1, 1, 1], baseColorTexture } = pbrMetallicRoughness;
  const texture = images[json.textures?.[baseColorTexture?.index ?? -1]?.source ?? -1];
  return { name: nameOf(name), properties: propertiesOf(extras), colour, texture };
}

/** Where each copy of a node's mesh stands, relative to the node. */
function instancesOf(node: Node, objects: Allowance): Matrix[] {
  const batch = node.getExtension<InstancedMesh>(EXTMeshGPUInstancing.EXTENSION_NAME);
  if (!batch) return [IDENTITY];
  const length = batch.listAttributes()[0]?.getCount() ?? 0;
  objects.spend(length);
  return Array.from({ length }, (_, i) => {
    const read = (semantic: string, usual: number[]): number[] =>
      batch.getAttribute(semantic)?.getElement(i, usual) ?? usual;
    const [translation, rotation, scale] = [
      read("TRANSLATION", [0, 0, 0]),
      read("ROTATION", [0, 0, 0, 1]),
      read("SCALE", [1, 1, 1]),
    ];
    return MathUtils.compose(translation as vec3, rotation as vec4, scale as vec3, [...IDENTITY] as mat4);
  });
}

/** The node that has an object's mesh. gltfpack moves each to a child with no name, whose transform undoes the packing. */
function holderOf(node: Node): Node {
  const isBare = (child: Node): boolean =>
    child.getMesh() !== null &&
    !child.getName() &&
    child.listChildren().length + child.listExtensions().length === 0 &&
    Object.keys(propertiesOf(child.getExtras())).length === 0;
  const bare = node.getMesh() || !node.getName() ? [] : node.listChildren().filter(isBare);
  return bare.length === 1 ? bare[0] : node;
}

function readScene(gltf: GltfDocument, file: string): MeshNode[] {
  const { json, document } = gltf;
  const root = document.getRoot();
  const triangles = new Allowance(`${file} has too many triangles`, MAX_TRIANGLES);
  const vertices = new Allowance(`${file} has too many vertices`, 3 * MAX_TRIANGLES);
  const objects = new Allowance(`${file} has too many objects`, MAX_MESH_NODES);
  const written = new Map(root.listNodes().map((node, i) => [node, json.nodes?.[i] ?? {}]));
  // The library keeps a matrix as its parts, which loses a shear.
  const matrixOf = (node: Node): Matrix => written.get(node)?.matrix ?? node.getMatrix();
  const images = (json.images ?? []).map((image, i) => ({ name: imageName(image, i), read: () => gltf.readImage(i) }));
  const materials = new Map(
    root.listMaterials().map((material, i) => {
      const own = json.materials?.[i] ?? {};
      return [
        material,
        { material: materialOf(own, json, images), texture: own.pbrMetallicRoughness?.baseColorTexture },
      ];
    }),
  );

  function pieceOf(primitive: Primitive, weights: number[], matrix: Matrix, owner: MeshNode): MeshPiece[] {
    const points = primitive.getAttribute("POSITION");
    if (!points) return [];
    const indices = trianglesOf(primitive, points.getCount(), determinant(matrix) < 0);
    if (indices.length === 0) return [];
    triangles.spend(indices.length / 3);
    const morphs = primitive.listTargets().flatMap((target, i): Morph[] => {
      const offsets = target.getAttribute("POSITION");
      return offsets && weights[i] ? [[offsets, weights[i]]] : [];
    });
    vertices.spend(points.getCount() * (1 + morphs.length));
    if (points.getType() !== "VEC3")
      throw malformed(file, `has positions in ${labelOf(owner)} that are not three numbers each`);
    const positions = placeVertices(points, morphs, matrix);
    if (!positions.every(Number.isFinite))
      throw malformed(file, `has a position in ${labelOf(owner)} that is not finite`);
    if (indices.some((index) => 3 * index >= positions.length))
      throw malformed(file, `has a triangle in ${labelOf(owner)} with a corner that is no vertex`);
    const used = primitive.getMaterial();
    const { material = PLAIN, texture = undefined } = (used && materials.get(used)) ?? {};
    const uv = primitive.getAttribute(`TEXCOORD_${texture?.texCoord ?? 0}`);
    const hasUvs = texture && uv?.getCount() === points.getCount();
    const paint = primitive.getAttribute("COLOR_0");
    const isPainted = paint?.getCount() === points.getCount() && paint.getElementSize() >= 3;
    const uvs = hasUvs ? () => uvsOf(uv, texture) : undefined;
    return [{ positions, indices, material, uvs, colours: isPainted ? () => coloursOf(paint) : undefined }];
  }

  const scene = root.getDefaultScene() ?? root.listScenes()[0];
  const tops = scene?.listChildren() ?? root.listNodes().filter((node) => !node.getParentNode());
  const waiting = tops.reverse().map((node) => ({ node, above: IDENTITY, parent: undefined as MeshNode | undefined }));
  const nodes: MeshNode[] = [];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { node, above, parent } = next;
    objects.spend(1);
    const holder = holderOf(node);
    const [mesh, children] = [holder.getMesh(), node.listChildren().filter((child) => child !== holder)];
    const weights = holder.getWeights().length > 0 ? holder.getWeights() : (mesh?.getWeights() ?? []);
    const world = multiply(above, matrixOf(node));
    const { camera, extensions } = written.get(node) ?? {};
    const name = nameOf(node.getName()) || nameOf(mesh?.getName());
    const properties = { ...propertiesOf(mesh?.getExtras()), ...propertiesOf(node.getExtras()) };
    let placed: MeshNode | undefined;
    for (const instance of instancesOf(node, objects)) {
      const matrix = multiply(world, instance);
      const axes = [0, 1, 2].map((axis) => columnOf(matrix, axis));
      const own: MeshNode = {
        name,
        properties,
        parent,
        isGroup: children.length > 0,
        isCameraOrLight: camera !== undefined || extensions?.KHR_lights_punctual !== undefined,
        origin: columnOf(matrix, 3),
        axes,
        pieces: [],
      };
      if (!matrix.every(Number.isFinite)) throw malformed(file, `has a position of ${labelOf(own)} that is not finite`);
      const ofMesh = holder === node ? matrix : multiply(matrix, matrixOf(holder));
      own.pieces = mesh?.listPrimitives().flatMap((primitive) => pieceOf(primitive, weights, ofMesh, own)) ?? [];
      nodes.push(own);
      placed = own;
    }
    for (const child of children.reverse()) waiting.push({ node: child, above: world, parent: placed });
  }
  return nodes;
}

export async function readGltf(bytes: Uint8Array, file: string, files: MapFiles): Promise<MeshFile> {
  try {
    return { format: "gltf", file, nodes: readScene(await readGltfDocument(bytes, file, files), file) };
  } catch (error) {
    throw error instanceof WayfareError ? error : malformed(file, "is not valid glTF", error);
  }
}
