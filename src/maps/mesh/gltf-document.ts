// Has glTF Transform read a file, once its buffers are at hand and its sizes have been checked.
import { type Document, GLB_BUFFER, type GLTF, Logger, WebIO } from "@gltf-transform/core";
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
} from "@gltf-transform/extensions";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { show, WayfareError } from "../../base/errors.ts";
import { type MapFiles, resolvePath } from "../input/map-files.ts";
import { decodeText, parseJson } from "../input/text.ts";
import { MAX_MESH_NODES, tooLarge } from "../limits.ts";
import { malformed } from "../map-error.ts";

const EXTENSIONS = [EXTMeshGPUInstancing, EXTMeshoptCompression, KHRDracoMeshCompression, KHRMeshQuantization];
const MESHOPT = EXTMeshoptCompression.EXTENSION_NAME;
/** Those that change how a level looks or moves, and not where its triangles are. */
const LOOKS = /_(materials?|textures?|lights?|animation|audio|xmp|node)(_|$)/;
/** The endings that the format gives to buffers. */
const BUFFER_NAME = /\.(bin|glbin|glbuf)$/i;
const [GLB_HEADER, CHUNK_HEADER] = [12, 8];
const BINARY_CHUNK = 0x004e4942;
const COMPONENT_BYTES: Record<number, number> = { 5120: 1, 5121: 1, 5122: 2, 5123: 2, 5125: 4, 5126: 4 };
const COMPONENTS: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };

type Bytes = Uint8Array<ArrayBuffer>;

export interface GltfDocument {
  /** As the file has it. Its nodes and materials are in the order of the document's. */
  json: GLTF.IGLTF;
  document: Document;
  readImage(index: number): Promise<Uint8Array | undefined>;
}

function splitGlb(bytes: Uint8Array, file: string): { text: Uint8Array; binary?: Bytes } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const word = (at: number): number => (at + 4 <= bytes.length ? view.getUint32(at, true) : Infinity);
  if (word(8) > bytes.length) throw malformed(file, `is cut short, after ${bytes.length} bytes`);
  if (word(4) !== 2) throw malformed(file, `is glTF ${word(4)}. Export it again as glTF 2.0`);
  const end = GLB_HEADER + CHUNK_HEADER + word(GLB_HEADER);
  const text = bytes.subarray(GLB_HEADER + CHUNK_HEADER, end);
  if (word(end + 4) !== BINARY_CHUNK) return { text };
  // A copy is aligned for typed arrays, and holds nothing but the buffer.
  return { text, binary: new Uint8Array(bytes.subarray(end + CHUNK_HEADER, end + CHUNK_HEADER + word(end))) };
}

/** Exporters differ in whether they escape a name. */
function pathOf(uri: string, file: string): string {
  return resolvePath(file, uri.replace(/(%[\da-f]{2})+/gi, decodeURIComponent));
}

async function readDataUri(uri: string): Promise<Bytes> {
  return new Uint8Array(await (await fetch(uri)).arrayBuffer());
}

/** A buffer's bytes reach players as the level's looks, and a level can name any path, such as the server's secret. */
function bufferPathOf(uri: string, file: string): string {
  const path = pathOf(uri, file);
  if (BUFFER_NAME.test(path)) return path;
  throw malformed(file, `names ${show(uri)} as a buffer, whose name must end in .bin. Rename it, or export a GLB`);
}

function requireWithin(json: GLTF.IGLTF, buffers: (Bytes | undefined)[], file: string, files: MapFiles): void {
  const fits = (start: number, length: number, room: number | undefined): boolean =>
    start >= 0 && length >= 0 && start + length <= (room ?? -1);
  for (const [i, view] of (json.bufferViews ?? []).entries()) {
    const packed = view.extensions?.[MESHOPT] as (GLTF.IBufferView & { count: number; byteStride: number }) | undefined;
    const { buffer, byteOffset = 0, byteLength } = packed ?? view;
    if (packed) files.unpacked.spend(Math.abs(packed.count * packed.byteStride));
    if (!fits(byteOffset, byteLength, buffers[buffer]?.length))
      throw malformed(file, `is cut short: buffer view ${i} lies outside its buffer`);
  }
  for (const [i, { bufferView, byteOffset = 0, count, type, componentType }] of (json.accessors ?? []).entries()) {
    const size = COMPONENT_BYTES[componentType] * COMPONENTS[type];
    if (!size || !Number.isInteger(count) || count < 0)
      throw malformed(file, `has an accessor, number ${i}, of no known type or count`);
    files.unpacked.spend(count * size);
    const view = json.bufferViews?.[bufferView ?? -1];
    const length = Math.max(0, (count - 1) * (view?.byteStride || size) + size);
    if (bufferView !== undefined && !fits(byteOffset, length, view?.byteLength))
      throw malformed(file, `has an accessor, number ${i}, that lies outside its buffer view`);
  }
}

