import { expect, test } from "vitest";
import { Random } from "../../base/random.ts";
import { covers } from "../../protocol/view.ts";
import { TileRange } from "./tile-range.ts";

const GRID = Array.from({ length: 25 * 25 }, (_, i) => ({ x: (i % 25) - 12, y: Math.floor(i / 25) - 12 }));

test("a cover has just the cells that the protocol says its view covers", () => {
  const random = new Random(1);
  const anyView = () =>
    random.below(10) === 0
      ? undefined
      : { x: random.below(200) - 100, y: random.below(200) - 100, radius: random.below(2) * random.between(0, 220) };
  for (let round = 0; round < 100; round++) {
    const views = [anyView(), anyView()];
    const [cover, other] = views.map((view) => new TileRange(view, (x, y) => ({ x, y })));
    const expected = GRID.map((cell) => (covers(views[0], cell.x, cell.y) ? cell : undefined));
    expect(cover.cells).toEqual(expected.filter(Boolean));
    expect(GRID.map(({ x, y }) => cover.cellAt(x, y))).toEqual(expected);
    const outside = [];
    cover.forEachOutside(other, (cell) => outside.push(cell));
    expect(outside).toEqual(cover.cells.filter(({ x, y }) => !covers(views[1], x, y)));
  }
});
