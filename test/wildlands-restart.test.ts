// Wildlands is killed with all its rules under way, and goes on from the store. Time is stepped.
import { expect, onTestFinished, test } from "vitest";
import { testWorld } from "wayfare/testing";
import wildlands from "../examples/wildlands/game.ts";
import { offset } from "../examples/wildlands/geometry.ts";

async function play(world, account) {
  const client = await world.join(account);
  const { id } = client.me;
  await world.advance(100);
  const notices = [];
  client.onMessage("viewer/notice", (text) => notices.push(text));
  const zone = () => world.zoneOf(id);
  const unit = () => zone() && [zone().map, zone().instance].filter(Boolean).join("#");
  async function press(label) {
    client.send("viewer/look", {});
    client.send("viewer/act", label);
    await world.advance(400);
  }
  async function go(map) {
    expect(await world.settle(zone().entity(id).transfer({ map }))).toEqual({ moved: true });
    await world.until(unit);
    await world.advance(400);
  }
  return { id, notices, unit, zone, press, go, body: () => zone().entity(id) };
}

test("castles, lockouts, groups, trackers, auras, loot and duels outlast a kill", async () => {
  const world = await testWorld(wildlands, { viewRadius: 40 });
  onTestFinished(() => world.close());
  const land = world.ground("wildlands");
  const everyone = async () => [await play(world, "ann"), await play(world, "bob"), await play(world, "cy")];
  let [ann, bob, cy] = await everyone();

  cy.body().teleport(offset(land.capital, 0, -72));
  await cy.press("Raise a castle");
  const [castle] = cy.zone().entities("castle");
  const home = { x: castle.x, y: castle.y };
  cy.body().teleport(offset(home, 1, 2));
  await cy.press("Fly to a new land");
  await world.until(() => cy.unit()?.startsWith("isle:"));
  const isle = cy.unit();
  await cy.go("wildlands");

  await ann.press("Start a group");
  await bob.press("Join Band 1");
  await bob.go("barrow");
  const [king] = bob.zone().entities("king");
  for (const wight of bob.zone().entities("wight")) wight.remove();
  king.kill();
  await bob.press("Leave the group");
  await bob.go("wildlands");
  ann.body().place(offset(ann.body(), 3, 0));
  await world.until(() => ann.body().get("walked") >= 3);
  const walked = ann.body().get("walked");

  const [champion] = ann.zone().entities("champion");
  ann.body().teleport(offset(champion, 2, 0));
  await ann.press("Shield");
  await ann.press("Duel Champion");
  const chilled = ann.zone().spawn("castle-guard", { at: offset(champion, 4, 0) });
  await ann.press("Frost");
  await world.advance(300);

  await world.restart(wildlands, { crash: true, downMs: 1000 });
  [ann, bob, cy] = await everyone();
  const speed = () => ann.zone().entity(chilled.id).speed;
  const fields = (...names) => names.map((name) => ann.body().get(name));

  expect([...fields("aura", "rival", "group"), speed()]).toEqual([7, champion.id, "Band 1", expect.closeTo(0.45)]);
  expect(await world.settle(world.realm.track("ann", "walked", 0))).toBeGreaterThanOrEqual(walked);
  expect(await world.settle(world.realm.call("groups", "groupOf", { account: "ann" }))).toBe("Band 1");
  expect(ann.zone().ownedBy("ann")).toHaveLength(3);

  await bob.go("barrow");
  expect([bob.unit(), bob.body().get("group"), bob.zone().entity(king.id).dead]).toEqual(["barrow#Band 1", "", true]);
  expect(bob.zone().entities("loot")).toHaveLength(1);

  await cy.press("Go to your castle");
  await world.until(() => cy.unit() === isle);
  expect(cy.zone().entities("castle-guard")).toHaveLength(2);

  // What falls due while the server is down happens as soon as it is back.
  await world.restart(wildlands, { crash: true, downMs: 60_000 });
  [ann, bob, cy] = await everyone();
  expect([...fields("aura", "shield"), speed(), bob.zone().entities("loot")]).toEqual([0, 0, 1.5, []]);
  ann.body().teleport(offset(champion, 30, 0));
  await world.advance(500);
  expect([ann.body().get("rival"), ann.zone().entity(champion.id).get("rival")]).toEqual([0, 0]);

  await cy.press("Fly home");
  await world.until(() => cy.unit() === "wildlands");
  expect(cy.zone().entity(castle.id)).toMatchObject(home);
  expect(cy.zone().terrain.cellAt(home.x + 7, home.y + 7).surface).toBe("tower");
  expect(world.warnings).toEqual([]);
});
