import { expect, test } from "vitest";
import { createRoads } from "../../src/index.ts";
import { flat, START, steppedWorld } from "../support/stepped-world.ts";

const nodes = [2.5, 30.5, 60.5].map((x, i) => ({ id: "abc"[i], x, y: 200.5 }));
const edges = ["ab", "bc"].map((id) => ({ id, from: id[0], to: id[1], kind: "bridge" }));
const load = () => ({ ...flat(64, 256)(), roads: createRoads({ nodes, edges }) });
const game = { tickRate: 4, maps: { town: { load }, cave: {} } };

/** A restarted world in which Ann, who is away, believes "ab" blocked for a minute. */
async function restarted(leave = (_world, ann) => ann.leave()) {
  const world = await steppedWorld(game);
  const learn = (edge) => {
    const { clock, roadTravel } = world.zones.town.simulation;
    roadTravel.beliefs.believe("ann", edge, { learnedBy: "failure", expiresAtMs: clock.worldMs + 60_000 });
  };
  const restart = async () => {
    await world.kill();
    await world.start(game);
  };
  const ann = await world.logIn("ann");
  learn(0);
  await leave(world, ann);
  await world.pass(1000);
  await restart();
  const known = () => world.zones.town.beliefsOf("ann").map(({ edge }) => edge);
  expect([(await world.store.loadZone("town")).knowledge, known()]).toEqual([[], []]);
  const stored = async () => (await world.node.administer("test").exportAccount("ann")).beliefs.map(({ edge }) => edge);
  return { world, id: ann.id, learn, restart, known, stored: () => world.settle(stored()) };
}

test("a start leaves the beliefs of the logged-out in the store, and a login brings them", async () => {
  const { world, known } = await restarted();
  const heard = [];
  world.zones.town.on("belief", (event) => heard.push(event));
  await world.logIn("ann");
  expect([known(), heard]).toEqual([["ab"], []]);
});

test("they come back with an arrival", async () => {
  const { world, id, known } = await restarted((world, ann) =>
    world.settle(world.zones.town.entity(ann.id).transfer({ map: "cave" })),
  );
  await world.logIn("ann");
  await world.settle(world.zones.cave.entity(id).transfer({ map: "town" }));
  await world.pass(1000);
  expect(known()).toEqual(["ab"]);
});

test.each(["saved", "a clean stop"])("what is learned before they are read joins them by %s", async (how) => {
  const { world, learn, restart, known } = await restarted();
  world.zones.town.spawn("mule", { at: START, owner: "ann" });
  learn(1);
  await world.settle(how === "saved" ? world.zones.town.saved() : world.node.close());
  await restart();
  expect(known().sort()).toEqual(["ab", "bc"]);
});

test("omniscience that the game sets for one who is away is stored, and can be taken back", async () => {
  const { world, restart } = await restarted();
  for (const omniscient of [true, false]) {
    world.zones.town.setOmniscient("ann", omniscient);
    await world.settle(world.zones.town.saved());
    await restart();
    const ann = await world.logIn("ann");
    expect(world.zones.town.simulation.roadTravel.beliefs.omniscient.has("ann")).toBe(omniscient);
    ann.leave();
    await world.pass(1000);
    await restart();
  }
});

test("they expire while their owner is away", async () => {
  const { world, known, stored } = await restarted();
  expect(await stored()).toEqual(["ab"]);
  await world.pass(60_000);
  expect(await stored()).toEqual([]);
  await world.logIn("ann");
  await world.pass(1000);
  expect([known(), await world.store.knowledgeOf("owner:ann")]).toEqual([[], []]);
});
