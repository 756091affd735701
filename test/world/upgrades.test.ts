import { describe, expect, onTestFinished, test } from "vitest";
import { encodeData } from "../../src/base/plain-data.ts";
import { Random } from "../../src/base/random.ts";
import { behaviour, Terrain } from "../../src/index.ts";
import { serviceUnit } from "../../src/server/game/units.ts";
import { defineWorld } from "../../src/server/index.ts";
import { testWorld } from "../../src/testing/index.ts";
import { steppedWorld } from "../support/stepped-world.ts";

const flat = { load: () => ({ terrain: Terrain.flat(40, 40) }) };
const FIELDS = { gold: "integer", look: { record: { hair: "integer" } }, job: { oneOf: ["mage", "archer", "monk"] } };
const START = { x: 5.5, y: 5.5 };
const counter = { state: () => ({ count: 0 }), on: { add: ({ state }, amount) => (state.count += amount) } };

const gameOf = (changes = {}) =>
  defineWorld({
    kinds: { hero: { speed: 5, fields: FIELDS }, mule: { speed: 5, fields: FIELDS } },
    maps: { town: flat, cave: flat },
    newAccount: { map: "town", kind: "hero", at: START },
    ...changes,
  });
const withFields = (fields, more = {}) => gameOf({ kinds: { hero: { speed: 5, fields } }, ...more });

async function start(game = gameOf()) {
  const world = await testWorld(game);
  onTestFinished(() => world.close());
  const hero = async (account = "ann") => {
    const { id } = (await world.join(account)).me;
    return world.zoneOf(id).entity(id);
  };
  const send = async (entity, to) => {
    expect(await world.settle(entity.transfer(to))).toEqual({ moved: true });
    return world.until(() => world.zoneOf(entity.id)?.entity(entity.id));
  };
  return { world, hero, send };
}

const fieldsOf = (entity, names = Object.keys(FIELDS)) =>
  Object.fromEntries(names.map((name) => [name, entity.get(name)]));
const refusalOf = (restart) =>
  restart.then(
    () => ({ code: "it started", message: "" }),
    (error) => error,
  );

