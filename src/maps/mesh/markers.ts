// What the names and custom properties of a file's objects mean: spawns, portals, areas, doors, water and surfaces.
import { show } from "../../base/errors.ts";
import { distance, length, type Point } from "../../base/point.ts";
import type { CellSpec } from "../../terrain/cell.ts";
import { findProperty, foldName, isTrue, wordsOf } from "../input/names.ts";
import type { LoadOptions, Properties } from "../load-options.ts";
import type { MapObject, ObjectRole } from "../loaded-map.ts";
import { PropertyReader } from "../sheet/cell-properties.ts";
import { PLACE_WORDS } from "../sheet/map-objects.ts";
import { chooseCollision, isImported, isMarkedSolid } from "./collision-meshes.ts";
import { fittingsOf } from "./door-fittings.ts";
import { extentOf, labelOf, type MeshFile, type MeshNode, type MeshPiece, PLAIN, triangleCount } from "./mesh.ts";
import { PAINT_REACH, type Part } from "./rasteriser.ts";

type Purpose = ObjectRole | "door" | "water";

const WORDS: [Purpose, RegExp][] = [
  ...PLACE_WORDS,
  ["area", /^(areas?|triggers?|regions?|zones?)$/],
  ["door", /^doors?$/],
  ["water", /^water$/],
];
/** With one of these in its name, a mesh is a thing and not a marker: "Exit_Sign", "Start_Platform", "Water_Tower". */
const THINGS =
  /^(floor|ground|terrain|wall|ceiling|roof|platform|pad|ramp|stair|step|bridge|room|house|building|tower|pillar|column|frame|arch|way|sign|lamp|light|handle|mat|mill|wheel|tank|well|pipe|pump|barrel|bucket|bottle|trough|fountain|bed|bank|rock|tree|prop|statue|mesh|model|geometry|geo)s?$/;
/** Triangles. A mesh with more is scenery, however like an area its name is. */
const SIMPLE_MESH = 256;
/** Metres: the most that a mesh may measure, to be taken for a door or a spawn by its name alone. */
const [WIDEST_DOOR, THICKEST_DOOR, WIDEST_SPAWN] = [8, 1, 8];
/** Metres above a flat marker that it still holds. */
const FLAT_AREA_HEIGHT = 2;
const NAMED_MARKERS = 12;
const GROUND_FIELDS = ["cost", "surface"] as const;
const MARKER_FIELDS = ["cost", "surface", "door", "water"] as const;
const CUBE_FACES = [
  0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3,
];

/** A file's objects, sorted by what they are for. */
export interface SortedObjects {
  parts: Part[];
  visible: MeshNode[];
  /** Those of `visible` that are water. */
  waters: Set<MeshNode>;
  objects: MapObject[];
  description: string;
  notes: string[];
}

function typeOf({ properties }: MeshNode): string {
  const type = ["type", "class", "role"]
    .map((name) => findProperty(properties, name))
    .find((value) => typeof value === "string");
  return String(type ?? "");
}

function purposeIn(words: readonly string[]): Purpose | undefined {
  return WORDS.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
}

/** The corners of the least convex shape round the pieces, seen from above. */
function outlineOf(pieces: readonly MeshPiece[]): Point[] {
  const tidy = (metres: number): number => Math.round(metres * 1e4) / 1e4 + 0;
  const points = pieces
    .flatMap(({ positions, indices }) =>
      Array.from(new Set(indices), (i) => ({ x: tidy(positions[3 * i]), y: tidy(positions[3 * i + 1]) })),
    )
    .sort((a, b) => a.x - b.x || a.y - b.y);
  const half = (sorted: Point[]): Point[] => {
    const hull: Point[] = [];
    for (const point of sorted) {
      while (hull.length > 1 && turnOf(hull[hull.length - 2], hull[hull.length - 1], point) <= 1e-9) hull.pop();
      hull.push(point);
    }
    return hull.slice(0, -1);
  };
  return [...half(points), ...half(points.toReversed())];
}

