// Times planning across a world of many maps, from their stored surveys. Arguments: [maps] [doors] [seed].
import { decodeData, encodeData } from "../src/base/plain-data.ts";
import { Random } from "../src/base/random.ts";
import { planItinerary } from "../src/nav/atlas/itinerary.ts";
import type { MapSurvey } from "../src/nav/atlas/survey.ts";
import { SurveyedMap } from "../src/nav/atlas/surveyed-map.ts";
import { Budget, UNLIMITED } from "../src/nav/budget.ts";
import { areaOf, surveyMap } from "../src/server/atlas/map-surveys.ts";
import { readMover } from "../src/terrain/walk/mover.ts";
import { doorWorld, ROOMS } from "./routes/world.ts";

const PLANS = 500;
const WARM_UP = 50;

/** Of this thread and the collector's, so that other work on the machine does not count. */
function cpuMsOf(job: () => void): number {
  const start = process.cpuUsage();
  job();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

function tell(what: string, times: number[]): void {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): string => sorted[Math.floor(share * (sorted.length - 1))].toFixed(2);
  const mean = times.reduce((sum, ms) => sum + ms) / times.length;
  console.log(`${what}: mean ${mean.toFixed(2)}, median ${at(0.5)}, 95th percentile ${at(0.95)} ms of CPU`);
}

export async function run([maps = "500", doors = "5000", seed = "1"]: string[]): Promise<void> {
  const world = doorWorld(Number(maps), Number(doors), Number(seed));
  const known = new Map<string, SurveyedMap>();
  let bytes = 0;
  const surveyTimes = world.names.map((map, i) =>
    cpuMsOf(() => {
      const budget = Object.assign(new Budget(), { left: UNLIMITED });
      const areas = world.portals[i].map(areaOf);
      const facts = { map, terrain: world.terrainOf(i), hasRoads: false, areas, entrance: undefined };
      const stored = encodeData(surveyMap(facts, readMover(), budget).next().value);
      bytes += stored.length;
      known.set(map, new SurveyedMap(map, decodeData(stored) as MapSurvey));
    }),
  );
  const doorCount = [...known.values()].reduce((sum, { survey }) => sum + survey.doors.length, 0);
  console.log(
    `${known.size} maps of ${ROOMS} rooms, ${doorCount} doors, ${(bytes / 2 ** 20).toFixed(1)} MB of surveys`,
  );
  tell("Surveying a map", surveyTimes);

  const random = new Random(Number(seed));
  const anyRoom = (): ReturnType<typeof world.middleOf> => world.middleOf(random.below(known.size * ROOMS));
  const rules = { nearest: false, movement: "free", mapNamed: (name: string) => known.get(name) } as const;
  let stages = 0;
  const plan = (isRefused: boolean): number => {
    const [from, to] = [anyRoom(), anyRoom()];
    return cpuMsOf(() => {
      const found = planItinerary({ ...rules, from, to, admits: (door) => !isRefused || door.to.map !== to.map });
      if (!isRefused && !found.stages) throw new Error("A room that doors lead to was not reached.");
      stages += found.stages?.length ?? 0;
    });
  };
  for (let i = 0; i < WARM_UP; i++) plan(false);
  stages = 0;
  const times = Array.from({ length: PLANS }, () => plan(false));
  tell(`A route between two rooms, of ${(stages / PLANS).toFixed(1)} stages, each traced`, times);
  tell(
    "A refusal, which searches the whole world",
    Array.from({ length: PLANS }, () => plan(true)),
  );
}