describe("without a migration", () => {
  test("a field that was never set keeps its value when choices are reordered, or its initial value changes", async () => {
    const { world, hero } = await start();
    await hero();
    await world.restart(
      withFields({ gold: { type: "number", initial: 50 }, look: FIELDS.look, job: { oneOf: ["monk", "mage"] } }),
    );
    expect(fieldsOf(await hero())).toEqual({ gold: 0, look: { hair: 0 }, job: "mage" });
    expect(fieldsOf(await hero("new"))).toEqual({ gold: 50, look: { hair: 0 }, job: "monk" });
  });

  test("a field that goes is kept, and is checked when it comes back", async () => {
    const { world, hero } = await start();
    (await hero()).set("gold", 9);
    await world.restart(withFields({ job: FIELDS.job }));
    expect(world.warnings.join()).toMatch(/"hero" has no field "gold"/);
    (await hero()).set("job", "monk");
    expect(await refusalOf(world.restart(withFields({ job: FIELDS.job, gold: "boolean" })))).toMatchObject({
      code: "field-mismatch",
    });
    await world.restart(gameOf());
    expect((await hero()).get("gold")).toBe(9);
  });

  test("a field or member that may have been renamed is asked about", async () => {
    const { world, hero } = await start();
    const ann = await hero();
    ann.set("gold", 9);
    ann.set("look", { hair: 1 });
    const fields = { coins: "integer", look: { record: { mane: "integer" } }, job: FIELDS.job };
    const { message } = await refusalOf(world.restart(withFields(fields)));
    expect(message).toContain('renamed: { fields: { "hero": { "gold": "coins" } } }');
    expect(message).toContain('lost "look.hair" and gained "look.mane"');
    await world.restart(withFields(fields, { version: 2 }));
    expect((await hero()).get("coins")).toBe(0);
  });

  test("a refusal names every misfit with an example and what to write, and the old game still starts", async () => {
    const { world, hero } = await start();
    const [ann, bo] = [await hero(), await hero("bo")];
    for (const one of [ann, bo]) one.set("job", "monk");
    bo.set("gold", 5);
    const { code, message } = await refusalOf(
      world.restart(withFields({ ...FIELDS, job: { oneOf: ["mage"] }, gold: { optional: "boolean" } })),
    );
    expect(code).toBe("field-mismatch");
    expect(message).toMatch(
      new RegExp(`"job" of the kind "hero".*2 times. Entity ${ann.id} of "ann" in "town".*"monk"`),
    );
    expect(message).toMatch(/"gold" of the kind "hero"/);
    expect(message).toContain('version: 2, migrations: { 2: { entity(record) { if (record.kind === "hero")');
    await world.restart(gameOf());
    expect(fieldsOf(await hero("bo"))).toMatchObject({ gold: 5, job: "monk" });
  });

  test("characters of a kind that is gone stop the start, and other entities wait for it", async () => {
    const { world, hero } = await start();
    await hero();
    const { id } = world.zone("town").spawn("mule", { at: START });
    const renamed = { kinds: { player: { speed: 5 } }, newAccount: { map: "town", kind: "player" } };
    expect((await refusalOf(world.restart(gameOf(renamed)))).message).toContain('renamed: { kinds: { "hero"');
    await world.restart(withFields(FIELDS));
    expect(world.zone("town").entity(id)).toBeUndefined();
    await world.restart(gameOf());
    expect(world.zone("town").entity(id)?.kind).toBe("mule");
  });

  test.each([
    ["is gone", {}],
    ["has become instanced", { cave: { ...flat, instanced: {} } }],
  ])(
    "a character whose map %s comes back at the entrance with its timers and speed effects, and only once",
    async (_, maps) => {
      const { world, hero, send } = await start();
      const ann = await send(await hero(), { map: "cave", x: 30.5, y: 30.5 });
      ann.set("gold", 3);
      await world.advance(20_000);
      ann.setTimer("wage", 30_000);
      ann.addSpeedEffect("slow", { factor: 0.5, durationMs: 30_000 });
      await world.settle(world.zone("cave").saved());
      const onStart = (zone) => zone.on("timer", ({ entity }) => entity.set("gold", 4));
      const newAccount = { map: "town", kind: "hero", at: () => ({ x: 12.5, y: 13.5 }) };
      await world.restart(gameOf({ maps: { town: flat, ...maps }, newAccount, onStart }), { crash: true });
      const back = await hero();
      expect([back.id, back.x, back.y]).toEqual([ann.id, 12.5, 13.5]);
      await world.advance(28_000);
      expect([back.get("gold"), back.speedEffects.length]).toEqual([3, 1]);
      await world.advance(3000);
      expect([back.get("gold"), back.speedEffects.length]).toEqual([4, 0]);
      back.teleport({ x: 20.5, y: 20.5 });
      await world.restart(gameOf({ maps: { town: flat, cave: { ...flat, boot: true } } }));
      expect([(await hero()).x, world.zone("cave").entities()]).toEqual([20.5, []]);
    },
  );

  test("such a character stays where an operator puts it before it logs in", async () => {
    const { world, hero, send } = await start();
    await send(await hero(), { map: "cave" });
    await world.restart(gameOf({ maps: { town: flat } }));
    await world.settle(world.admin.moveCharacter("ann", { map: "town", x: 30.5, y: 3.5 }));
    expect((await hero()).x).toBe(30.5);
  });

  test("a stored creature drops the order of a mind that has changed", async () => {
    const patrolling = (x) => ({
      speed: 8,
      wakes: "always",
      mind: behaviour.patrol([
        { x, y: 3 },
        { x, y: 9 },
      ]),
    });
    const game = (x) => gameOf({ kinds: { hero: { speed: 5 }, guard: patrolling(x) } });
    const { world } = await start(game(3));
    const { id } = world.zone("town").spawn("guard", { at: START });
    await world.advance(3000);
    await world.restart(game(35));
    await world.advance(8000);
    expect(world.zone("town").entity(id).x).toBeGreaterThan(34);
  });
});

