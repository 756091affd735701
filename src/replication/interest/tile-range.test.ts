import { expect, test } from "vitest";
import { Random } from "../../base/random.ts";
import { covers } from "../../protocol/view.ts";
import { TileRange } from "./tile-range.ts";

const GRID = Array.from({ length: 25 * 25 }, (_, i) => ({ x: (i % 25) - 12, y: Math.floor(i / 25) - 12 }));

test("a cover has just the tiles that the protocol says its view covers", () => {
  const random = new Random(1);
  const anyView = () =>
    random.below(10) === 0
      ? undefined
      : { x: random.below(200) - 100, y: random.below(200) - 100, radius: random.below(2) * random.between(0, 220) };
  for (let round = 0; round < 100; round++) {
    const views = [anyView(), anyView()];
    const [cover, other] = views.map((view) => new TileRange(view));
    const expected = GRID.filter(({ x, y }) => covers(views[0], x, y));
    const [all, outside] = [[], []];
    cover.walk((x, y) => all.push({ x, y }));
    cover.walk((x, y) => outside.push({ x, y }), other);
    expect([all, cover.size]).toEqual([expected, expected.length]);
    expect(GRID.filter(({ x, y }) => cover.has(x, y))).toEqual(expected);
    expect(outside).toEqual(expected.filter(({ x, y }) => !covers(views[1], x, y)));
  }
});
