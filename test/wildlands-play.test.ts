// Each rule of the game through real clients, in stepped time. The tests share one world, each in a corner of its own.

import { afterAll, afterEach, describe, expect, test } from "vitest";

import { between, distance, nearestFirst, offset } from "../examples/wildlands/geometry.ts";
import { chatOutbox } from "../web/net/chat-outbox.ts";

import { playWildlands } from "./support/wildlands.ts";

const { world, land, join, eventually, logAllOut } = await playWildlands();
const zone = world.zone("wildlands");
const bodyOf = (id) => world.zoneOf(id).entity(id);
const squares = land.places.filter(({ kind }) => kind === "town").slice(1);
const dens = nearestFirst(
  land.places.filter(({ kind }) => kind === "den"),
  land.capital,
);
afterEach(logAllOut);
afterAll(() => world.close());

function nextSquare() {
  const [{ x, y }] = squares.splice(0, 1);
  return { x, y };
}

async function enterBarrow(player) {
  await player.place(offset(land.barrow, 2, 3));
  player.setOff(land.barrow);
  await eventually(() => expect(player.seen("king")).toHaveLength(1));
}

async function leaveBarrow(player) {
  const [exit] = player.seen("portal");
  await player.place(offset(exit, 3, 0));
  player.setOff(exit);
  await eventually(() => expect([player.zone()?.map, player.seen("king")]).toEqual(["wildlands", []]));
}