describe("migrations", () => {
  test("each runs once and in order on all that is stored, under the names of its version", async () => {
    const instanced = { ...flat, instanced: { lockoutMs: 1e9 } };
    const rest = { services: { bell: counter }, tracker: counter };
    const isle = { ...flat, generated: { version: 1 } };
    const { world, hero, send } = await start(gameOf({ maps: { town: flat, cave: instanced, isle }, ...rest }));
    const ann = await send(await hero(), { map: "cave", x: 7.5, y: 9.5 });
    const bo = await send(await hero("bo"), { map: "isle:7", x: 3.5, y: 3.5 });
    ann.set("gold", 5);
    ann.data.found = new Map([[1n, new Date(5)]]);
    Object.assign(world.zone("cave", "ann").data, { boss: "alive", stale: 1 });
    world.zone("cave", "ann").terrain.setCell(1, 1, { blocked: true });
    await world.settle(Promise.all([world.realm.call("bell", "add", 2), world.realm.track("ann", "add", 3)]));

    const seen = [];
    const migrations = {
      2: {
        renamed: { kinds: { hero: "player" }, maps: { cave: "mine", isle: "island" }, fields: { gold: "coins" } },
        entity(record) {
          seen.push(`2 ${record.kind} ${record.owner} ${record.map}`);
          record.fields.coins += 1;
        },
        zone: (record) =>
          record.instance && Object.assign(record, { data: { boss: `${record.data.boss} in ${record.map}` } }),
        service: (record) => (record.state.count *= 10),
      },
      4: {
        renamed: { maps: { mine: "town", town: "mine" }, services: { bell: "gong" } },
        entity(record) {
          seen.push(`4 ${record.kind} ${record.owner} ${record.map}`);
          record.fields.coins *= 100;
          record.fields.rank += 1;
        },
        service: (record) => (record.state = { count: record.state.count + record.name.length }),
        tracker: ({ state, account }) => (state.count += account.length),
      },
    };
    const later = gameOf({
      version: 4,
      migrations,
      kinds: { player: { speed: 5, fields: { coins: "integer", rank: { type: "integer", initial: 1 } } } },
      maps: { mine: flat, town: instanced, island: isle },
      newAccount: { map: "mine", kind: "player" },
      services: { gong: counter },
      tracker: counter,
    });
    for (const crash of [false, true]) {
      await world.restart(later, { crash });
      const [annNow, boNow] = [await hero(), await hero("bo")];
      expect([annNow.id, annNow.kind, annNow.x, annNow.data.found]).toEqual([
        ann.id,
        "player",
        7.5,
        new Map([[1n, new Date(5)]]),
      ]);
      expect([annNow, boNow].map((one) => fieldsOf(one, ["coins", "rank"]))).toEqual([
        { coins: 600, rank: 2 },
        { coins: 100, rank: 2 },
      ]);
      expect(world.zoneOf(bo.id).map).toBe("island:7");
      const instance = world.zone("town", "ann");
      expect([{ ...instance.data }, instance.terrain.isBlocked(1, 1)]).toEqual([{ boss: "alive in mine" }, true]);
      expect(await world.settle(annNow.transfer({ map: "town", instance: "other" }))).toMatchObject({
        reason: "locked-out",
      });
      expect(
        await world.settle(Promise.all([world.realm.call("gong", "add", 0), world.realm.track("ann", "add", 0)])),
      ).toEqual([24, 6]);
    }
    expect(seen).toEqual(["2 player ann mine", "4 player ann town", "2 player bo island:7", "4 player bo island:7"]);
    expect(await refusalOf(world.restart(gameOf()))).toMatchObject({ code: "game-too-old" });
  });

  test.each([
    [
      "throws",
      (record) => record.data.bag.split(","),
      /migrations\[2\]\.entity failed.*Entity \d+ of "bo".*"hero".*split.*upgrades\.test/,
    ],
    ["is async", async () => {}, /may not wait/],
    ["stores a function", (record) => (record.data.run = () => {}), /record\.data\.run is a function/],
    [
      "leaves a misfit",
      (record) => (record.fields.gold = 0.5),
      /"gold" of the kind "hero"[\s\S]*Write in migrations\[2\]/,
    ],
  ])("one that %s stops the start, and undoes what it had done", async (_, entity, complaint) => {
    const { world, hero } = await start();
    (await hero()).data.bag = "rope,lamp";
    await hero("bo");
    world.zone("town").data.day = 1;
    const zone = ({ data }) => data.day++;
    expect(
      (await refusalOf(world.restart(gameOf({ version: 2, migrations: { 2: { entity, zone } } })))).message,
    ).toMatch(complaint);
    await world.restart(gameOf());
    expect([(await hero()).data.bag, world.zone("town").data.day]).toEqual(["rope,lamp", 1]);
  });

  test("a map cannot take the name of one that is stored", async () => {
    const { world, hero, send } = await start();
    await send(await hero(), { map: "cave" });
    const later = gameOf({
      version: 2,
      migrations: { 2: { renamed: { maps: { cave: "town" } } } },
      maps: { town: flat },
    });
    expect((await refusalOf(world.restart(later))).message).toMatch(
      /renames the map "cave".*has the map "town" already/,
    );
  });

  test.each([
    [{ version: 0 }, /version must be/],
    [{ migrations: { 2: {} } }, /would never run/],
    [{ version: 2, migrations: { 1: {} } }, /from 2 up/],
    [{ version: 2, migrations: { 2: { entities() {} } } }, /"entity"/],
    [{ version: 2, migrations: { 2: { renamed: { maps: { a: "c", b: "c" } } } } }, /two of them the name "c"/],
    [{ version: 2, migrations: { 2: { renamed: { maps: { a: "c#1" } } } } }, /without "#"/],
  ])("defineWorld refuses %j", (changes, complaint) => expect(() => gameOf(changes)).toThrow(complaint));

  /** A world that was killed with a transfer and a call in its store, and a journey, a route and a mark that name the cave. */
  async function killedMidway() {
    const kinds = { player: { speed: 5, fields: FIELDS }, mule: { speed: 0.5 } };
    const door = { name: "door", x: 50, y: 50, radius: 1, portal: { map: "cave" } };
    const world = await steppedWorld({
      kinds,
      maps: { town: { portals: [door] }, cave: { boot: true } },
      services: { bell: counter },
    });
    const { id } = await world.logIn("ann");
    const { town } = world.zones;
    const mule = town.spawn("mule", { at: START, owner: "ann" });
    mule.travelTo({ map: "cave", x: 3.5, y: 3.5 });
    const put = (collection, value) =>
      world.store.putEntry({ account: "ann", collection, key: "k", value, maxEntries: 9 });
    await put("routes", {
      name: "cave",
      waypoints: [
        { x: 1, y: 1, map: "cave" },
        { x: 2, y: 2, map: "town" },
      ],
    });
    await put("marks", { at: { x: 1, y: 1, map: "cave" } });
    const { readInbox } = world.store;
    world.store.readInbox = () => new Promise(() => {});
    void world.realms.town.call("bell", "add", 1);
    await world.settle(town.entity(id).transfer({ map: "cave", x: 9.5, y: 9.5 }));
    await world.kill();
    world.store.readInbox = readInbox;
    expect((await readInbox("cave")).transfers).toHaveLength(1);
    return { world, kinds, door, id, mule };
  }

  test("a transfer, a call, a journey and saved routes under way follow a renamed map", async () => {
    const { world, kinds, door, id, mule } = await killedMidway();
    let runs = 0;
    const migration = {
      renamed: { maps: { cave: "mine" } },
      entity: (record) => (record.fields.gold += record.id === id ? ++runs : 0),
      call: (record) => Object.assign(record, { name: `${record.service}-add`, value: record.value + 4 }),
    };
    await world.start({
      version: 2,
      migrations: { 2: migration },
      kinds: { ...kinds, mule: { speed: 30 } },
      maps: { town: { portals: [{ ...door, portal: { map: "mine" } }] }, mine: {} },
      services: { bell: { ...counter, on: { "bell-add": counter.on.add } } },
    });
    await world.until(() => world.zones.mine?.entity(mule.id)?.x === 3.5);
    await world.logIn("ann");
    expect([world.zones.mine.entity(id).get("gold"), world.zones.mine.entity(id).x, runs]).toEqual([1, 9.5, 1]);
    expect(await world.settle(world.realms.mine.call("bell", "bell-add", 0))).toBe(5);
    expect(await world.store.listEntries("ann", "routes", { limit: 9 })).toMatchObject({
      revision: 2,
      entries: [{ revision: 2, value: { name: "cave", waypoints: [{ map: "mine" }, { map: "town" }] } }],
    });
    expect((await world.store.readEntry("ann", "marks", "k")).value.at.map).toBe("mine");
  });

  test("an account's deletion that waits for a service is not shown to the game's migration", async () => {
    const { world, kinds } = await killedMidway();
    const contents = encodeData({ name: "", erases: "bo" });
    await world.store.sendCall({ id: "deletion", to: serviceUnit("bell"), contents });
    const seen = [];
    const migrations = { 2: { call: ({ name }) => void seen.push(name) } };
    await world.start({ version: 2, migrations, kinds, maps: { town: {}, cave: {} }, services: { bell: counter } });
    expect(seen).toEqual(["add"]);
  });

  test("an account that is deleted on its way to a map that cannot start does not arrive later", async () => {
    const { world, kinds, id } = await killedMidway();
    const game = (cave) => ({ kinds, maps: { town: {}, cave }, services: { bell: counter } });
    await world.start(game({ onStart: () => JSON.parse("{") }));
    await world.settle(world.node.administer("server").deleteAccount("ann"));
    await world.kill();
    await world.start(game({ boot: true }));
    await world.pass(2000);
    expect([world.whereIs(id), await world.store.entitiesOf("ann", 0, 9)]).toEqual([[], []]);
  });

  test("a character on its way to a map that is gone comes back, and does not arrive there later as well", async () => {
    const { world, kinds, id } = await killedMidway();
    await world.start({ kinds, maps: { town: {} } });
    expect((await world.logIn("ann")).id).toBe(id);
    await world.kill();
    await world.start({ kinds, maps: { town: {}, cave: { boot: true } } });
    await world.logIn("ann");
    await world.pass(2000);
    expect(world.whereIs(id)).toEqual(["town"]);
  });
});