/** The library would want every picture, and none is needed to find the ground. */
function withoutLooks(json: GLTF.IGLTF, file: string): GLTF.IGLTF {
  const isRead = (name: string): boolean => EXTENSIONS.some(({ EXTENSION_NAME }) => EXTENSION_NAME === name);
  const { extensionsUsed = [], extensionsRequired = [] } = json;
  const unknown = extensionsRequired.find((name) => !isRead(name) && !LOOKS.test(name));
  if (unknown) throw malformed(file, `needs the extension ${show(unknown)}, which cannot be read. Export it without`);
  return {
    ...json,
    asset: { version: "2.0" },
    extensionsUsed: [...new Set([...extensionsUsed, ...extensionsRequired])].filter(isRead),
    extensionsRequired: extensionsRequired.filter(isRead),
    materials: json.materials?.map(() => ({})),
    images: [],
    textures: [],
    animations: [],
    cameras: [],
    skins: [],
    nodes: json.nodes?.map((node) => ({ ...node, camera: undefined, skin: undefined })),
  };
}

export async function readGltfDocument(bytes: Uint8Array, file: string, files: MapFiles): Promise<GltfDocument> {
  const { text, binary } =
    decodeText(bytes.subarray(0, 4)) === "glTF" ? splitGlb(bytes, file) : { text: bytes, binary: undefined };
  // Khronos took the extension over under its own name, with the same members.
  const json = parseJson(decodeText(text).replaceAll('"KHR_meshopt_compression"', `"${MESHOPT}"`), file) as GLTF.IGLTF;
  if (!/^2\./.test(json.asset?.version))
    throw malformed(file, `is glTF ${show(json.asset?.version)}. Export it again as glTF 2.0`);
  const nodeCount = json.nodes?.length ?? 0;
  if (nodeCount > MAX_MESH_NODES) throw tooLarge(`${file} has too many objects`, nodeCount, MAX_MESH_NODES);

  const buffers: (Bytes | undefined)[] = [];
  const resources: Record<string, Bytes> = {};
  const stripped = withoutLooks(json, file);
  stripped.buffers = [];
  for (const [i, buffer] of (json.buffers ?? []).entries()) {
    const { uri } = buffer;
    // A fallback holds what is also there compressed, and often is not shipped.
    const isFallback = (buffer.extensions?.[MESHOPT] as { fallback?: boolean } | undefined)?.fallback;
    if (isFallback) buffers[i] = new Uint8Array();
    else if (uri === undefined) buffers[i] = binary;
    else
      buffers[i] = uri.startsWith("data:")
        ? await readDataUri(uri)
        : new Uint8Array(await files.read("buffer", bufferPathOf(uri, file), file));
    resources[`${GLB_BUFFER}${i}`] = buffers[i] ?? new Uint8Array();
    stripped.buffers.push({ ...buffer, uri: `${GLB_BUFFER}${i}` });
  }
  requireWithin(json, buffers, file, files);

  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(EXTENSIONS);
  if (stripped.extensionsUsed?.includes(MESHOPT)) await MeshoptDecoder.ready;
  io.registerDependencies({ "meshopt.decoder": MeshoptDecoder });
  if (stripped.extensionsUsed?.includes(KHRDracoMeshCompression.EXTENSION_NAME)) {
    const advice = "Outside Node, pass dracoDecoder, such as draco3dgltf's createDecoderModule";
    if (!files.dracoDecoder) throw new WayfareError("invalid-argument", `${file} is compressed with Draco. ${advice}.`);
    io.registerDependencies({ "draco3d.decoder": await files.dracoDecoder() });
  }
  return {
    json,
    document: await io.readJSON({ json: stripped, resources }),
    async readImage(index) {
      const { uri, bufferView = -1 } = json.images?.[index] ?? {};
      if (uri?.startsWith("data:")) return readDataUri(uri).catch(() => undefined);
      if (uri !== undefined) return files.readIfPresent(pathOf(uri, file));
      const { buffer = -1, byteOffset = 0, byteLength = 0 } = json.bufferViews?.[bufferView] ?? {};
      return buffers[buffer]?.subarray(byteOffset, byteOffset + byteLength);
    },
  };
}
