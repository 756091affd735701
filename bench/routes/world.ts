// A world of many maps, each a row of sealed rooms with furniture in them, joined by doors at random.
import type { Point } from "../../src/base/point.ts";
import { hashIntegers, Random } from "../../src/base/random.ts";
import { Terrain } from "../../src/index.ts";
import type { Portal } from "../../src/server/game/world.ts";

export const ROOMS = 4;
/** Metres a side. */
const ROOM = 24;

export interface DoorWorld {
  names: string[];
  portals: Portal[][];
  terrainOf(map: number): Terrain;
  /** An open point. Rooms are numbered across the world. */
  middleOf(room: number): Point & { map: string };
}

/** Every room hangs off an earlier one, so all can be reached. The other doors join any two. Each has one that leads back. */
export function doorWorld(maps: number, doors: number, seed: number): DoorWorld {
  const random = new Random(seed);
  const names = Array.from({ length: maps }, (_, map) => `map${map}`);
  const portals = names.map((): Portal[] => []);
  const counts = new Array<number>(maps * ROOMS).fill(0);
  const spotIn = (room: number, x: number, y: number): Point & { map: string } => ({
    map: names[room % maps],
    x: ROOM * Math.floor(room / maps) + x + 0.5,
    y: y + 0.5,
  });
  for (let pair = 1; pair <= doors / 2; pair++) {
    const first = pair < counts.length ? pair : random.below(counts.length);
    const rooms = [first, random.below(Math.min(pair, counts.length))];
    const places = rooms.map((room) => counts[room]++);
    const [xs, ys] = [places.map((place) => 1 + ((7 * place) % 21)), places.map((place) => (place % 2) * (ROOM - 2))];
    for (const [here, there] of [
      [0, 1],
      [1, 0],
    ]) {
      const { x, y } = spotIn(rooms[here], xs[here], ys[here]);
      const portal = spotIn(rooms[there], xs[there], ys[there] + 1);
      portals[rooms[here] % maps].push({ name: `door ${pair}`, x, y, radius: 0.5, portal });
    }
  }
  const terrainOf = (map: number): Terrain =>
    Terrain.fromFunction({ x: 0, y: 0, width: ROOMS * ROOM, height: ROOM }, (x, y) => {
      const isFurniture =
        x % 4 >= 2 && y % 4 >= 2 && y > 3 && y < ROOM - 3 && hashIntegers(x >> 2, y >> 2, map) % 2 === 0;
      return { blocked: x % ROOM === ROOM - 1 || isFurniture };
    });
  return { names, portals, terrainOf, middleOf: (room) => spotIn(room, 12, 12) };
}
