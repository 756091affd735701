import { expect, test } from "vitest";
import { Random } from "../../base/random.ts";
import { TimerWheel } from "../../base/timer-wheel.ts";
import { Population } from "./population.ts";

const KIND = { name: "ant", index: 0, speed: 1, maxSpeed: 1, mover: { radius: 0.3 } };

/** Grows past a rehash of the grid, and runs past a turn of the wheel. */
function churned(seed: number) {
  const random = new Random(seed);
  const [population, wheel] = [new Population([KIND]), new TimerWheel(4000)];
  const metres = () => 400 * random.next() - 200;
  for (let id = 1; id <= 500; id++) {
    population.add(id, KIND, { x: metres(), y: metres(), z: 0, layer: 0 }, [undefined, "ada"][random.below(2)]);
    const slot = [...population.table.slots()][random.below(population.table.count)];
    population.shift(slot, metres(), metres());
    wheel.set(slot, 4000 + id + random.below(6000));
    if (random.below(4) === 0) {
      population.remove(slot);
      wheel.cancel(slot);
    }
    wheel.run(4000 + id, (rung) => wheel.set(rung, 0));
    if (id % 25 === 0) for (const part of [population, wheel]) part.validate();
  }
  return { population, wheel, slot: [...population.table.slots()][0] };
}

test.each([1, 2, 3])("after any comings and goings, the indexes find what a scan does (seed %i)", (seed) => {
  const { population } = churned(seed);
  const scanned = [...population.table.slots()].filter((slot) => population.distanceTo(slot, 5, -9) <= 50);
  expect(new Set(population.within(5, -9, 50))).toEqual(new Set(scanned));
});

test.each([
  ["filed where it is", ({ population, slot }) => (population.table.x[slot] += 50)],
  ["its cell's bucket", ({ population, slot }) => population.grid.cellX[slot]++],
  ["leads to its slot", ({ population, slot }) => population.table.id[slot]++],
  ["under its owner", ({ population, slot }) => (population.table.owner[slot] = "bo")],
  ["waits on its spoke", ({ wheel }) => wheel.run(20_000, () => {})],
])("the validators notice when this is broken: %s", (message, spoil) => {
  const state = churned(1);
  spoil(state);
  expect(() => [state.population.validate(), state.wheel.validate()]).toThrow(message);
});
