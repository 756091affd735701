import { expect, onTestFinished, test } from "vitest";
import { createRoads, Terrain } from "../../src/index.ts";
import { defineService, defineTracker, defineWorld } from "../../src/server/index.ts";
import { testWorld } from "../../src/testing/index.ts";

const load = () => ({ terrain: Terrain.flat(64, 64) });
const roads = () =>
  createRoads({
    nodes: [
      { id: "a", x: 2.5, y: 2.5 },
      { id: "b", x: 60.5, y: 2.5 },
    ],
    edges: [{ id: "ab", from: "a", to: "b", kind: "bridge" }],
  });

function gameWith(changes = {}, maps = {}) {
  return defineWorld({
    kinds: { hero: { speed: 5, fields: { gold: "integer" } }, mule: { speed: 5 } },
    maps: {
      town: { load: () => ({ ...load(), roads: roads() }) },
      cave: { load, portals: [{ name: "exit", x: 50, y: 50, width: 2, height: 2, portal: { map: "town" } }] },
      home: {
        load,
        instanced: { lockoutMs: 3_600_000 },
        onCreate: (zone) => zone.spawn("mule", { at: { x: 9, y: 9 } }),
      },
      ...maps,
    },
    newAccount: { map: "town", kind: "hero", at: { x: 5.5, y: 5.5 } },
    services: {
      guild: defineService({
        state: () => ({ members: [] }),
        on: { join: ({ state }, account) => state.members.push(account), fail: () => JSON.parse("{") },
        exportAccount: (state, account) => state.members.includes(account),
        onDeleteAccount({ state }, account) {
          state.members = state.members.filter((member) => member !== account);
        },
      }),
    },
    tracker: defineTracker({ state: () => ({ logouts: 0 }), on: { left: ({ state }) => ++state.logouts } }),
    onJoin: ({ isNew, character }) => isNew && character.set("gold", 7),
    onLeave: ({ realm, account }) => realm.track(account, "left"),
    ...changes,
  });
}

async function start(game = gameWith()) {
  const world = await testWorld(game);
  onTestFinished(() => world.close());
  const admin = new Proxy(
    {},
    {
      get:
        (_, name) =>
        (...values) =>
          world.settle(world.admin[name](...values)),
    },
  );
  async function join(account, options) {
    const client = await world.join(account, options);
    const login = { client, id: client.me.id, error: undefined };
    client.on("close", (error) => Object.assign(login, { error }));
    return login;
  }
  async function leave({ client, id }) {
    client.close();
    await world.until(() => !world.zoneOf(id));
    await world.advance(500);
  }
  return { world, admin, join, leave };
}

test("a kick tells its reason, keeps the character, and lets the player come back", async () => {
  const seen = [];
  const { world, admin, join } = await start(gameWith({ onJoin: ({ claims }) => seen.push(claims) }));
  const [bo, ann] = [await join("bo"), await join("ann", { claims: { role: "scout" } })];
  expect(seen).toEqual([{}, { role: "scout" }]);
  expect(await admin.players()).toMatchObject([
    { account: "ann", map: "town", claims: { role: "scout" } },
    { account: "bo", map: "town" },
  ]);
  await admin.kick("ann", "Take a break");
  expect(ann.error).toMatchObject({ code: "kicked", message: "Take a break" });
  expect([world.zoneOf(ann.id), bo.client.closed]).toEqual([undefined, false]);
  expect(await admin.players()).toMatchObject([{ account: "bo" }]);
  expect((await join("ann")).id).toBe(ann.id);
  await admin.kick("nobody", "Not here");
});

