import { expect, test } from "vitest";
import { createZone, VoxelTerrain } from "wayfare";

test("a walker goes round a wall that is built across its way, and gives up when the gap is filled", () => {
  const walls = new Set();
  const blockAt = (x, y, z) => (z === 0 || (z < 4 && walls.has(`${x},${y}`)) ? "solid" : "air");
  const terrain = VoxelTerrain.fromBlocks({ bounds: { x: 0, y: 0, width: 40, height: 8 }, maxZ: 8, blockAt });
  const zone = createZone({ terrain, kinds: { miner: { speed: 5 } } });
  const miner = zone.spawn("miner", { at: { x: 1.5, y: 0.5 } });
  const walk = (x, build) => {
    const order = miner.travelTo({ x, y: 0.5 });
    let farthestSouth = 0;
    for (let tick = 0; tick < 2000 && !order.end; tick++) {
      if (tick === 10) build();
      zone.step();
      expect(miner.z).toBe(1);
      farthestSouth = Math.max(farthestSouth, miner.y);
    }
    return { reason: order.end?.reason, farthestSouth };
  };

  const out = walk(38.5, () => {
    for (let y = 0; y < 7; y++) walls.add(`20,${y}`);
    terrain.blocksChanged(20, 0, { width: 1, height: 7 });
  });
  expect(out.reason).toBe("arrived");
  expect(out.farthestSouth).toBeGreaterThan(7);

  const back = walk(1.5, () => {
    walls.add("20,7");
    terrain.blocksChanged(20, 7);
  });
  expect(back.reason).toBe("no-route");
});
