import { expect, it } from "vitest";
import { Random } from "../../base/random.ts";
import { ChunkStore } from "../chunk-store.ts";
import { Terrain } from "../terrain.ts";
import { readMover } from "./mover.ts";
import { NavAgent } from "./nav-agent.ts";
import { Sweep } from "./sweep.ts";

it("a sweep that strides over even ground finds what one finds node by node", () => {
  const random = new Random(1);
  const looks = [[{ blocked: true }], [{ cost: 3 }], [{ height: -2 }], [{}, { height: 3 }], [{ height: -4 }, {}]];
  const plots = Array.from({ length: 100 }, () => (random.next() < 0.2 ? looks[random.below(5)] : [{}]));
  const cellAt = (x, y) => plots[Math.floor((y + 10) / 2) * 10 + Math.floor((x + 10) / 2)];
  const terrain = Terrain.fromFunction({ x: -10, y: -10, width: 20, height: 20 }, cellAt, { cellSize: 0.25 });
  // A bare store, as a client has, gets no clearances.
  const [quick, slow] = [terrain, { store: new ChunkStore(terrain.store.source) }].map(
    (ground) => new Sweep(new NavAgent(ground, readMover())),
  );
  const visits = [0, 0];
  for (let line = 0; line < 3000; line++) {
    const [x, y, toX, toY] = [0, 0, 0, 0].map(() => (line % 2 ? random.between(-10, 10) : random.below(40) / 2 - 10));
    const layer = quick.agent.layerOf({ x, y, z: 0 });
    const [found, expected] = [quick, slow].map((sweep, i) => {
      const end = sweep.along(x, y, layer, toX, toY);
      visits[i] += sweep.visited;
      return end < 0 ? [end] : [end, Math.round(sweep.cost * 1e6), sweep.dearest, sweep.layers, sweep.crossedOneWay];
    });
    expect(found, `line ${line}`).toEqual(expected);
  }
  expect(visits[0]).toBeLessThan(visits[1] / 2);
});
