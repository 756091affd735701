import { expect, test } from "vitest";
import { flat, steppedWorld } from "../support/stepped-world.ts";

const fail = (message) => () => {
  throw new Error(message);
};
/** A fault of the zone's own, which unlike one in a callback leaves it in an unknown state. */
const crash = (zone) => Object.assign(zone, { step: fail("broken") });

test("a zone that crashes restarts from the store, and its player is brought back on the same session", async () => {
  const world = await steppedWorld({ maps: { town: {} } });
  const ann = await world.logIn("ann");
  world.zones.town.entity(ann.id).data.gold = 7;
  await world.settle(world.zones.town.saved());
  const walk = ann.client.me.travelTo({ x: 50.5, y: 5.5 });
  await world.pass(1000);
  crash(world.zones.town);
  expect(await world.settle(walk)).toMatchObject({ reason: "arrived" });
  expect([world.starts.town, world.zones.town.entity(ann.id).data, ann.dismissal]).toEqual([2, { gold: 7 }, undefined]);
});

test("a map that keeps failing goes out of service alone, says so, and is tried again", async () => {
  let broken = false;
  const world = await steppedWorld({ maps: { town: {}, cave: { onStart: (zone) => broken && crash(zone) } } });
  const [ann, bob] = [await world.logIn("ann"), await world.logIn("bob")];
  await world.settle(world.zones.town.entity(ann.id).transfer({ map: "cave" }));
  await world.pass(500);
  broken = true;
  crash(world.zones.cave);
  await world.until(() => ann.dismissal);
  expect(ann.dismissal).toMatchObject({
    code: "out-of-service",
    retry: true,
    message: expect.stringMatching(/"cave" keeps failing/),
  });
  await expect(world.settle(world.node.access.stop("ann", ann.id))).rejects.toMatchObject({ code: "out-of-service" });
  expect(await world.settle(bob.client.me.travelTo({ x: 9.5, y: 9.5 }))).toMatchObject({ reason: "arrived" });
  expect([world.stateOf("cave"), world.starts]).toEqual(["out-of-service", { town: 1, cave: 3 }]);
  broken = false;
  await world.pass(60_000);
  expect((await world.logIn("ann")).id).toBe(ann.id);
});

test("a broken instance that nobody wants any more is let go, and tried again at the next visit", async () => {
  let broken = true;
  const onStart = () => {
    if (broken) throw new Error("no such monster");
  };
  const dungeon = { instanced: {}, onStart };
  const world = await steppedWorld({ tickRate: 1, maps: { town: {}, dungeon } });
  const mule = world.zones.town.spawn("mule", { at: { x: 5.5, y: 5.5 }, owner: "ann" });
  expect(await world.settle(mule.transfer({ map: "dungeon" }))).toMatchObject({ reason: "unavailable" });
  await world.pass(200_000);
  expect(world.stateOf("dungeon#ann")).toBe("out-of-service");
  await world.pass(200_000);
  expect(world.stateOf("dungeon#ann")).toBeUndefined();
  broken = false;
  expect(await world.settle(mule.transfer({ map: "dungeon" }))).toEqual({ moved: true });
});

test("entering a zone that does not start is given up after ten seconds", async () => {
  const load = () => new Promise(() => {});
  const world = await steppedWorld({ maps: { town: {}, cave: {} } });
  const { id } = await world.logIn("ann");
  await world.settle(world.zones.town.entity(id).transfer({ map: "cave" }));
  await world.kill();
  await world.start({ maps: { town: {}, cave: { load } } });
  const ann = world.knock("ann");
  await world.pass(9900);
  expect(ann.dismissal).toBeUndefined();
  await world.pass(200);
  expect(ann.dismissal).toMatchObject({ code: "unavailable", retry: true });
});

test("of logins at one moment the last has the one character, also while that is changing maps", async () => {
  const world = await steppedWorld({ maps: { town: {}, cave: {} } });
  const logins = [world.knock("ann"), world.knock("ann")];
  await world.until(() => logins[1].client.me);
  const [character] = world.zones.town.ownedBy("ann");
  character.transfer({ map: "cave" });
  await world.until(() => character.removed);
  const last = await world.logIn("ann");
  for (const login of logins) login.leave();
  await world.pass(20_000);
  expect(logins.map(({ dismissal }) => dismissal.code)).toEqual(["taken-over", "taken-over"]);
  expect([last.id, last.dismissal, world.whereIs(last.id)]).toEqual([character.id, undefined, ["cave"]]);
  expect(await world.store.entitiesOf("ann", 0, 9)).toHaveLength(1);
});

