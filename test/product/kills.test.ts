// WAYFARE_KILLS sets how many kills there are, and WAYFARE_SEED their moments.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { Random } from "../../src/base/random.ts";
import { connect } from "../../src/client/node.ts";
import { Tokens } from "../../src/server/access/tokens.ts";
import { folderWith, serve } from "../support/command.ts";

const KILLS = Number(process.env.WAYFARE_KILLS ?? 10);
const SEED = Number(process.env.WAYFARE_SEED ?? 1);
const GAME = resolve("test/fixtures/games/ferry.ts");
const MAPS = ["north", "isle:1", "south", "isle:2"];
const FIRST_EDIT = 32 * 128;
const CELLS = 128 * 128;
const CASTLE_WALLS = 16;
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

/** One account that does one thing over and over, each time after the last was acknowledged. */
class Actor {
  /** The last value that was acknowledged, and the one that was asked for after it. */
  sure;
  unsure;
  acknowledged = 0;
  /** How often a kill came between a commit and its acknowledgement. */
  storedUnheard = 0;
  client;
  #asked = 0;

  constructor(account, deed, first, after) {
    Object.assign(this, { account, deed, sure: first, after });
  }

  async work(url, killed) {
    for (;;) {
      this.unsure = this.after(this.sure);
      if (!(await Promise.race([killed, this.deed === "order" ? this.#order(url) : this.#say()]))) return;
      [this.sure, this.unsure] = [this.unsure, undefined];
      this.acknowledged++;
    }
  }

  /** What was under way may have happened or not. Whichever it is must hold from now on. */
  settleOn(found) {
    expect(this.unsure === undefined ? [this.sure] : [this.sure, this.unsure], this.account).toContain(found);
    return () => {
      if (found !== this.sure) this.storedUnheard++;
      [this.sure, this.unsure] = [found, undefined];
    };
  }

  async #order(url) {
    const { id } = [...this.client.owned.values()].find(({ kind }) => kind === "snail");
    const response = await fetch(`${url}/api/v1/entities/${id}/journey`, {
      method: "PUT",
      headers: { authorization: `Bearer ${this.client.token}`, "content-type": "application/json" },
      body: JSON.stringify({ waypoints: [{ x: this.unsure, y: 10 }] }),
    }).catch(() => undefined);
    if (response?.status === 503) return this.#order(url);
    if (response) expect(response.status).toBe(200);
    return response !== undefined;
  }

  async #say() {
    const { client } = this;
    const number = ++this.#asked;
    const answered = new Promise((resolve) => {
      const stop = client.onMessage("done", (done) => {
        if (done.number !== number) return;
        stop();
        resolve(done.refusal);
      });
    });
    client.send(this.deed, { number, value: this.unsure });
    const refusal = await answered;
    // On a busy machine the destination may take more than its ten seconds to start.
    if (refusal === "unavailable") return this.#say();
    expect(refusal).toBeUndefined();
    return true;
  }
}

function readCensus(folder) {
  const files = readdirSync(folder).filter((name) => name.endsWith(".census"));
  return Object.fromEntries(files.map((name) => [name.split(".")[0], JSON.parse(readFileSync(join(folder, name)))]));
}

/** Throws unless the zones hold all that was acknowledged, and everything once. Gives the ids. */
function audit(census, actors) {
  const entities = Object.values(census).flatMap((zone) => zone.entities);
  const only = (kind, owner) => {
    const found = entities.filter((entity) => entity.kind === kind && entity.owner === owner);
    expect(found, `${kind} of ${owner}`).toHaveLength(1);
    return found[0];
  };
  const [castle, guard, cook] = [only("castle"), only("guard"), only("cook")];
  expect(guard).toMatchObject({ map: castle.map, x: castle.x + 5, y: castle.y });
  expect(cook).toMatchObject({ map: castle.map, x: castle.x - 1, y: castle.y - 1, data: { guard: guard.id } });
  expect(only("player", "lord").map).toBe(castle.map);
  for (const [map, { walls }] of Object.entries(census))
    expect(
      walls.filter((cell) => cell < FIRST_EDIT),
      map,
    ).toHaveLength(map === castle.map ? CASTLE_WALLS : 0);

  const conclusions = actors.map((actor) => {
    const [character, snail] = [only("player", actor.account), only("snail", actor.account)];
    if (actor.deed === "order") return actor.settleOn(snail.goal);
    if (actor.deed !== "edit") return actor.settleOn(character.map);
    const { lastEdit = FIRST_EDIT - 1 } = character.data;
    const edits = Array.from({ length: lastEdit + 1 - FIRST_EDIT }, (_, i) => FIRST_EDIT + i);
    expect(census.north.walls.filter((cell) => cell >= FIRST_EDIT)).toEqual(edits);
    return actor.settleOn(lastEdit);
  });
  const ids = entities.map(({ id }) => id);
  expect(new Set(ids).size).toBe(ids.length);
  for (const conclude of conclusions) conclude();
  return ids;
}

test(`${KILLS} kills lose nothing that was acknowledged, and double nothing`, { timeout: KILLS * 60_000 }, async () => {
  const folder = folderWith();
  const tokens = await Tokens.open(join(folder, "data"));
  const random = new Random(SEED);
  const nextMap = (map) => MAPS[(MAPS.indexOf(map) + 1) % MAPS.length];
  const nextGoal = (x = 60) => 60 + ((x - 59) % 50);
  const actors = [
    new Actor("lord", "relocate", "north", nextMap),
    new Actor("mason", "edit", FIRST_EDIT - 1, (cell) => Math.min(cell + 1, CELLS - 1)),
    ...["ann", "bob", "cy"].map((account) => new Actor(account, "transfer", "north", nextMap)),
    ...["dee", "eli"].map((account) => new Actor(account, "order", undefined, nextGoal)),
  ];
  const everSeen = new Set();

  for (let kills = 0; ; kills++) {
    for (const map of MAPS) rmSync(join(folder, `${map}.census`), { force: true });
    const { url, output, stop } = await serve(folder, [GAME, "--data", "data", "--workers", "2"]);
    // Some kills come while zones are starting and unpacking what the last one left.
    if (kills % 5 === 3 && kills < KILLS) {
      await sleep(300 * random.next());
      await stop("SIGKILL");
      continue;
    }
    const logIn = (account) => eventually(async () => connect(url, { token: await tokens.issue(account) }));
    await Promise.all(actors.map(async (actor) => Object.assign(actor, { client: await logIn(actor.account) })));
    // One who logs out inside the castle, and must always wake inside it.
    const sleeper = await logIn("sleeper");
    await eventually(() => {
      const census = readCensus(folder);
      const { map } = Object.values(census)
        .flatMap((zone) => zone.entities)
        .find(({ kind }) => kind === "castle");
      expect(census[map].entities).toContainEqual(expect.objectContaining({ id: sleeper.me.id, x: 20.5, y: 20.5 }));
      const ids = audit(census, actors);
      expect(ids).toEqual(expect.arrayContaining([...everSeen]));
      for (const id of ids) everSeen.add(id);
    });
    sleeper.close();
    if (kills === KILLS) {
      for (const { client } of actors) client.close();
      break;
    }

    const before = actors.map(({ acknowledged }) => acknowledged);
    const begunMs = performance.now();
    const killed = (async () => {
      // The kill falls within as long again as the slowest deed took, and so at any stage of it on any machine.
      await eventually(() => {
        const waiting = actors.filter((actor, i) => actor.acknowledged === before[i]).map(({ account }) => account);
        expect(waiting, output.stderr).toEqual([]);
      });
      await sleep((performance.now() - begunMs) * random.next());
      await stop("SIGKILL");
    })();
    await Promise.all(actors.map((actor) => actor.work(url, killed))).finally(() => {
      for (const { client } of actors) client.close();
    });
    await killed;
    expect(output.stderr).not.toMatch(/"level":50/);
  }
  console.table(actors.map(({ deed, acknowledged, storedUnheard }) => ({ deed, acknowledged, storedUnheard })));
});
