// A file's units and its up, as the caller states them or as its triangles suggest.
import type { LoadOptions } from "../load-options.ts";
import { MapOptionError } from "../map-error.ts";
import { extentOf, type MeshFile, type MeshNode, moveNodes, normalOf } from "./mesh.ts";

/** Units. Walls that are mostly this high, with nothing as low as `SMALL_WALL` among them, are not in metres. */
const [GIANT_WALL, SMALL_WALL] = [60, 4];
const GIANT_LEVEL = 300;

export function inMetres(mesh: MeshFile, { scale = 1, up = "y" }: Pick<LoadOptions, "scale" | "up">): MeshFile {
  if (scale === 1 && up === "y") return mesh;
  // A file with z up has been read with its y as height, and its y runs north.
  const move = (x: number, y: number, z: number) => ({
    x: x * scale,
    y: (up === "z" ? -z : y) * scale,
    z: (up === "z" ? y : z) * scale,
  });
  return { ...mesh, nodes: moveNodes(mesh.nodes, move) };
}

/** Areas: of what faces along y or z, of upright triangles, and of those the very high and the very low. */
function survey(
  nodes: readonly MeshNode[],
): Record<"alongY" | "alongZ" | "walls" | "giantWalls" | "smallShare", number> {
  const normal = new Float64Array(3);
  let [alongY, alongZ, walls, giantWalls, upright, small] = [0, 0, 0, 0, 0, 0];
  for (const piece of nodes.flatMap(({ pieces }) => pieces)) {
    const { positions, indices } = piece;
    for (let first = 0; first < indices.length; first += 3) {
      normalOf(piece, first, normal);
      const area = Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
      if (Math.abs(normal[1]) > 0.8 * area) alongY += area;
      if (Math.abs(normal[2]) > 0.8 * area) alongZ += area;
      if (Math.abs(normal[2]) >= 0.1 * area) continue;
      const a = positions[3 * indices[first] + 2];
      const b = positions[3 * indices[first + 1] + 2];
      const c = positions[3 * indices[first + 2] + 2];
      const height = Math.max(a, b, c) - Math.min(a, b, c);
      walls += area;
      upright++;
      if (height >= GIANT_WALL) giantWalls += area;
      if (height < SMALL_WALL) small++;
    }
  }
  return { alongY, alongZ, walls, giantWalls, smallShare: small / Math.max(1, upright) };
}

/** Refuses a level that is plainly on its side or in centimetres, unless the caller has said how it is. Returns notes. */
export function requirePlausible(nodes: readonly MeshNode[], file: string, { scale, up }: LoadOptions): string[] {
  const { low, high } = extentOf(nodes);
  const [wide, long, tall] = high.map((most, axis) => most - low[axis]);
  const size = `${[wide, long].map(Math.round).join(" × ")} m and ${Math.round(tall)} m high`;
  const { alongY, alongZ, walls, giantWalls, smallShare } = survey(nodes);
  const thinness = long / Math.min(wide, tall);
  if (up === undefined && ((thinness < 1 / 3 && alongY > alongZ / 2) || (thinness < 0.6 && alongY > 1.25 * alongZ))) {
    const cause = `${file} seems to have z up: with y up it would be ${size}`;
    throw new MapOptionError(
      "wrong-units",
      (spell) => `${cause}. Pass ${spell({ up: "z" })}, or ${spell({ up: "y" })} if that is right.`,
    );
  }
  const isVast = scale === undefined && Math.max(wide, long) >= GIANT_LEVEL;
  if (isVast && walls > alongZ / 100 && giantWalls > walls / 2 && smallShare < 0.25) {
    const cause = `${file} seems to be in centimetres: in metres it would be ${size}`;
    throw new MapOptionError(
      "wrong-units",
      (spell) => `${cause}. Pass ${spell({ scale: 0.01 })}, or ${spell({ scale: 1 })} if that is right.`,
    );
  }
  return [
    ...(up === undefined && thinness < 0.75 && alongY > alongZ
      ? [`It is ${size}. If it has z up, set the option up to "z".`]
      : []),
    ...(isVast && Math.max(wide, long) >= 1000
      ? [`It is ${size}. If it is in centimetres, set the option scale to 0.01.`]
      : []),
  ];
}