test("a crowd comes back to a restarted zone 256 to a tick", async () => {
  const joinTicks = [];
  const world = await steppedWorld({ maps: { town: { onJoin: ({ zone }) => joinTicks.push(zone.tick) } } });
  const logins = Array.from({ length: 260 }, (_, i) => world.knock(`player ${i}`));
  await world.until(() => logins.every(({ client }) => client.me));
  joinTicks.length = 0;
  crash(world.zones.town);
  await world.until(() => joinTicks.length === 260);
  expect(joinTicks.filter((tick) => tick === joinTicks[0]).length).toBeLessThanOrEqual(256);
});

test("a zone that is merely slow keeps its players where they are", async () => {
  // A frame a second by the zone's time is one in eight by the gateway's.
  const world = await steppedWorld({ maps: { town: {} } });
  const { client } = await world.logIn("ann");
  let welcomes = 0;
  client.on("welcome", () => welcomes++);
  world.zones.town.every(50, () => world.clock.spend(400));
  await world.pass(20_000);
  expect(welcomes).toBe(0);
});

test("an overloaded zone sheds work before it drops ticks, says so, and recovers", async () => {
  const world = await steppedWorld({ maps: { town: { load: flat(200) } } });
  const { town } = world.zones;
  const fullBudget = town.simulation.movement.planner.budgets.nodesPerTick;
  const relieve = town.every(50, () => world.clock.spend(60));
  await world.until(() => world.logged.some((line) => line.includes("dropped some ticks")));
  expect(world.logged.slice(0, 3)).toEqual([2, 4, 8].map((share) => expect.stringContaining(`1/${share} of`)));
  expect([town.simulation.movement.planner.budgets.nodesPerTick, town.simulation.minds.slowdown]).toEqual([
    fullBudget / 8,
    8,
  ]);
  relieve();
  await world.until(() => world.logged.includes("The zone is no longer overloaded."));
  await world.pass(100);
  expect(town.simulation.minds.slowdown).toBe(1);
});

const SOCIETY = {
  maps: { town: {}, cave: {} },
  messages: { toClient: { said: "text" } },
  services: {
    chat: {
      state: () => ({ lines: [] }),
      on: {
        say({ state, broadcast }, text) {
          state.lines.push(text);
          broadcast("said", text);
          if (text === "") throw new Error("nothing to say");
          return state.lines;
        },
      },
    },
    clock: {
      state: () => ({ hour: 0 }),
      on: { read: ({ state }) => state.hour },
      every: { ms: 1000, run: ({ state }) => void state.hour++ },
    },
    broken: { state: fail("no state"), on: { read: () => 1 }, every: { ms: 100, run: () => {} } },
  },
  tracker: {
    state: () => ({ kills: 0 }),
    on: {
      kill({ state, send, account }) {
        send(account, "said", `kill ${++state.kills}`);
        return state.kills;
      },
      cheat: ({ state }) => fail(`caught at ${++state.kills}`)(),
    },
  },
};

async function listen(world, account) {
  const login = await world.logIn(account);
  const heard = [];
  login.client.onMessage("said", (text) => heard.push(text));
  return { ...login, heard };
}

test("a service's handler that throws changes nothing and sends nothing, and its state outlasts a kill", async () => {
  const world = await steppedWorld(SOCIETY);
  const call = (...args) => world.settle(world.realm.call(...args));
  const { heard } = await listen(world, "ann");
  await call("chat", "say", "hello");
  await expect(call("chat", "say", "")).rejects.toMatchObject({ code: "handler-failed", message: "nothing to say" });
  await expect(call("broken", "read")).rejects.toMatchObject({ code: "handler-failed" });
  await world.pass(3000);
  await world.kill();
  await world.start(SOCIETY);
  expect([heard, await call("chat", "say", "again"), await call("clock", "read")]).toEqual([
    ["hello"],
    ["hello", "again"],
    3,
  ]);
});

test("a tracker counts each call once and is heard in order, through a change of map and another's fault", async () => {
  const world = await steppedWorld(SOCIETY);
  const { realm } = world;
  const ann = await listen(world, "ann");
  world.zones.town.entity(ann.id).transfer({ map: "cave" });
  const calls = [];
  for (let i = 0; i < 20; i++) {
    calls.push(realm.track("ann", "kill"));
    realm.track(i % 2 ? "ann" : "bob", "cheat");
    await world.pass(50);
  }
  const counts = await world.settle(Promise.all(calls));
  await world.pass(1000);
  expect(counts).toEqual(calls.map((_, i) => i + 1));
  expect([world.whereIs(ann.id), ann.heard]).toEqual([["cave"], counts.map((count) => `kill ${count}`)]);
  expect(await world.settle(realm.track("bob", "kill"))).toBe(1);
});
