// Plays the manual's recipes, each taken from its page as a reader would copy it.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { SignJWT } from "jose";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../src/client/node.ts";
import { testWorld } from "../src/testing/index.ts";

function importRecipe(name) {
  const [, code] = /^```ts\n(.*?)^```/ms.exec(readFileSync(`docs/recipes/${name}.md`, "utf8"));
  // Inside the project, so that "wayfare" means its source.
  mkdirSync(".cache/recipes", { recursive: true });
  const file = resolve(`.cache/recipes/${name}.ts`);
  writeFileSync(file, code);
  return import(pathToFileURL(file).href);
}

async function play(name, map) {
  const world = await testWorld((await importRecipe(name)).default);
  onTestFinished(() => world.close());
  const client = await world.join("ada");
  const { id } = client.me;
  return { world, client, ada: () => world.zone(map).entity(id) };
}

function heardBy(client, type) {
  const heard = [];
  client.onMessage(type, (value) => heard.push(value));
  return heard;
}

const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

test("the wolf bites about once a second near its den, and lets a player who runs get away", async () => {
  const { world, client, ada } = await play("melee-enemy", "wood");
  const [wolf] = world.zone("wood").entities("wolf");
  await world.advance(3000);
  expect(ada().get("health")).toBe(100);
  ada().teleport({ x: 72, y: 50 });
  await world.advance(4000);
  const before = ada().get("health");
  expect(before).toBeLessThan(100);
  await world.advance(4000);
  expect([30, 40]).toContain(before - ada().get("health"));
  ada().travelTo({ x: 20, y: 50 });
  await world.advance(30_000);
  expect(ada().dead).toBe(false);
  expect(apart(wolf, { x: 80, y: 50 })).toBeLessThan(4);
  ada().teleport({ x: 76, y: 50 });
  await world.advance(20_000);
  expect([client.me.fields.health, client.me.gait]).toEqual([0, "dead"]);
});

test("the dog keeps up, goes where it is sent and comes back, and there is still one after a restart", async () => {
  const { world, client, ada } = await play("pet", "park");
  const [dog] = world.zone("park").entities("dog");
  ada().travelTo({ x: 90, y: 50 });
  await world.advance(10_000);
  expect(apart(dog, { x: 90, y: 50 })).toBeLessThan(3);
  const errand = client.travel(dog.id, [{ x: 60, y: 60 }]);
  await world.advance(15_000);
  expect(await errand).toMatchObject({ reason: "arrived" });
  expect(apart(dog, ada())).toBeLessThan(3);
  await world.restart();
  await world.join("ada");
  expect(world.zone("park").entities("dog")).toHaveLength(1);
});

test("a trade happens once, at the price offered, and outlasts a restart", async () => {
  const { world, client: seller } = await play("trade", "market");
  const buyer = await world.join("bo");
  const ids = [seller.me.id, buyer.me.id];
  const answers = heardBy(buyer, "bought");
  for (const [asked, bid] of [
    [-5, -5],
    [11, 11],
    [4, 3],
    [4, 4],
    [undefined, 4],
  ]) {
    if (asked) seller.send("offer", asked);
    await world.advance(500);
    buyer.send("buy", { from: ids[0], price: bid });
    await world.advance(500);
  }
  expect(answers).toEqual([false, false, false, true, false]);
  await world.restart();
  for (const account of ["ada", "bo"]) await world.join(account);
  const purses = ids.map((id) => ["gold", "apples"].map((field) => world.zone("market").entity(id).get(field)));
  expect(purses).toEqual([
    [14, 9],
    [6, 11],
  ]);
});

test("a journey finds the inn's door, and the way out leads back", async () => {
  const { world, client, ada } = await play("door", "street");
  const { id } = client.me;
  ada().travelTo({ map: "inn", x: 9, y: 5 });
  await world.advance(8000);
  expect(world.zone("inn").entity(id)).toMatchObject({ x: 9, y: 5 });
  expect(client.terrain.bounds.width).toBe(12);
  client.me.travelTo({ x: 1, y: 5 }).catch(() => {});
  await world.advance(5000);
  expect(apart(ada(), { x: 28, y: 20 })).toBeLessThan(1);
});

test("a hut goes up only on free ground nearby, is seen, and is stored", async () => {
  const { world, client } = await play("building", "field");
  const answers = heardBy(client, "built");
  for (const x of [55, 57, 90]) {
    client.send("build", { x, y: 50 });
    await world.advance(1000);
  }
  expect(answers).toEqual([true, false, false]);
  const front = (terrain) => [55, 56, 57, 58, 59, 60].map((x) => (terrain.isBlocked(x, 53) ? "#" : ".")).join("");
  expect(front(client.terrain)).toBe("##.##.");
  await world.restart();
  expect(front(world.zone("field").terrain)).toBe("##.##.");
});

test("haste wears off across a restart, and cannot be cast again until its cooldown is over", async () => {
  const { world, client, ada } = await play("timed-spell", "field");
  const cast = async (caster) => {
    caster.send("haste", true);
    await world.advance(500);
    return ada().effectiveSpeed;
  };
  expect(await cast(client)).toBe(10);
  await world.restart();
  const again = await world.join("ada");
  expect(ada().effectiveSpeed).toBe(10);
  await world.advance(5000);
  expect(await cast(again)).toBe(5);
  await world.advance(25_000);
  expect(await cast(again)).toBe(10);
});

test("the site's own token signs a member in, and no other token does", async () => {
  const { serveMembers } = await importRecipe("sign-in");
  const { default: door } = await importRecipe("door");
  const secret = new Uint8Array(32).fill(7);
  const logger = { info() {}, warn() {}, error() {} };
  const server = await serveMembers(secret, { game: door, port: 0, logger });
  onTestFinished(() => server.close());
  const sign = (key, exp = Date.now() / 1000 + 60) =>
    new SignJWT({ sub: "member-7", aud: "game", exp }).setProtectedHeader({ alg: "HS256" }).sign(key);
  const token = await sign(secret);
  (await connect(server.url, { token })).close();
  const answer = await fetch(`${server.url}/api/v1/account`, { headers: { authorization: `Bearer ${token}` } });
  expect(await answer.json()).toMatchObject({ account: "member-7" });
  for (const wrong of [undefined, await sign(new Uint8Array(32)), await sign(secret, 1)]) {
    await expect(connect(server.url, { token: wrong })).rejects.toMatchObject({ code: "unauthorized" });
  }
});