test("a ban outlasts a crash, and ends at its time or by unban", async () => {
  const { world, admin, join } = await start();
  const ann = await join("ann");
  await admin.ban("ann", { reason: "Duplicating swords", forMs: 60_000 });
  await admin.ban("bo", { reason: "Spam" });
  expect(ann.error).toMatchObject({
    code: "banned",
    message: expect.stringMatching(/until .* UTC: Duplicating swords/),
  });
  await world.restart(undefined, { crash: true });
  await expect(join("ann")).rejects.toMatchObject({ code: "banned" });
  expect(await admin.bans()).toMatchObject([{ account: "bo", by: "server" }, { account: "ann" }]);
  await world.advance(60_000);
  expect((await join("ann")).id).toBe(ann.id);
  await expect(join("bo")).rejects.toThrow("This account is banned: Spam");
  await admin.unban("bo");
  await join("bo");
  expect(await admin.bans()).toEqual([]);
});

test.each([0, 20, 60, 110, 160, 260])("a ban or deletion %i ms into a change of map leaves nobody in", async (ms) => {
  const { world, admin, join } = await start();
  const [ann, bo] = [await join("ann"), await join("bo")];
  for (const { id } of [ann, bo]) void world.zone("town").entity(id).transfer({ map: "cave" });
  await world.advance(ms);
  await world.settle(Promise.all([world.admin.ban("ann", { reason: "Out" }), world.admin.deleteAccount("bo")]));
  expect([ann.error?.code, bo.error?.code, await admin.players()]).toEqual(["banned", "kicked", []]);
  await world.advance(17_000);
  expect([world.zoneOf(ann.id), world.zoneOf(bo.id)]).toEqual([undefined, undefined]);
  expect((await admin.exportAccount("ann")).entities).toHaveLength(1);
  expect(await admin.exportAccount("bo")).toMatchObject({ entities: [], tracker: undefined });
});

test("a player is moved within a map, to another and into an instance, and keeps the connection", async () => {
  const { world, admin, join } = await start();
  const ann = await join("ann");
  for (const to of [
    { x: 20.5, y: 9.5 },
    { map: "cave", x: 3.5, y: 4.5 },
    { map: "home", x: 1.5, y: 1.5 },
  ]) {
    expect(await admin.moveCharacter("ann", to)).toEqual({ moved: true });
    expect(await admin.players()).toMatchObject([{ map: to.map ?? "town" }]);
    await world.until(() => ann.client.me.x === to.x && ann.client.me.y === to.y);
  }
  expect(await admin.players()).toMatchObject([{ map: "home", instance: "ann" }]);
  expect(await admin.moveCharacter("ann", { map: "town", x: 900, y: 1 })).toEqual({
    moved: false,
    reason: "out-of-bounds",
  });
  await expect(admin.moveCharacter("ann", { map: "moon" })).rejects.toMatchObject({ code: "unknown-map" });
  await expect(admin.moveCharacter("bo", { map: "town" })).rejects.toMatchObject({ code: "unknown-account" });
  await expect(admin.moveCharacter("ann", {})).rejects.toMatchObject({ code: "invalid-argument" });
  await expect(admin.moveCharacter("ann", { area: "attic" })).rejects.toThrow(/no area "attic"/);
});

test("a character that is logged out is moved, stays out, and wakes there after a crash", async () => {
  const { world, admin, join, leave } = await start();
  const ann = await join("ann");
  await leave(ann);
  for (const to of [
    { x: 20.5, y: 9.5 },
    { map: "cave", x: 3.5, y: 4.5 },
  ]) {
    expect(await admin.moveCharacter("ann", to)).toEqual({ moved: true });
    expect(world.zoneOf(ann.id)).toBeUndefined();
    expect((await admin.exportAccount("ann")).entities).toMatchObject([to]);
  }
  await world.restart(undefined, { crash: true });
  await join("ann");
  expect(world.zone("cave").entity(ann.id)).toMatchObject({ x: 3.5, y: 4.5 });
});

