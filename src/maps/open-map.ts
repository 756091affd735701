// Tells formats apart by their contents, since names lie and bytes have none.
import { WayfareError } from "../base/errors.ts";
import { isMovingAi, readMovingAi } from "./grids/moving-ai.ts";
import { findJsonRows, gridToSheet, readRows } from "./grids/plain-grid.ts";
import { readTextGrid } from "./grids/text-grid.ts";
import { buildHeightmap } from "./heightmap/heightmap.ts";
import { readPng } from "./heightmap/png.ts";
import { Fields, isRecord } from "./input/fields.ts";
import type { MapFiles } from "./input/map-files.ts";
import { decodeText, parseJson } from "./input/text.ts";
import { readLdtk } from "./ldtk/project.ts";
import type { LoadOptions } from "./load-options.ts";
import type { LoadedMap, MapFormat } from "./loaded-map.ts";
import { MapOptionError, malformed, type SpellOptions, spellAsCode } from "./map-error.ts";
import type { MeshFile } from "./mesh/mesh.ts";
import { buildMeshMap } from "./mesh/mesh-map.ts";
import { isObj, readObj } from "./mesh/obj.ts";
import { buildSheet } from "./sheet/build.ts";
import type { Sheet } from "./sheet/sheet.ts";
import { Library } from "./tiled/library.ts";
import { readTiledMap } from "./tiled/map.ts";
import { templateError, tilesetError } from "./tiled/parts.ts";
import { findProject } from "./tiled/project.ts";
import { readTiledWorld } from "./tiled/world.ts";
import { parseTiledXml } from "./tiled/xml.ts";
import { parseVox } from "./vox/vox-file.ts";
import { buildVoxelMap } from "./vox/voxel-map.ts";

/** A map that has been read, before it is decided what blocks. */
export interface OpenedMap {
  format: MapFormat;
  /** For the flat formats. */
  sheet?: Sheet;
  mesh?: MeshFile;
  /** `spell` writes the options that its notes advise. Default: as code. */
  build(options: LoadOptions, spell?: SpellOptions): LoadedMap;
}

type ReadMap = Omit<OpenedMap, "build"> & { build(options: LoadOptions, spell: SpellOptions): LoadedMap };

export const FORMAT_NAMES: Record<MapFormat, string> = {
  tiled: "Tiled map",
  "tiled-world": "Tiled world",
  ldtk: "LDtk project",
  heightmap: "PNG heightmap",
  vox: "MagicaVoxel scene",
  "moving-ai": "Moving AI map",
  grid: "plain grid",
  gltf: "glTF scene",
  obj: "OBJ mesh",
};

const FLAT_OPTIONS = ["collision", "cellsPerTile", "properties", "legend"] as const;
const MESH_OPTIONS = ["cellSize", "scale", "up", "properties"] as const;
const ANY_FORMAT = ["readFile", "listFolder", "dracoDecoder", "onProgress"];
const OPTIONS_BY_FORMAT: Record<MapFormat, readonly (keyof LoadOptions)[]> = {
  tiled: [...FLAT_OPTIONS, "project"],
  "tiled-world": [...FLAT_OPTIONS, "level", "project"],
  ldtk: [...FLAT_OPTIONS, "level"],
  heightmap: ["heights", "heightScale", "waterLevel", "cellsPerTile"],
  vox: ["voxels", "waterLevel"],
  "moving-ai": FLAT_OPTIONS,
  grid: FLAT_OPTIONS,
  gltf: MESH_OPTIONS,
  obj: MESH_OPTIONS,
};
/** How no text begins, and the control characters that none has. */
const BINARY = /^\ufffd{2}|[^\P{Cc}\s\cZ]/u;
const SNIFFED_CHARACTERS = 1000;

/** An option that the format would ignore is a mistake. Returns those that only turn off what the format does not have. */
function requireApplicable(format: MapFormat, file: string, options: LoadOptions): LoadOptions[] {
  return Object.entries(options).flatMap(([name, value]) => {
    const applies = ANY_FORMAT.includes(name) || OPTIONS_BY_FORMAT[format].includes(name as keyof LoadOptions);
    if (value === undefined || applies) return [];
    if (value === false || value === "none") return [{ [name]: value }];
    const cause = `does not apply to ${file} (${FORMAT_NAMES[format]})`;
    throw new MapOptionError("invalid-argument", (spell) => `${spell({ [name]: value })} ${cause}. Leave it out.`);
  });
}

function unknownFormat(file: string): WayfareError {
  const known =
    "Tiled (TMX, JSON, .world), LDtk, glTF, GLB, OBJ, PNG heightmaps, MagicaVoxel, Moving AI, and CSV, text or JSON grids";
  return new WayfareError("unknown-format", `${file} is in no format that can be read. Those are: ${known}.`);
}