describe("random fields under random changes of type", () => {
  const NAMES = ["a", "b", "c", "d"];

  function maker(random) {
    const pick = (items) => items[Math.floor(random.next() * items.length)];
    const some = () => NAMES.filter(() => random.next() < 0.5).sort(() => random.next() - 0.5);
    const type = (depth = 0) =>
      pick([
        () => pick(["boolean", "integer", "number", "text", "bytes", "action"]),
        () => pick(["integer", "number", "text"]),
        () => ({ oneOf: [...new Set([...some(), pick(NAMES)])] }),
        ...(depth > 1
          ? []
          : [
              () => ({ listOf: type(depth + 1) }),
              () => ({ optional: type(depth + 1) }),
              () => ({ record: Object.fromEntries(some().map((name) => [name, type(depth + 1)])) }),
            ]),
      ])();
    const members = (record, change) =>
      Object.fromEntries(Object.entries(record).map(([name, one]) => [name, change(one)]));
    const value = (of) => {
      const simple = {
        boolean: [true, false],
        integer: [0, -3, 2 ** 40],
        number: [0, 2, 0.1],
        text: ["", "a", "é\n"],
        bytes: [Uint8Array.of(1, 2)],
        action: [undefined, { name: "a", startTick: 4 }],
      };
      if (typeof of === "string") return pick(simple[of]);
      if (of.oneOf) return pick(of.oneOf);
      if (of.listOf) return some().map(() => value(of.listOf));
      return of.record ? members(of.record, value) : pick([undefined, value(of.optional)]);
    };
    const widened = (of) => {
      if (random.next() < 0.15) return { optional: of };
      if (typeof of === "string") return of === "integer" ? "number" : of;
      if (of.oneOf) return pick(["text", { oneOf: [...new Set([...some(), ...of.oneOf])] }]);
      if (of.record) return { record: { e: type(1), ...members(of.record, widened) } };
      return members(of, widened);
    };
    const changed = (of) => {
      if (typeof of === "string" || of.oneOf || random.next() < 0.3) return type();
      return of.record ? { record: members(of.record, changed) } : members(of, changed);
    };
    return { type, value, widened, changed };
  }

  /** `now` has all that `was` had, whatever members it has gained. */
  function expectKept(now, was) {
    if (Array.isArray(was)) expect(now).toHaveLength(was.length);
    if (typeof was !== "object" || was instanceof Uint8Array) return expect(now).toEqual(was);
    for (const name of Object.keys(was)) if (name in now) expectKept(now[name], was[name]);
  }

  test.each([1, 2, 3])("keep each value or refuse it by name (seed %i)", async (seed) => {
    const random = new Random(seed);
    const { type, value, widened, changed } = maker(random);
    const names = Array.from({ length: 40 }, (_, i) => `f${i}`);
    const before = Object.fromEntries(names.map((name) => [name, type()]));
    const { world, hero } = await start(withFields(before));
    const accounts = ["ann", "bo"];
    const values = [];
    for (const account of accounts) {
      const entity = await hero(account);
      for (const name of names) if (random.next() < 0.8) entity.set(name, value(before[name]));
      values.push(fieldsOf(entity, names));
    }

    const isWidened = (name) => names.indexOf(name) % 2 === 0;
    const after = Object.fromEntries(names.map((name) => [name, (isWidened(name) ? widened : changed)(before[name])]));
    const { message } = await refusalOf(world.restart(withFields(after)));
    const refused = names.filter((name) => new RegExp(`(field|lost) "${name}[".]`).test(message));
    expect([refused.length > 0, refused.filter(isWidened)]).toEqual([true, []]);
    for (const name of refused) after[name] = before[name];
    for (const fields of [after, after]) {
      await world.restart(withFields(fields));
      for (const [i, account] of accounts.entries()) {
        const client = await world.join(account);
        const now = fieldsOf(world.zone("town").entity(client.me.id), names);
        for (const name of names) expectKept(now[name], values[i][name]);
        expect({ ...client.entities.get(client.me.id).fields }).toEqual(now);
      }
    }
  });
});
