import { expect, test } from "vitest";
import { behaviour, createZone, restoreZone, Terrain } from "../../index.ts";

const at = (x, y) => ({ x: x + 0.5, y: y + 0.5 });
const optionsOf = (guard) => ({ terrain: Terrain.flat(60, 60), kinds: { guard: { speed: 6, ...guard } } });
const run = (zone, ticks) => {
  for (let tick = 0; tick < ticks; tick++) zone.step();
  return zone;
};

function saved(guard, values = {}) {
  const zone = createZone(optionsOf(guard));
  const entity = zone.spawn("guard", { at: at(10, 10) });
  for (const [name, value] of Object.entries(values)) entity.set(name, value);
  return { zone: run(zone, 60), entity, id: entity.id, snapshot: zone.snapshot() };
}

const west = [at(5, 5), at(20, 20)];
const east = [at(50, 5), at(50, 30)];
const { patrol, sequence, selector, condition, wander, wait } = behaviour;

test.each([
  ["other points", patrol(west), patrol(east)],
  ["another function", patrol(() => west), patrol(() => east)],
  ["another order", wander({ radius: 4 }), patrol(east)],
  ["a change deep down", selector(sequence(wait(0), patrol(west))), selector(sequence(wait(0), patrol(east)))],
  [
    "other nodes",
    sequence(wait(0), patrol(west)),
    sequence(
      patrol(east),
      condition(() => true),
    ),
  ],
])("a mind with %s starts afresh", (_, before, mind) => {
  const { snapshot, id } = saved({ mind: before });
  expect(run(restoreZone(snapshot, optionsOf({ mind })), 300).entity(id).x).toBeGreaterThan(48);
});

test("a creature whose mind is gone stands still, but keeps an order that the game gave", () => {
  const { zone, entity, snapshot, id } = saved({ mind: patrol(west) });
  expect(run(restoreZone(snapshot, optionsOf({})), 40).entity(id)).toMatchObject({ x: entity.x, y: entity.y });
  entity.travelTo(at(40, 40));
  expect(run(restoreZone(zone.snapshot(), optionsOf({})), 300).entity(id)).toMatchObject(at(40, 40));
});

test("a mind that is built again the same goes on where it was", () => {
  const { zone, snapshot } = saved({ mind: sequence(wait(500), patrol(west)) });
  const again = restoreZone(snapshot, optionsOf({ mind: sequence(wait(500), patrol([at(5, 5), at(20, 20)])) }));
  expect(again.stateHash()).toBe(zone.stateHash());
});

const fields = { gold: "integer", look: { record: { hair: "integer" } }, job: { oneOf: ["mage", "monk"] } };

test("fields keep their values under wider types, also one that was never set", () => {
  const { snapshot, id } = saved({ fields }, { gold: 7, look: { hair: 2 } });
  const look = { type: { record: { hat: "text", hair: "number" } }, initial: { hat: "cap", hair: 0 } };
  const wider = { gold: { optional: "number" }, look, job: { oneOf: ["bard", "monk", "mage"] }, rank: "integer" };
  const guard = restoreZone(snapshot, optionsOf({ fields: wider })).entity(id);
  expect(Object.keys(wider).map((name) => guard.get(name))).toEqual([7, { hat: "cap", hair: 2 }, "mage", 0]);
});

test("a value that no longer fits is refused by name, by a restore and by an admission", () => {
  const { snapshot, entity, id } = saved({ fields }, { look: { hair: 2 } });
  const options = optionsOf({ fields: { ...fields, look: { record: { hair: "text" } } } });
  const refusal = new RegExp(`Entity ${id}, a "guard".* look.hair must be text.* is 2`);
  expect(() => restoreZone(snapshot, options)).toThrow(refusal);
  const zone = createZone(options);
  expect(() => zone.admit(entity.withdraw())).toThrow(refusal);
  expect(zone.entities()).toEqual([]);
});