function turnOf(a: Point, b: Point, c: Point): number {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

function looksLike(purpose: Purpose, node: MeshNode): boolean {
  if (purpose === "water") return true;
  const { low, high } = extentOf([node]);
  const width = length(high[0] - low[0], high[1] - low[1]);
  if (purpose === "spawn" && width <= WIDEST_SPAWN) return true;
  if (purpose !== "door") return triangleCount([node]) <= SIMPLE_MESH;
  const outline = outlineOf(node.pieces);
  const area = outline.reduce((sum, point, i) => sum + turnOf(outline[0], outline.at(i - 1) ?? point, point) / 2, 0);
  return width <= WIDEST_DOOR && area <= THICKEST_DOOR * width && high[2] - low[2] > 1;
}

function statedPurposeOf(node: MeshNode, cell: CellSpec): Purpose | undefined {
  const isDoor = cell.door !== undefined && cell.door !== "none";
  return purposeIn(wordsOf(typeOf(node))) ?? (isDoor ? "door" : cell.water ? "water" : undefined);
}

/** What a group says of itself as a door or as water holds for its meshes, which have a shape where it has none. */
function handDown(nodes: readonly MeshNode[], cellOf: (node: MeshNode) => CellSpec): Map<MeshNode, MeshNode> {
  const groups = new Map<MeshNode, MeshNode>();
  for (const node of nodes) {
    const { parent, pieces } = node;
    if (pieces.length === 0 || parent?.pieces.length !== 0) continue;
    const purpose = statedPurposeOf(parent, cellOf(parent));
    if (purpose === "door" || purpose === "water") groups.set(node, parent);
  }
  return groups;
}

/** Its `type` counts before its name, and its name before its group's. Undefined for scenery. */
function purposeOf(node: MeshNode, cell: CellSpec): Purpose | undefined {
  const stated = statedPurposeOf(node, cell);
  if (stated) return stated;
  const words = wordsOf(node.name);
  const isThing = words.some((word) => THINGS.test(word));
  const groupWords = node.parent?.pieces.length === 0 ? wordsOf(node.parent.name) : [];
  if (node.pieces.length === 0) {
    if (node.isGroup) return undefined;
    const named = node.isCameraOrLight ? undefined : (purposeIn(words) ?? purposeIn(groupWords));
    // "Spawn_Tower" is a spawn, but "Door_Light" must not bar the way.
    const isMisnamed = isThing && (named === "door" || named === "water");
    return (isMisnamed ? undefined : named) ?? (cell.cost !== undefined || cell.surface ? "area" : "other");
  }
  // What is said to collide is scenery, whatever else its name says.
  if (isMarkedSolid(node) || isThing) return undefined;
  const isOfWater = node.pieces.every(({ material }) => wordsOf(material.name).join() === "water");
  const ending = purposeIn(words.slice(-1));
  const purpose =
    purposeIn(words.slice(0, 1)) ??
    // "Boss_Area" may well be the ground there, and "Bank_Door" is a door.
    (ending === "area" && !words.includes("trigger") ? undefined : ending) ??
    // A group named "Door" is its hinge.
    (groupWords.length === 1 && /s$|^door$/.test(groupWords[0]) ? purposeIn(groupWords) : undefined) ??
    (isOfWater ? "water" : undefined);
  return purpose && looksLike(purpose, node) ? purpose : undefined;
}

/** An empty is drawn as a cube that reaches one unit along each of its axes. */
function cubeOf({ origin, axes }: MeshNode): MeshPiece {
  const positions = Float64Array.from({ length: 24 }, (_, i) => {
    const name = (["x", "y", "z"] as const)[i % 3];
    return axes.reduce(
      (sum, axis, bit) => sum + (Math.floor(i / 3) & (1 << bit) ? axis[name] : -axis[name]),
      origin[name],
    );
  });
  return { positions, indices: Uint32Array.from(CUBE_FACES), material: PLAIN };
}

function objectOf(node: MeshNode, id: number, purpose: Purpose, volume: MeshPiece[]): MapObject {
  const { name, properties, origin, axes } = node;
  const role = purpose === "door" || purpose === "water" ? "area" : purpose;
  const common = { id: String(id), name, type: typeOf(node), layer: node.parent?.name ?? "", role, properties };
  const isScaled = axes.some(
    ({ x, y, z }) => Math.abs(length(length(x, y), z) - length(length(axes[0].x, axes[0].y), axes[0].z)) > 1e-3,
  );
  if (node.pieces.length === 0 && role !== "area" && !(role === "portal" && isScaled))
    return { ...common, shape: "point", ...origin, points: [{ x: origin.x, y: origin.y }] };
  const { low, high } = extentOf([{ ...node, pieces: volume }]);
  const middle = { x: (low[0] + high[0]) / 2, y: (low[1] + high[1]) / 2, z: low[2] };
  const heights = {
    minZ: low[2] - PAINT_REACH,
    maxZ: high[2] - low[2] < PAINT_REACH ? high[2] + FLAT_AREA_HEIGHT : high[2],
  };
  return { ...common, shape: "polygon", ...middle, ...heights, points: thickened(outlineOf(volume), middle) };
}

/** An upright plane has no inside, so it is given one that a body cannot step over. */
function thickened(outline: Point[], middle: Point): Point[] {
  if (outline.length > 2) return outline;
  const [a = middle, b = middle] = outline;
  const span = 2 * distance(a, b);
  const [dx, dy] = span > 0 ? [(b.y - a.y) / span, (a.x - b.x) / span] : [0, 0];
  return [a, b, b, a].map(({ x, y }, i) => (i < 2 ? { x: x + dx, y: y + dy } : { x: x - dx, y: y - dy }));
}

/** "surface_mud", for files that have no custom properties. */
function surfaceIn(name: string): CellSpec {
  const surface = /(?:^|[-_. ])surface[-_:= ]([\p{L}]{1,64})/iu.exec(name)?.[1];
  return surface === undefined ? {} : { surface: foldName(surface) };
}

function listed(names: readonly string[]): string {
  return (
    names.slice(0, NAMED_MARKERS).join(", ") +
    (names.length > NAMED_MARKERS ? ` and ${names.length - NAMED_MARKERS} more` : "")
  );
}

export function readLevel({ nodes, file }: MeshFile, option: LoadOptions["properties"]): SortedObjects {
  const reader = new PropertyReader(option);
  const groundOf = (name: string, properties: Properties, owner: () => string): CellSpec => {
    const { cost, surface } = { ...surfaceIn(name), ...reader.read(properties, owner, GROUND_FIELDS) };
    const walkable = findProperty(properties, "walkable") ?? true;
    return {
      ...(cost !== undefined && { cost }),
      ...(surface !== undefined && { surface }),
      ...(!isTrue(walkable) && { blocked: true }),
    };
  };
  const inherited = new Map<MeshNode | undefined, CellSpec>();
  const [meshes, visible, paints, objects]: [MeshNode[], MeshNode[], Part[], MapObject[]] = [[], [], [], []];
  const hollow: string[] = [];
  const waters = new Set<MeshNode>();
  const doors: MeshNode[] = [];
  const markOf = (node: MeshNode): CellSpec => reader.read(node.properties, () => labelOf(node), MARKER_FIELDS);
  const groupOf = handDown(nodes.filter(isImported), markOf);
  const groups = new Set(groupOf.values());
  for (const [id, node] of nodes.entries()) {
    if (!isImported(node) || groups.has(node)) continue;
    const group = groupOf.get(node);
    const marker = group
      ? { ...node, name: group.name, properties: { ...group.properties, ...node.properties } }
      : node;
    const ground = groundOf(node.name, node.properties, () => labelOf(node));
    inherited.set(node, { ...inherited.get(node.parent), ...ground });
    const { height: _, ...own } = { ...ground, ...markOf(marker) };
    const purpose = purposeOf(marker, own);
    if (purpose === undefined) {
      if (node.pieces.length > 0) meshes.push(node);
      continue;
    }
    const volume = node.pieces.length > 0 ? node.pieces : [cubeOf(node)];
    if (node.pieces.length > 0) hollow.push(show(node.name));
    objects.push(objectOf(marker, id, purpose, volume));
    if (purpose === "door" && node.pieces.length > 0) doors.push(node);
    if (purpose === "door") own.door ??= "shut";
    // Water that is only said to be there is as deep as the ground lies below it.
    if (purpose === "water" && /^true$/i.test(String(findProperty(marker.properties, "water")))) delete own.water;
    if (purpose === "water") waters.add(node);
    if (purpose === "water" && node.pieces.length > 0) visible.push(node);
    const use = purpose === "water" ? "water" : "paint";
    const isPaint = purpose === "water" || purpose === "door" || (purpose === "area" && Object.keys(own).length > 0);
    if (isPaint) for (const piece of volume) paints.push({ node, piece, cell: own, use });
  }
  const fittings = fittingsOf(doors, meshes);
  for (const { name } of fittings) hollow.push(show(name));
  const collision = chooseCollision(meshes.filter((node) => !fittings.has(node)));
  const solids = collision.solid.flatMap((node) =>
    node.pieces.map((piece): Part => {
      const { name, properties } = piece.material;
      const cell = { ...groundOf(name, properties, () => `a material of ${labelOf(node)}`), ...inherited.get(node) };
      return { node, piece, cell, use: "solid" };
    }),
  );
  reader.requireChosenFound(file);
  return {
    parts: [...solids, ...paints],
    visible: [...collision.visible, ...visible],
    waters,
    objects,
    description: collision.description,
    notes: [
      ...(hollow.length > 0
        ? [`These meshes are taken as markers, doors or water, and are not solid: ${listed(hollow)}.`]
        : []),
      ...reader.notes,
    ],
  };
}
