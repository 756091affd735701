// Ground with every kind of floor, and a kind for every rule of movement.
import type { Random } from "../../src/base/random.ts";
import { Terrain } from "../../src/index.ts";
import { SIDES } from "../../src/terrain/cell.ts";

/** It straddles the origin, so that coordinates and tiles are negative too. */
const BOUNDS = { x: -8, y: -4, width: 20, height: 16 };

const MOVERS = {
  walker: {},
  point: { radius: 0, height: 0.8, climb: 0.4, drop: 0.5 },
  stout: { radius: 0.5, opensDoors: true, surfaces: { road: { speed: 1.3, cost: 0.5 }, mud: "forbidden" } },
  wide: { radius: 0.8, climb: 1.5, surfaces: { mud: { speed: 0.4 } } },
  giant: { radius: 1.2, climb: 3, swims: true },
  careful: { maxSlope: 0.3, wade: 0.2 },
  swimmer: { swims: true, dive: 4, drop: 1 },
  fish: { swims: "only", wade: 0.4, height: 0.6 },
  bird: { flies: true, altitude: 1.3, height: 0.5 },
  griffin: { flies: "when-needed", radius: 0.6 },
};
const TILE_MOVERS = { rook: { movement: "tiles-4" }, queen: { movement: "tiles-8", climb: 0.4 } };

export function roughKinds(cellSize: number) {
  const movers = Object.entries({ ...MOVERS, ...(cellSize === 1 && TILE_MOVERS) });
  return Object.fromEntries(
    movers.map(([name, mover]) => [name, { speed: 4, maxSpeed: 10, solid: true, jumpHeight: 1.3, ...mover }]),
  );
}

export function roughGround(random: Random, cellSize: number): Terrain {
  const terrain = Terrain.fromFunction(BOUNDS, () => ({}), { cellSize });
  const side = () => [SIDES[random.below(4)]];
  // Each is given the metres from its western edge.
  const features = [
    [1, () => [{ blocked: true }]],
    [1, () => [{ walls: side() }]],
    [1, () => [{ oneWay: side(), ladder: 2 }]],
    [2, () => [{ door: ["open", "shut", "locked"][random.below(3)] }]],
    [4, () => [{ surface: "road" }]],
    [3, () => [{ surface: "mud", cost: 2.5, water: 0.125 }]],
    [6, () => [{ height: -2.5, water: 2.25 }]],
    [3, () => [{ height: 0.75, headroom: 2.25 }]],
    [3, () => [{ height: 2.25, jumps: [{ dx: 2, dy: -1, dz: -1 }] }]],
    [5, (east) => [{ height: 0.5 * east, rise: { x: 0.5 * cellSize, y: 0 } }]],
    [2, (east) => [{ height: east, rise: { x: cellSize, y: 0.75 * cellSize } }]],
    [4, (east) => [{ height: 0.4 * east }]],
    [5, (east) => [{}, { height: 0.75 + 0.5 * east, rise: { x: 0.5 * cellSize, y: 0 } }]],
    [
      3,
      () => [
        { height: -1.5, water: 1.25 },
        { height: 0.5, surface: "plank" },
      ],
    ],
  ];
  for (const [metres, floorsAt] of [...features, ...features.slice(0, 4), ...features]) {
    const [width, height] = [metres, 1 + random.below(metres)];
    const left = BOUNDS.x + cellSize * random.below((BOUNDS.width - width) / cellSize);
    const top = BOUNDS.y + cellSize * random.below((BOUNDS.height - height) / cellSize);
    for (let y = cellSize / 2; y < height; y += cellSize)
      for (let x = cellSize / 2; x < width; x += cellSize) terrain.setFloors(left + x, top + y, floorsAt(x));
  }
  return terrain;
}

export function anywhere(random: Random) {
  const { x, y, width, height } = BOUNDS;
  return { x: x + random.below(16 * width) / 16, y: y + random.below(16 * height) / 16 };
}