test("an export has all that is kept, and a deletion leaves none of it and all of another's", async () => {
  const { world, admin, join } = await start();
  const mules = {};
  for (const account of ["ann", "bo"]) {
    const { id } = await join(account);
    const town = world.zone("town");
    town.entity(id).data.bag = new Map([["rope", 2n]]);
    mules[account] = town.spawn("mule", { at: { x: 9.5, y: 9.5 }, owner: account }).id;
    town.setEdgeBlocked("ab", true);
    town.simulation.roadTravel.beliefs.believe(account, 0, { learnedBy: "sight", expiresAtMs: 1e9 });
    await admin.call("guild", "join", account);
    await admin.moveCharacter(account, { map: "home" });
  }
  const before = await admin.exportAccount("bo");
  expect(before).toMatchObject({
    entities: [
      {
        id: before.character,
        map: "home",
        instance: "bo",
        fields: { gold: 7 },
        data: { bag: new Map([["rope", 2n]]) },
      },
      { id: mules.bo, map: "town" },
    ],
    tracker: { logouts: 1 },
    services: { guild: true },
    beliefs: [{ map: "town", edge: "ab" }],
    lockouts: [{ map: "home" }],
  });
  world.zone("home", "ann").data.wallpaper = "green";

  await admin.deleteAccount("ann");
  expect([world.zoneOf(mules.ann), world.zone("town").beliefsOf("ann")]).toEqual([undefined, []]);
  expect(await admin.exportAccount("bo")).toEqual(before);
  await world.restart();
  const nothing = {
    entities: [],
    services: { guild: false },
    notebook: [],
    beliefs: [],
    lockouts: [],
    journeyEnds: [],
  };
  expect(await admin.exportAccount("ann")).toEqual({ account: "ann", ...nothing });
  expect(await admin.serviceState("guild")).toEqual({ members: ["bo"] });
  await join("ann");
  await admin.moveCharacter("ann", { map: "home" });
  expect(world.zone("home", "ann").data.wallpaper).toBeUndefined();
});

test("a game operates through its realm, and the audit log says who did what", async () => {
  const { world, admin, join } = await start();
  const ann = await join("ann");
  expect(await world.settle(world.realm.players())).toMatchObject([{ account: "ann", map: "town" }]);
  expect(await world.settle(world.realm.moveCharacter("ann", { x: 8.5, y: 8.5 }))).toEqual({ moved: true });
  await world.settle(world.realm.ban("ann", { reason: "Speed hack", forMs: 5000 }));
  expect(ann.error.code).toBe("banned");
  await expect(world.settle(world.realm.kick("ann", " "))).rejects.toMatchObject({ code: "invalid-argument" });
  await world.settle(world.realm.deleteAccount("ann"));
  await expect(admin.moveCharacter("ann", { map: "cave" })).rejects.toThrow();
  expect(await admin.call("guild", "join", "cy")).toBe(1);
  const log = await admin.auditLog();
  expect(log.map(({ by, action, target, detail, failure }) => [by, action, target, detail, failure])).toEqual([
    ["server", "call", "guild", 'join "cy"', undefined],
    ["server", "moveCharacter", "ann", '{"map":"cave"}', 'The account "ann" has no character.'],
    ["zone town", "deleteAccount", "ann", "", undefined],
    ["zone town", "ban", "ann", "Speed hack (for 5 s)", undefined],
    ["zone town", "moveCharacter", "ann", expect.stringContaining('"x":8.5'), undefined],
  ]);
  expect(await admin.auditLog({ before: 3, limit: 1 })).toEqual([log[3]]);
});

test("the status has zones with their ticks, services and faults", async () => {
  const { world, admin, join } = await start();
  await join("ann");
  await world.advance(130_000);
  await expect(admin.call("guild", "fail")).rejects.toMatchObject({ code: "game-failed" });
  const { nodes, units, services } = await admin.status();
  expect(nodes).toMatchObject([{ hosts: true, players: 1, faults: [{ level: "error", unit: "#service/guild" }] }]);
  expect(services).toEqual([{ name: "guild", handlers: ["join", "fail"], waiting: 0 }]);
  const town = units.find(({ name }) => name === "town");
  expect(town).toMatchObject({ node: nodes[0].id, state: "running", entities: 1, budgetMs: 50 });
  expect([town.ticks.length, town.ticks.at(-1).players]).toEqual([120, 1]);
});
