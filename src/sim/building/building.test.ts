import { expect, test } from "vitest";
import { createZone, Terrain } from "../../index.ts";

const kinds = { walker: { speed: 4 } };

/** A yard of so many metres a side in the corner of a larger land, with a gate of 1 m in its eastern wall. */
function yard(side, cellSize) {
  const isWall = (x, y) => (x === side && y <= side && y !== 5) || (y === side && x <= side);
  const cellAt = (x, y) => ({ blocked: isWall(Math.floor(x), Math.floor(y)) });
  const terrain = Terrain.fromFunction({ x: 0, y: 0, width: 300, height: 160 }, cellAt, { cellSize });
  const zone = createZone({ terrain, kinds });
  const [inside] = [side - 3, side + 3].map((x) => zone.spawn("walker", { at: { x, y: 9 } }));
  const sealed = () => zone.canPlace({ x: side, y: 5, width: 1, height: 1 }).sealsIn.map(({ id }) => id);
  return { terrain, inside, sealed };
}

test.each([1, 0.25])("canPlace looks as far with cells of %f m, and follows edits", (cellSize) => {
  const { terrain, inside, sealed } = yard(100, cellSize);
  expect(sealed()).toEqual([inside.id]);
  for (let i = 0; i < 1 / cellSize ** 2; i++)
    terrain.setBlocked(40 + ((i * cellSize) % 1), 100 + Math.floor(i * cellSize) * cellSize, false);
  expect(sealed()).toEqual([]);
  expect(yard(132, 1).sealed()).toEqual([]);
});

test("putting aside those who are built on is paid for out of the creatures' budget", () => {
  const zone = createZone({ terrain: Terrain.flat(40, 40), kinds, search: { nodesPerTick: 400 } });
  zone.spawn("walker", { at: { x: 20.5, y: 20.5 } });
  const cells = Array.from({ length: 121 }, (_, i) => [15 + (i % 11), 15 + Math.floor(i / 11)]);
  for (const [x, y] of [...cells.slice(0, 60), ...cells.slice(61), cells[60]]) zone.terrain.setBlocked(x, y, true);
  const spent = Array.from({ length: 20 }, () => {
    zone.step();
    return zone.stats.search.nodesLastTick;
  });
  expect([spent[0], Math.max(...spent), spent.at(-1)]).toEqual([200, 200, 0]);
});
