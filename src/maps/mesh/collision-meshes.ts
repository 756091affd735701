// Which objects are seen and which are bumped into, by the names that Godot and Unreal use.
import { findProperty, foldName, isTrue } from "../input/names.ts";
import { type MeshNode, normalOf } from "./mesh.ts";

const GODOT = /[-_$](col|convcol|colonly|convcolonly|noimp|navmesh|occonly)(?:[._]?\d+)?$/i;
const UNREAL = /^(?:UCX|UBX|USP|UCP)_(.*)$/i;
const COLLISION_PROPERTIES = ["collision", "collides", "solid"];

export interface CollisionMeshes {
  visible: MeshNode[];
  solid: MeshNode[];
  /** In words. */
  description: string;
}

function suffixOf(node: MeshNode): string {
  return GODOT.exec(node.name)?.[1].toLowerCase() ?? "";
}

/** Whether neither it nor anything above it is marked as no part of the level. */
export function isImported(node: MeshNode): boolean {
  for (let at: MeshNode | undefined = node; at; at = at.parent)
    if (/^(noimp|navmesh|occonly)$/.test(suffixOf(at))) return false;
  return true;
}

/** What the nearest custom property says, if any does. */
function saysSolid(node: MeshNode): boolean | undefined {
  for (let at: MeshNode | undefined = node; at; at = at.parent) {
    const { properties } = at;
    const value = COLLISION_PROPERTIES.map((name) => findProperty(properties, name)).find((each) =>
      /^(true|false|0|1)$/i.test(String(each)),
    );
    if (value !== undefined) return isTrue(value);
  }
  return undefined;
}

/** The names that the visible object of a collision mesh may have, best first. Undefined for any other mesh. */
function namesReplacedBy(node: MeshNode): string[] | undefined {
  const unreal = UNREAL.exec(node.name)?.[1];
  // Unreal numbers an object's hulls as in "_00", and Blender its copies as in ".001".
  if (unreal !== undefined)
    return [
      unreal,
      unreal.replace(/_\d+(?=\.\d+$)/, ""),
      unreal.replace(/[._]\d+$/, ""),
      unreal.replace(/_\d+\.\d+$/, ""),
    ].map(foldName);
  if (!suffixOf(node).endsWith("only")) return undefined;
  const base = node.name.replace(GODOT, "");
  return [
    base + (/[._]?\d+$/.exec(node.name)?.[0] ?? ""),
    base,
    base.replace(/[-_. ]?(collision|collider|col)$/i, ""),
  ].map(foldName);
}

/** Whether its name or a property says that it is solid. A door with a collision mesh of its own is still a door. */
export function isMarkedSolid(node: MeshNode): boolean {
  return saysSolid(node) ?? (!/door/i.test(node.name) && (UNREAL.test(node.name) || suffixOf(node) !== ""));
}

/** Square metres, seen from above. */
function coverOf(nodes: readonly MeshNode[]): number {
  const normal = new Float64Array(3);
  let area = 0;
  for (const piece of nodes.flatMap(({ pieces }) => pieces)) {
    for (let first = 0; first < piece.indices.length; first += 3) {
      normalOf(piece, first, normal);
      area += Math.abs(normal[2]) / 2;
    }
  }
  return area;
}

/**
 * A collision mesh takes the place of the object that it is named after, or else of its parent. In Godot nothing else is
 * solid, and that is followed where the objects that have a suffix make up the ground by themselves.
 */
export function chooseCollision(meshes: readonly MeshNode[]): CollisionMeshes {
  const names = new Set(meshes.map(({ name }) => foldName(name)));
  const proxies = new Set<MeshNode>();
  const replaced = new Set<string | MeshNode | undefined>();
  let hasOwnSuffix = false;
  for (const node of meshes) {
    const wanted = namesReplacedBy(node);
    const name = wanted?.find((each) => names.has(each));
    if (wanted) proxies.add(node);
    if (wanted) replaced.add(name ?? node.parent);
    hasOwnSuffix ||= suffixOf(node) !== "" && name === undefined;
  }
  const visible = meshes.filter((node) => !proxies.has(node));
  const isMarked = (node: MeshNode): boolean => proxies.has(node) || suffixOf(node) !== "";
  const unmarked = visible.filter(
    (node) => !isMarked(node) && !replaced.has(node) && !replaced.has(foldName(node.name)),
  );
  const marked = meshes.filter(isMarked);
  const onlyMarked = hasOwnSuffix && coverOf(marked) >= 0.75 * coverOf(unmarked);
  const usual = new Set(onlyMarked ? marked : [...marked, ...unmarked]);
  const solid = meshes.filter((node) => saysSolid(node) ?? usual.has(node));
  if (onlyMarked)
    return { visible, solid, description: "as in Godot, only objects with a suffix such as -col are solid" };
  const description =
    proxies.size > 0
      ? "triangles are solid, and collision meshes take the place of their objects"
      : "every triangle is solid";
  return { visible, solid, description };
}
