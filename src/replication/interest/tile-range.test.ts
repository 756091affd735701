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
    const [cover, other] = views.map((view) => new TileRange(view, (x, y) => ({ x, y })));
    const expected = GRID.map((tile) => (covers(views[0], tile.x, tile.y) ? tile : undefined));
    expect(cover.tiles).toEqual(expected.filter(Boolean));
    expect(GRID.map(({ x, y }) => cover.tileAt(x, y))).toEqual(expected);
    const outside = [];
    cover.forEachOutside(other, (tile) => outside.push(tile));
    expect(outside).toEqual(cover.tiles.filter(({ x, y }) => !covers(views[1], x, y)));
  }
});