describe("Wildlands", () => {
  test("a pet sent into a den is attacked, its owner is told, and it wakes in town", async () => {
    const { client, pet, notice } = await join();
    const hound = pet("hound");
    hound.teleport(offset(dens[0], 22, 0));
    hound.set("health", 10);
    client.travel(hound.id, [{ x: dens[0].x, y: dens[0].y }]).catch(() => {});
    await notice("A wolf is attacking your hound");
    await notice("Your hound has fallen");
    await eventually(() => expect(distance(hound, land.capital)).toBeLessThan(10));
    expect([hound.dead, hound.get("health")]).toEqual([false, 50]);
  });

  test("a shield takes blows before health does, and wounds heal", async () => {
    const player = await join({ at: nextSquare() });
    await player.press("Shield");
    await eventually(() => expect(player.history("shield")).toEqual([40]));
    player.body().set("shield", 5);
    const wolf = zone.spawn("wolf", { at: offset(player.body(), 1, 0) });
    wolf.set("health", 1000);
    await eventually(() => expect(player.client.me.fields.health).toBeLessThan(100));
    wolf.remove();
    const changes = player.heard.fields.filter(({ id, name }) => id === player.id && /shield|health/.test(name));
    // Blows of 2 leave 3, 1 and 0 of the shield, so that health is odd from then on.
    expect(changes.find(({ name }) => name === "health").value % 2).toBe(1);
    expect(player.client.me.fields.shield).toBe(0);
    await eventually(() => expect(player.client.me.fields.health).toBe(100));
  });

  test("moving breaks a recall, and standing still completes it", async () => {
    const square = nextSquare();
    const player = await join({ at: square });
    await player.press("Recall");
    await eventually(() => expect(player.body().timerLeftMs("recall")).toBeGreaterThan(0));
    await player.walkTo(offset(square, 3, 0));
    await player.notice("the spell is broken");
    expect(player.body().timerLeftMs("recall")).toBe(0);
    await player.press("Recall");
    await eventually(() => expect(distance(player.body(), land.capital)).toBeLessThan(1));
    await eventually(() =>
      expect(player.history("doing").map((doing) => doing?.name)).toEqual([
        "Recalling…",
        undefined,
        "Recalling…",
        undefined,
      ]),
    );
  });

  test("frost slows what is near until it expires", async () => {
    const square = nextSquare();
    const player = await join({ at: square });
    const [near, far] = [3, 11].map((east) => zone.spawn("castle-guard", { at: offset(square, east, 0) }));
    await player.press("Frost");
    await eventually(() => expect(near.speed).toBeCloseTo(0.45));
    expect([far.speed, player.body().speed]).toEqual([1.5, 5]);
    await eventually(() => expect([near.speed, player.history("aura")]).toEqual([1.5, [7, 0]]));
  });

  test("a monster's loot is picked up, or else cleared away", async () => {
    const player = await join();
    await enterBarrow(player);
    const [first, ...others] = player.zone().entities("wight");
    for (const wight of others) wight.remove();
    first.teleport(offset(player.body(), 2, 0));
    first.set("health", 5);
    await eventually(() => expect(player.seen("loot")).toHaveLength(1));
    await player.walkTo(player.seen("loot")[0]);
    await player.notice("You find");
    await eventually(() =>
      expect(player.heard.journal).toContainEqual({ text: expect.stringMatching(/^([4-9]|10) gold/) }),
    );

    player
      .zone()
      .spawn("wight", { at: offset(player.body(), 0, -10) })
      .kill();
    const [chest] = player.zone().entities("loot");
    await eventually(() => expect(player.seen("loot").map(({ id }) => id)).toEqual([chest.id]));
    player.zone().passTime(45_000);
    await eventually(() => expect(player.seen("loot")).toEqual([]));
  });

  test("a rider is twice as fast, and gets the same stag back after a logout", async () => {
    const first = await join();
    const stag = first.pet("stag").id;
    first.client.control(stag);
    await eventually(() => expect(first.client.me.id).toBe(stag));
    await first.press("Ride");
    await eventually(() => expect(first.client.me?.id).toBe(first.id));
    await eventually(() => expect([first.body().speed, first.client.owned.has(stag)]).toEqual([10, false]));
    first.client.close();
    await eventually(() => expect(first.body()).toBeUndefined());
    const again = await join({ account: first.account });
    expect([again.body().speed, again.client.me.fields.riding]).toEqual([10, "stag"]);
    await again.press("Dismount");
    await eventually(() => expect([again.body().speed, again.client.owned.has(stag)]).toEqual([5, true]));
  });

  test("the hound comes along into the barrow and out, and with a recall", async () => {
    const player = await join();
    const { id } = player.pet("hound");
    const isBeside = () =>
      expect([world.zoneOf(id) === player.zone(), distance(bodyOf(id), player.body()) < 5]).toEqual([true, true]);
    for (const go of [enterBarrow, leaveBarrow]) {
      await go(player);
      await eventually(isBeside);
    }
    await player.press("Recall");
    await eventually(() => expect(distance(bodyOf(id), land.capital)).toBeLessThan(5));
  });

  test("pets come to heel", async () => {
    const player = await join();
    await player.press("Heel");
    await player.walkTo(offset(land.capital, -20, 0));
    await eventually(() => expect(distance(player.pet("stag"), player.body())).toBeLessThan(4));
    await player.press("Stay");
    await eventually(() => expect(player.pet("stag").order).toBeUndefined());
  });

  test("a duel needs both to ask, and ends when one walks away", async () => {
    const square = nextSquare();
    const [one, other] = [await join({ at: square }), await join({ at: offset(square, 6, 0) })];
    for (const { body } of [one, other]) body().set("shield", 10_000);
    await one.press(`Duel ${other.name}`);
    await other.notice("challenges you");
    expect(one.body().get("rival")).toBe(0);
    await other.press(`Duel ${one.name}`);
    await eventually(() => expect(one.client.me.fields.shield).toBeLessThan(10_000));
    one.setOff(offset(square, -25, 0));
    for (const { notice } of [one, other]) await notice("walked away");
    expect([one, other].map(({ body }) => body().get("rival"))).toEqual([0, 0]);
  });

  test("a duel ends when one walks away before the other has come near", async () => {
    const square = nextSquare();
    const [one, other] = [await join({ at: square }), await join({ at: offset(square, 9, 0) })];
    await one.press(`Duel ${other.name}`);
    await other.notice("challenges you");
    // On the server, so that no delay lets the rival arrive first.
    const stop = zone.every(50, () => {
      if (one.body().get("rival") !== 0 && !one.body().order)
        one.body().travelTo(offset(square, -25, 0), { nearest: true });
    });
    await other.press(`Duel ${one.name}`);
    for (const { notice } of [one, other]) await notice("walked away");
    stop();
  });

  test("the champion takes up a duel at once, and yields alive", async () => {
    const [champion] = zone.entities("champion");
    const player = await join({ at: offset(champion, 0, -4) });
    champion.set("maxHealth", 22);
    champion.set("health", 22);
    await player.press("Duel Champion");
    await player.notice("Champion yields to you");
    expect(champion.dead).toBe(false);
  });

  test("the journal leads to the quest's place, which pays once", async () => {
    const player = await join();
    player.body().set("shield", 10_000);
    await eventually(() => expect(player.line("Scout")).toMatchObject({ done: false }));
    const { at } = player.line("Scout");
    const edge = offset(at, 0, -15);
    await player.place(edge);
    player.setOff(at);
    await player.notice("earn 50 gold");
    await eventually(() => expect(player.line("Scout").done).toBe(true));
    await player.place(edge);
    await player.walkTo(offset(at, 0, -9));
    expect(player.heard.notices.filter((text) => text.includes("scouted"))).toHaveLength(1);
  });

  test("the tracker adds up distance across maps, without teleports, and awards the achievement", async () => {
    const player = await join();
    await enterBarrow(player);
    player.body().set("shield", 10_000);
    await player.walkTo(offset(player.body(), 0, -6));
    await eventually(() => expect(player.client.me.fields.walked).toBeGreaterThanOrEqual(7));
    expect(player.client.me.fields.walked).toBeLessThan(11);
    await leaveBarrow(player);
    // Moves made by the game count as walked.
    player.body().place(offset(player.body(), 0, 495));
    await player.notice("Achievement: Rambler");
    await eventually(() => expect(player.line("Rambler")?.done).toBe(true));
  });

  test("chat reaches other maps, and a group's chat only its members", async () => {
    const square = nextSquare();
    const [one, other, outsider] = [await join({ at: square }), await join({ at: square }), await join()];
    await enterBarrow(outsider);
    await one.press("Start a group");
    await eventually(() => expect(one.client.me.fields.group).toMatch(/^Band/));
    const { group } = one.client.me.fields;
    await other.press(`Join ${group}`);
    await eventually(() => expect(other.line("In ")).toEqual({ text: `In ${group}` }));
    one.client.send("viewer/say", "/g a secret");
    await eventually(() =>
      expect(other.heard.chat).toContainEqual({ channel: group, from: one.name, text: "a secret" }),
    );
    other.client.send("viewer/say", "hello all");
    await eventually(() => expect(outsider.heard.chat).toEqual([{ from: other.name, text: "hello all" }]));
  });

  test("chat loses no line of a quick speaker, and no slip sends a group's line to everyone", async () => {
    const [one, outsider] = [await join(), await join()];
    const heardBy = ({ heard }) => heard.chat.map(({ text }) => text).filter((text) => !text.startsWith("has joined"));
    await one.press("Start a group");
    await eventually(() => expect(one.client.me.fields.group).toMatch(/^Band/));
    for (const line of ["a", "/G b", "/group  c", " /g\td", "/gsecret", "/g", "e"]) one.client.send("viewer/say", line);
    await eventually(() => expect(heardBy(one).toSorted()).toEqual([..."abcde"]));
    await one.notice("this was not said: /gsecret");
    expect(heardBy(outsider)).toEqual(["a", "e"]);
    for (let line = 0; line < 12; line++) one.client.send("viewer/say", `flood ${line}`);
    await one.notice("this was not said: flood 11");
  });

  test("chat loses no line while the speaker and a listener change maps", async () => {
    const [walker, other] = [await join(), await join()];
    await walker.place(offset(land.barrow, 0, 4));
    walker.setOff(land.barrow);
    const say = chatOutbox(walker.client);
    const lines = Array.from({ length: 10 }, (_, line) => `${line}`);
    await world.until(() => distance(walker.body(), land.barrow) < 2.8);
    for (const line of lines) {
      say(`w${line}`);
      other.client.send("viewer/say", `o${line}`);
      await world.advance(50);
    }
    await eventually(() => expect(walker.seen("king")).toHaveLength(1));
    await world.advance(2000);
    const said = lines.flatMap((line) => [`w${line}`, `o${line}`]).toSorted();
    for (const { heard } of [walker, other]) expect(heard.chat.map(({ text }) => text).toSorted()).toEqual(said);
  });

  test("the guide welcomes every newcomer, and drops a card once it is not true", async () => {
    const [first, second] = [await join(), await join()];
    const shows = (player, title) => eventually(() => expect(player.heard.guide?.title).toBe(title));
    const send = (player, to) => player.client.travel(player.pet("stag").id, [to], { nearest: true }).catch(() => {});
    await shows(first, "1. Cross the river");
    zone.setEdgeBlocked(land.bridge.id, true);
    send(first, land.bridge.beyond);
    await shows(first, "It has seen, and turns back");
    expect(second.heard.guide.text).toMatch(/^Welcome/);
    zone.setEdgeBlocked(land.bridge.id, false);
    await eventually(() => expect(first.heard.guide?.title).toMatch(/The long way round|On its way|Knock/));
    send(first, offset(land.capital, 0, 30));
    await shows(first, undefined);

    await enterBarrow(second);
    await shows(second, "The Barrow");
    second.zone().entity(second.seen("king")[0].id).kill();
    await shows(second, "The king has fallen");
  });

  test("a traveller that is walled in is not shown as getting on, until it is let out", async () => {
    const square = nextSquare();
    const player = await join({ at: square });
    player.setOff(land.capital);
    await eventually(() => expect(player.client.me.journey?.etaMs).toBeGreaterThan(0));
    const { x, y } = player.body();
    const sides = [-3, -2, -1, 0, 1, 2, 3].flatMap((i) => [
      [i, -3],
      [i, 3],
      [-3, i],
      [3, i],
    ]);
    const wall = (blocked) => {
      for (const [east, south] of sides) zone.terrain.setCell(x + east, y + south, { blocked });
    };
    wall(true);
    await world.advance(3000);
    for (let second = 0; second < 15; second++) {
      expect(player.client.me.journey.etaMs).toBeNull();
      await world.advance(1000);
    }
    wall(false);
    await eventually(() => expect(player.client.me.journey?.etaMs).toBeGreaterThan(0));
  });

  test("guards patrol from the square to a gate and back", async () => {
    const square = nextSquare();
    const player = await join({ at: square });
    await eventually(() => expect(player.seen("guard").length).toBeGreaterThanOrEqual(2));
    const guard = bodyOf(player.seen("guard")[0].id);
    const [gate] = guard.data.beat;
    guard.teleport(
      nearestFirst([offset(gate, 3, 0), offset(gate, -3, 0), offset(gate, 0, 3), offset(gate, 0, -3)], square)[0],
    );
    const seenFromGate = () =>
      distance(
        player.seen("guard").find(({ id }) => id === guard.id),
        gate,
      );
    await eventually(() => expect(seenFromGate()).toBeLessThan(1));
    await eventually(() => expect(seenFromGate()).toBeGreaterThan(5));
  });

  test("a group has a barrow of its own, and is locked to it once the king has fallen", async () => {
    const square = nextSquare();
    const [one, other, loner] = [await join({ at: square }), await join({ at: square }), await join()];
    await one.press("Start a group");
    await eventually(() => expect(one.client.me.fields.group).toMatch(/^Band/));
    await other.press(`Join ${one.client.me.fields.group}`);
    await eventually(() => expect(other.client.me.fields.group).toMatch(/^Band/));
    await Promise.all([one, other, loner].map(enterBarrow));
    await eventually(() => expect([one, other, loner].map(({ seen }) => seen("wayfarer").length)).toEqual([2, 2, 1]));

    const [king] = one.zone().entities("king");
    king.set("health", 1);
    await one.place(offset(king, -2, 0));
    await other.notice("You are bound");
    await Promise.all([one, other, loner].map(leaveBarrow));
    await one.press("Reset the barrow");
    await one.notice("stays as it is");
    await other.press("Leave the group");
    await eventually(() => expect(other.client.me.fields.group).toBe(""));
    await enterBarrow(other);
    expect(other.seen("king")).toMatchObject([{ id: king.id, gait: "dead" }]);
    await loner.press("Reset the barrow");
    await loner.notice("stir again");
  });

  test("a castle flies with its occupants to an isle that is generated on arrival, and home again", async () => {
    const owner = await join({ at: offset(land.capital, 0, -72) });
    await owner.press("Raise a castle");
    await owner.notice("Your castle stands");
    const castle = owner.pet("castle");
    const home = { x: castle.x, y: castle.y };
    const tower = offset(home, 7, 7);
    const guest = await join({ at: offset(home, -2, 3) });
    const sleeper = await join({ at: offset(home, 3, -3) });
    const bystander = await join({ at: offset(home, 12, 0) });
    sleeper.client.close();
    await eventually(() => expect(sleeper.body()).toBeUndefined());
    await eventually(() => expect(bystander.client.terrain.cellAt(tower.x, tower.y).surface).toBe("tower"));

    await owner.press("Fly to a new land");
    for (const { notice } of [owner, guest]) await notice("A new land");
    expect(owner.body().data.flew).toBe(true);
    const woken = await join({ account: sleeper.account });
    const landed = bodyOf(castle.id);
    expect([landed.map, guest.zone().map, woken.zone().map]).toEqual(
      Array(3).fill(expect.stringMatching(/^isle:\d+$/)),
    );
    expect([guest, woken].map(({ body }) => [body().x - landed.x, body().y - landed.y])).toEqual([
      [-2, 3],
      [3, -3],
    ]);
    await eventually(() => expect(guest.seen("castle-guard")).toHaveLength(2));
    await eventually(() => expect(guest.client.terrain.cellAt(landed.x + 7, landed.y + 7).surface).toBe("tower"));
    await eventually(() => expect(bystander.client.terrain.cellAt(tower.x, tower.y).surface).not.toBe("tower"));
    expect(bystander.zone().map).toBe("wildlands");

    await owner.press("Recall");
    await owner.press("Go to your castle");
    await eventually(() => expect(owner.zone()?.map).toBe(landed.map));
    const hound = guest.pet("hound");
    expect(hound.map).toBe(landed.map);
    hound.teleport(offset(landed, 30, 0));
    landed.clearTimer("flight");
    await owner.press("Fly home");
    await eventually(() => expect(zone.entity(castle.id)).toMatchObject(home));
    await eventually(() => expect(guest.seen("wayfarer").map(({ id }) => id)).toContain(bystander.id));
    expect(world.zoneOf(hound.id).map).toBe("wildlands");
  });
});

test("the ferry takes a player to its isle, and back", async () => {
  await eventually(() => expect(zone.entities("ferry")).toHaveLength(1));
  const [{ id, x, y }] = zone.entities("ferry");
  const player = await join({ at: between({ x, y }, land.capital, 12 / distance({ x, y }, land.capital)) });
  await player.press("Board the ferry");
  for (const map of ["isle:0", "wildlands"]) {
    await player.press("Cast off");
    await eventually(() =>
      expect([player.body()?.map, bodyOf(id).data.sailed, bodyOf(id).order]).toEqual([map, false, undefined]),
    );
    expect([player.client.me.aboard, player.zone().entities("ferry").length]).toEqual([id, 1]);
    const [town] = world.ground(map).places;
    const { reason } = await player.walkTo(between(bodyOf(id), town, 10 / distance(bodyOf(id), town)));
    expect([reason, player.body().aboard]).toEqual([expect.stringMatching(/arrived|nearest/), undefined]);
    if (map !== "wildlands") await player.press("Board the ferry");
  }
  expect(["Take the ferry", "Raise a castle"].map((task) => player.line(task).done)).toEqual([true, false]);
});
