import { expect } from "vitest";
import { createRoads, createZone, Terrain } from "../../src/index.ts";
import { centre, drawRows } from "./grounds.ts";

export const KINDS = { walker: { speed: 4 }, horse: { speed: 10 } };

export function steps(zone, count, eachTick = () => {}) {
  for (let tick = 0; tick < count; tick++) {
    zone.step();
    eachTick();
  }
}

/** Returns the ticks that it took. */
export function stepUntil(zone, done, limit = 2000, eachTick = () => {}) {
  const start = zone.tick;
  while (!done() && zone.tick - start < limit) steps(zone, 1, eachTick);
  expect(done(), `not done after ${limit} ticks`).toBeTruthy();
  return zone.tick - start;
}

/** Returns the reason. */
export function finish(zone, order, limit = 2000, eachTick = () => {}) {
  stepUntil(zone, () => order.end, limit, eachTick);
  return order.end.reason;
}

export function codeOf(mistake) {
  try {
    mistake();
  } catch (error) {
    return error.code;
  }
  return "nothing was thrown";
}

export function openZone(width = 40, height = 40, options = {}) {
  return createZone({ terrain: Terrain.flat(width, height), kinds: KINDS, ...options });
}

const BANKS = { home: [20, 40], market: [780, 40], nw: [380, 40], ne: [420, 40], sw: [380, 440], se: [420, 440] };
const WAYS = [
  "home nw road",
  "nw ne bridge",
  "ne market road",
  "home sw road",
  "sw se bridge",
  "se market road",
  "nw sw wild",
  "ne se wild",
];
const riverland = Terrain.fromRows(
  drawRows(800, 480, (x, y) => (x >= 392 && x < 408 && Math.abs(y - 40) > 2 && Math.abs(y - 440) > 2 ? "~" : ".")),
  { "~": { water: 3 } },
);

/** A river with a bridge "nw-ne" on the straight way from home to market, and another, "sw-se", far downstream. */
export function riverWorld(options = {}) {
  const roads = createRoads({
    nodes: Object.entries(BANKS).map(([id, [x, y]]) => ({ id, ...centre(x, y) })),
    edges: WAYS.map((way) => way.split(" ")).map(([from, to, kind]) => ({ id: `${from}-${to}`, from, to, kind })),
  });
  const zoneOptions = { terrain: riverland.fork(), roads, kinds: KINDS, ...options };
  const zone = createZone(zoneOptions);
  const setBridge = (standing) => {
    for (let x = 392; x < 408; x++)
      for (let y = 38; y <= 42; y++) zone.terrain.setCell(x, y, { water: standing ? 0 : 3 });
  };
  return { zone, zoneOptions, setBridge, home: centre(20, 40), market: centre(780, 40), bridge: centre(400, 40) };
}
