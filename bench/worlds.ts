// Times generating a world, making its chunks and planning courses over it. Arguments: [size] [seed].
import type { Point } from "../src/base/point.ts";
import { Random } from "../src/base/random.ts";
import { CoursePlanner } from "../src/nav/roads/course-planner.ts";
import { CHUNK_SHIFT } from "../src/terrain/chunk.ts";
import { readMover } from "../src/terrain/walk/mover.ts";
import { generateWorld } from "../src/worldgen/index.ts";

const CHUNKS = 3000;
const COURSES_BETWEEN_PLACES = 100_000;
const COURSES_OFF_ROAD = 500;

function microsecondsEach(count: number, job: () => void): string {
  const start = performance.now();
  for (let done = 0; done < count; done++) job();
  return `${(((performance.now() - start) * 1000) / count).toFixed(0)} µs`;
}

export async function run([size = "128000", seed = "1"]: string[]): Promise<void> {
  const start = performance.now();
  const { terrain, roads, places, overview } = generateWorld({ seed: Number(seed), size: Number(size) });
  const { graph } = roads;
  console.log(`Generated ${size} m in ${((performance.now() - start) / 1000).toFixed(2)} s`);
  console.log(`${places.length} places, ${graph.nodes.length} nodes, ${graph.edgeCount} edges`);

  const random = new Random(1);
  const anyPlace = (): Point => places[random.below(places.length)];
  const anyDryPoint = (): Point => {
    const point = { x: random.between(0, Number(size)), y: random.between(0, Number(size)) };
    return overview(point.x, point.y).water > 0 ? anyDryPoint() : point;
  };
  const makeChunkAt = ({ x, y }: Point): void =>
    void terrain.store.source.makeChunk(x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
  console.log(`A chunk on land: ${microsecondsEach(CHUNKS, () => makeChunkAt(anyDryPoint()))}`);
  console.log(`A chunk at a place: ${microsecondsEach(CHUNKS, () => makeChunkAt(anyPlace()))}`);

  const planner = new CoursePlanner(graph, terrain);
  const [rules, blocked] = [readMover(), new Set<number>()];
  const timeCourses = (count: number, pick: () => Point): string => {
    let work = 0;
    const time = microsecondsEach(count, () => {
      work += planner.begin({ from: pick(), to: pick(), rules, blocked }).advance(Infinity);
    });
    return `${time} and ${Math.round(work / count)} units of work, over ${count} courses`;
  };
  console.log(`A course between places: ${timeCourses(COURSES_BETWEEN_PLACES, anyPlace)}`);
  console.log(`A course between points off the road: ${timeCourses(COURSES_OFF_ROAD, anyDryPoint)}`);
  console.log(`Memory: ${(process.memoryUsage.rss() / 2 ** 20).toFixed(0)} MB`);
}
