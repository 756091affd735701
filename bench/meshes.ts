// Levels from 3D tools: `npm run bench -- meshes [FILE...]`. It loads a generated town of 500,000 triangles in each format,
// and searches it beside Detour. Given files, it searches those instead. All times are the process's CPU time.
import { KHRDracoMeshCompression } from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { init, NavMeshQuery, setRandomSeed, type Vector3 } from "recast-navigation";
import { generateSoloNavMesh } from "recast-navigation/generators";
import { distance } from "../src/base/point.ts";
import { Random } from "../src/base/random.ts";
import { findPath, prepareSearch, type Terrain } from "../src/index.ts";
import { loadMap, loadMesh, type MapSource } from "../src/maps/node.ts";
import { box, house, objOf, placed, quad, Scene, type Soup } from "../test/support/levels.ts";

const TRIANGLES = 500_000;
/** Metres. */
const [SIDE, PLOT] = [200, 25];
const TRIPS = 200;
const ROUNDS = 15;
const mover = { radius: 0.3, height: 1.8, climb: 0.5, drop: 0.5 };
const RECAST = {
  cs: 0.3,
  ch: 0.1,
  walkableRadius: 1,
  walkableHeight: 18,
  walkableClimb: 5,
  walkableSlopeAngle: 45,
  maxEdgeLen: 40,
};
const DETOUR = { halfExtents: { x: 0.5, y: 1, z: 0.5 }, maxPathPolys: 2048, maxStraightPathPoints: 1024 };

/** Rolling ground with a house of two storeys on every plot, turned at random, and crates between them. */
function town(): Record<string, Soup> {
  const random = new Random(1);
  const heightAt = (x: number, z: number): number => 1.2 * Math.sin(x / 25) * Math.cos(z / 31);
  const { Ground: _, ...rooms } = house();
  const objects: Record<string, Soup> = {};
  for (let plot = 0; plot < (SIDE / PLOT) ** 2; plot++) {
    const [x, z] = [(plot % (SIDE / PLOT)) + 0.5, Math.floor(plot / (SIDE / PLOT)) + 0.5].map((at) => at * PLOT);
    objects[`House${plot}`] = placed(Object.values(rooms).flat(), random.between(0, 7), [x, heightAt(x, z) - 0.3, z]);
    for (let crate = 0; crate < 4; crate++) {
      const [atX, atZ] = [x + random.between(-12, 12), z + random.between(9.5, 12)];
      objects[`Crate${plot}_${crate}`] = placed(box([0, -0.3, 0], [1, 1, 1]), random.between(0, 7), [
        atX,
        heightAt(atX, atZ),
        atZ,
      ]);
    }
  }
  const across = Math.ceil(Math.sqrt((TRIANGLES - Object.values(objects).flat().length / 3) / 2));
  const corner = (i: number, j: number): number[] => {
    const [x, z] = [(i * SIDE) / across, (j * SIDE) / across];
    return [x, heightAt(x, z), z].map((metres) => Math.round(metres * 1e4) / 1e4);
  };
  objects.Ground = Array.from({ length: across * across }, (_, at) => {
    const [i, j] = [at % across, Math.floor(at / across)];
    return quad(corner(i, j), corner(i, j + 1), corner(i + 1, j + 1), corner(i + 1, j));
  }).flat();
  return objects;
}

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

async function timed<Result>(work: () => Result): Promise<[Awaited<Result>, number]> {
  const before = cpuMs();
  return [await work(), cpuMs() - before];
}

function readAll(terrain: Terrain): void {
  const { x, y, width, height } = terrain.bounds;
  for (let j = 0; j < height; j++) for (let i = 0; i < width; i++) terrain.isBlocked(x + i, y + j);
}

async function loadEachFormat(): Promise<Uint8Array> {
  const objects = town();
  const scene = new Scene(objects);
  const glb = await scene.glb();
  scene.document.createExtension(KHRDracoMeshCompression).setRequired(true);
  scene.io.registerDependencies({ "draco3d.encoder": await draco.createEncoderModule() });
  const rows = [];
  for (const [format, bytes] of Object.entries({ GLB: glb, "GLB, Draco": await scene.glb(), OBJ: objOf(objects) })) {
    const [{ terrain }, loading] = await timed(() => loadMap(bytes));
    const [, tracing] = await timed(() => readAll(terrain));
    rows.push({
      format,
      MB: Math.round(bytes.length / 1e6),
      "loadMap, ms": Math.round(loading),
      "tracing every chunk, ms": Math.round(tracing),
    });
  }
  console.table(rows);
  return glb;
}

async function detourOf(source: MapSource): Promise<NavMeshQuery> {
  const [positions, indices]: number[][] = [[], []];
  for (const piece of (await loadMesh(source)).contents.nodes.flatMap(({ pieces }) => pieces)) {
    const first = positions.length / 3;
    for (let at = 0; at < piece.positions.length; at += 3)
      positions.push(piece.positions[at], piece.positions[at + 2], piece.positions[at + 1]);
    for (const index of piece.indices) indices.push(first + index);
  }
  const built = generateSoloNavMesh(positions, indices, RECAST);
  if (!built.success) throw new Error(`Recast could not build the level: ${built.error}`);
  return new NavMeshQuery(built.navMesh, { maxNodes: 65_535 });
}

/** Between Detour's random points, where both find a way. The two take turns, and the median round counts. */
async function searchBesideDetour(level: string, source: MapSource): Promise<object> {
  const [query, building] = await timed(() => detourOf(source));
  const { terrain } = await loadMap(source);
  const [, preparing] = await timed(() => prepareSearch(terrain, mover));
  const ours = ({ x, y, z }: Vector3) => ({ x, y: z, z: y });
  const wayfare = ([from, to]: Vector3[]) => findPath(terrain, ours(from), ours(to), { mover });
  const detour = ([from, to]: Vector3[]) => query.computePath(from, to, DETOUR).path;
  const trips: Vector3[][] = [];
  setRandomSeed(1);
  for (let tries = 0; trips.length < TRIPS && tries < 20 * TRIPS; tries++) {
    const trip = [query.findRandomPoint().randomPoint, query.findRandomPoint().randomPoint];
    const end = detour(trip).at(-1);
    if (
      end &&
      distance(ours(end), ours(trip[1])) < 0.5 &&
      Math.abs(end.y - trip[1].y) < 1 &&
      wayfare(trip).status === "found"
    )
      trips.push(trip);
  }
  const rounds: number[][] = [];
  for (let round = 0; round < ROUNDS; round++)
    rounds.push([(await timed(() => trips.map(wayfare)))[1], (await timed(() => trips.map(detour)))[1]]);
  const [own, theirs] = rounds
    .sort((a, b) => a[0] / a[1] - b[0] / b[1])
    [ROUNDS >> 1].map((ms) => (1000 * ms) / trips.length);
  return {
    level,
    "prepareSearch, ms": Math.round(preparing),
    "Recast, ms": Math.round(building),
    "Wayfare, µs": Math.round(own),
    "Detour, µs": Math.round(theirs),
    "times as fast": Number((theirs / own).toFixed(2)),
  };
}

export async function run(files: string[]): Promise<void> {
  await init();
  const rows = files.length === 0 ? [await searchBesideDetour("town", await loadEachFormat())] : [];
  for (const file of files) rows.push(await searchBesideDetour(file, file));
  console.table(rows);
}