async function readTiled(
  document: Fields,
  isWorld: boolean,
  file: string,
  files: MapFiles,
  options: LoadOptions,
): Promise<Sheet> {
  const project = await findProject(file, files, options.project);
  const library = new Library(files, project?.classes);
  const sheet = await (isWorld
    ? readTiledWorld(document, file, library, options.level)
    : readTiledMap(document, file, library));
  const notes = project?.classes.used ? [`Classes have their defaults from ${project.path}.`] : [];
  return { ...sheet, format: isWorld ? "tiled-world" : "tiled", notes: [...notes, ...sheet.notes] };
}

/** Old Tiled files do not say their type. */
async function readDocument(json: unknown, file: string, files: MapFiles, options: LoadOptions): Promise<Sheet> {
  if (isRecord(json)) {
    const document = new Fields(json, file);
    const has = (...keys: string[]): boolean => keys.some((key) => document.has(key));
    if (json.type === "template") throw templateError(document, file);
    if (json.type === "tileset" || (has("tilewidth") && !has("layers"))) throw tilesetError(document, file);
    if (has("jsonVersion", "layerInstances")) return readLdtk(document, file, files, options);
    const isWorld = has("maps", "patterns");
    if (isWorld || (has("layers") && (json.type === "map" || has("tilewidth"))))
      return readTiled(document, isWorld, file, files, options);
  }
  const rows = findJsonRows(json, file);
  if (!rows) throw unknownFormat(file);
  return gridToSheet(readRows(rows, file), file, options);
}

async function readSheet(text: string, file: string, files: MapFiles, options: LoadOptions): Promise<Sheet> {
  const start = text.trimStart().slice(0, SNIFFED_CHARACTERS);
  if (start.startsWith("<")) return readDocument(parseTiledXml(text, file), file, files, options);
  if (/^[{[]/.test(start)) return readDocument(parseJson(text, file), file, files, options);
  if (isMovingAi(start)) return readMovingAi(text, file, options);
  if (BINARY.test(start)) throw unknownFormat(file);
  if (start.startsWith("version https://git-lfs")) {
    throw new WayfareError("unknown-format", `${file} is only a Git LFS pointer. Run "git lfs pull" to get the file.`);
  }
  if (start !== "" && /\.(json|tmj|ldtkl?|world)$/i.test(file)) throw malformed(file, 'should start with "{" or "["');
  return readTextGrid(text, file, options);
}

/** `text` is empty for a GLB. Only those who read glTF load its libraries. */
async function readMesh(bytes: Uint8Array, text: string, file: string, files: MapFiles): Promise<MeshFile | undefined> {
  const start = text.trimStart().slice(0, SNIFFED_CHARACTERS);
  if (start.startsWith("version https://git-lfs") || /^[<[]/.test(start)) return undefined;
  const isJson = start.startsWith("{");
  const isGltf = isJson
    ? /\.gltf$/i.test(file) || /"asset"\s*:\s*\{[^}]*"(version|generator)"/.test(text)
    : text === "" && bytes.length > 3 && bytes[0] !== 0;
  if (isGltf) return (await import("./mesh/gltf.ts")).readGltf(bytes, file, files);
  if (/\.glb$/i.test(file) && !isJson) throw malformed(file, 'should start with "glTF"');
  return !isJson && isObj(text, file) ? readObj(text, file, files) : undefined;
}

async function readAny(bytes: Uint8Array, file: string, files: MapFiles, options: LoadOptions): Promise<ReadMap> {
  const signature = String.fromCharCode(...bytes.subarray(0, 4));
  if (signature === "\x89PNG") {
    const picture = readPng(bytes, file, files);
    return { format: "heightmap", build: (chosen, spell) => buildHeightmap(picture, file, chosen, spell) };
  }
  if (signature === "VOX ") {
    const vox = parseVox(bytes, file);
    return { format: "vox", build: (chosen) => buildVoxelMap(vox, file, chosen) };
  }
  const text = signature === "glTF" ? "" : decodeText(bytes);
  const mesh = await readMesh(bytes, text, file, files);
  if (mesh) {
    options.onProgress?.(0.5);
    return { format: mesh.format, mesh, build: (chosen) => buildMeshMap(mesh, chosen) };
  }
  const sheet = await readSheet(text, file, files, options);
  if (text.includes("\ufffd")) sheet.notes.push("Some letters in its names could not be read. Save the file as UTF-8.");
  return { format: sheet.format, sheet, build: (chosen, spell) => buildSheet(sheet, chosen, spell) };
}

export async function openMap(
  bytes: Uint8Array,
  file: string,
  files: MapFiles,
  options: LoadOptions,
): Promise<OpenedMap> {
  const opened = await readAny(bytes, file, files, options);
  const idle = requireApplicable(opened.format, file, options);
  const build = (chosen: LoadOptions, spell = spellAsCode): LoadedMap => {
    const map = opened.build(chosen, spell);
    map.notes.push(...idle.map((option) => `${spell(option)} has no effect on this ${FORMAT_NAMES[map.format]}.`));
    chosen.onProgress?.(1);
    return map;
  };
  return { ...opened, build };
}
