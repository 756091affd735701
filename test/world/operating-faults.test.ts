import { expect, test, vi } from "vitest";
import { Terrain } from "../../src/index.ts";
import { steppedWorld } from "../support/stepped-world.ts";

test("characters in a map that cannot start are moved out of it, or deleted", async () => {
  const world = await steppedWorld({ maps: { town: {}, cave: {} } });
  const admin = () => world.node.administer("server");
  const ids = {};
  for (const account of ["ann", "bo"]) {
    ids[account] = (await world.logIn(account)).id;
    await world.settle(admin().moveCharacter(account, { map: "cave" }));
  }
  await world.kill();
  await world.start({ maps: { town: {}, cave: { onStart: () => JSON.parse("{") } } });
  expect(await world.settle(admin().moveCharacter("ann", { map: "town", x: 9.5, y: 9.5 }))).toEqual({ moved: true });
  await world.settle(admin().deleteAccount("bo"));
  await world.logIn("ann");
  expect(world.zones.town.entity(ids.ann)).toMatchObject({ x: 9.5, y: 9.5 });

  await world.kill();
  await world.start({ maps: { town: {}, cave: { boot: true } } });
  expect([world.whereIs(ids.ann), world.whereIs(ids.bo)]).toEqual([["town"], []]);
});

test("one that is moved out of a map that cannot start has as long left of a speed effect as it had", async () => {
  const world = await steppedWorld({ maps: { town: {}, cave: {} } });
  const move = (map) => world.settle(world.node.administer("server").moveCharacter("ann", { map }));
  const { id } = await world.logIn("ann");
  await move("cave");
  await world.pass(20_000);
  world.zones.cave.entity(id).addSpeedEffect("root", { factor: 0, durationMs: 30_000 });
  await world.settle(world.zones.cave.saved());
  await world.kill();
  await world.start({ maps: { town: {}, cave: { onStart: () => JSON.parse("{") }, mine: {} } });
  expect(await move("mine")).toEqual({ moved: true });
  await world.logIn("ann");
  const [{ leftMs }] = world.zones.mine.entity(id).speedEffects;
  expect(leftMs).toBeLessThanOrEqual(30_000);
  expect(leftMs).toBeGreaterThan(10_000);
});

test.each([2, 3, 5])("operations hold over a bus that drops one message in %i and repeats the rest", async (period) => {
  const services = { bell: { state: () => ({ rung: 0 }), on: { ring: ({ state }) => ++state.rung } } };
  const world = await steppedWorld({ maps: { town: {}, cave: {} }, services });
  const [ann, bo] = [await world.logIn("ann"), await world.logIn("bo")];
  const castle = world.zones.town.spawn("castle", {
    at: { x: 30, y: 30 },
    owner: "bo",
    carries: Terrain.fromRows(["###", "#..", "###"]),
  });
  world.zones.town.spawn("mule", { at: { x: 30, y: 30 }, owner: "bo", partOf: castle });
  const { bus } = world.platform;
  const publish = bus.publish.bind(bus);
  const sent = new Map();
  vi.spyOn(bus, "publish").mockImplementation((subject, message) => {
    const kind = `${subject} ${message?.type}`;
    sent.set(kind, (sent.get(kind) ?? 0) + 1);
    // Each kind's first is lost, and so is all that a gateway is told about an account.
    if (sent.get(kind) % period === 1 || subject.startsWith("account/")) return;
    for (const _ of [1, 2]) publish(subject, message);
  });
  const admin = world.node.administer("server");
  expect(await world.settle(admin.call("bell", "ring"))).toBe(1);
  await world.settle(admin.ban("ann", { reason: "Spam" }));
  expect(await world.settle(admin.moveCharacter("ann", { map: "cave" }))).toEqual({ moved: true });
  await world.settle(admin.deleteAccount("bo"));
  await world.until(() => ann.dismissal && bo.dismissal);
  expect([ann.dismissal.code, bo.dismissal.retry, await world.settle(admin.players())]).toEqual(["banned", false, []]);
  expect([world.zones.town.entities(), world.whereIs(ann.id), await world.store.entitiesOf("bo", 0, 9)]).toEqual([
    [],
    [],
    [],
  ]);
  expect(await admin.serviceState("bell")).toEqual({ rung: 1 });
});

test("a socket that was let in just before its tokens were revoked gets no further", async () => {
  const world = await steppedWorld({ maps: { town: {} } });
  await world.settle(world.node.administer("server").revokeTokens("ann"));
  const transport = { send: vi.fn(), backlog: () => 0, close: vi.fn() };
  world.node.sessions.join({ account: "ann", mayBuild: false, tokensFromMs: 0 }, transport);
  await world.pass(500);
  expect([transport.close.mock.calls, transport.send.mock.calls]).toMatchObject([[[{ code: "kicked" }]], []]);
});
