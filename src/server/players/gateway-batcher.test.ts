import { expect, test } from "vitest";
import { Random } from "../../base/random.ts";
import { BitWriter } from "../../protocol/bits/bit-writer.ts";
import { assembleFrame } from "../../protocol/frame-assembly.ts";
import { FrameAssembler } from "../gateway/frame-assembler.ts";
import { GatewayBatcher } from "./gateway-batcher.ts";

test.each([1, 2, 3])("a gateway makes the frames that the zone would have made itself (seed %i)", (seed) => {
  const random = new Random(seed);
  const below = (count) => Math.floor(random.next() * count);
  const arena = new BitWriter();
  const someBits = () => {
    const start = arena.length;
    arena.bits(below(2 ** 20), 20 + below(4));
    return arena.since(start);
  };
  const tiles = new Map();
  const tileAt = (x, y) => {
    const block = below(3) === 0 ? someBits() : undefined;
    if (!tiles.has(`${x},${y}`)) tiles.set(`${x},${y}`, { x, y, occupied: below(2) === 0, block });
    return tiles.get(`${x},${y}`);
  };
  const wide = { occupied: true, block: someBits() };
  const outbox = new GatewayBatcher();
  const clients = Array.from({ length: 200 }, () => {
    const [left, top, width] = [below(60) - 30 + (below(10) === 0 ? 1e7 : 0), below(20) - 10, 1 + below(7)];
    const view = Array.from({ length: 4 * width }, (_, i) => tileAt(left + (i % width), top + Math.floor(i / width)));
    const own = someBits();
    const rows = [0, 1, 2, 3].flatMap((row) => [top + row, left, left + width - 1]);
    return {
      rows,
      range: outbox.addFrame(own, wide, view, rows),
      frame: assembleFrame(new BitWriter(), own, wide, view).finish(),
    };
  });
  const reader = new FrameAssembler();
  reader.open(outbox.finish());
  expect(clients.map(({ range, rows }) => new Uint8Array(reader.frame(range, rows)))).toEqual(
    clients.map(({ frame }) => frame),
  );
});
