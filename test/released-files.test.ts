// What a release wrote must go on opening, whole. The recordings are in product/released-recordings.test.ts.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { connect } from "../src/client/node.ts";
import { restoreZone } from "../src/index.ts";
import { startServer } from "../src/server/index.ts";
import { AGES_MS, march, plain, roads, zoneOptions } from "./fixtures/released/march.ts";
import { survey } from "./fixtures/released/survey.ts";
import { folderWith } from "./support/command.ts";
import { foundBy, RELEASES, writtenBy } from "./support/released.ts";

async function serveMarch(data) {
  const served = { zones: {}, atStart: {}, complaints: [], realm: undefined };
  const game = march((zone, _ground, _players, realm) => {
    served.zones[zone.map] = zone;
    served.atStart[zone.map] = survey(zone);
    served.realm = realm;
  });
  const complain = (_fields, message) => /overloaded|fell behind/.test(message) || served.complaints.push(message);
  const server = await startServer({ game, data, port: 0, logger: { info() {}, warn: complain, error: complain } });
  onTestFinished(() => server.close());

  async function characters() {
    const logins = ["ann", "bo", "cy", "di"].map(async (account) => {
      const client = await connect(server.url, { token: await server.issueToken(account) });
      onTestFinished(() => client.close());
      const zone = Object.values(served.zones).find((one) => one.entity(client.me.id));
      return [account, { map: zone.map, ...survey(zone).entities.find(({ id }) => id === client.me.id) }];
    });
    return Object.fromEntries(await Promise.all(logins));
  }
  async function read(path) {
    const headers = { authorization: `Bearer ${await server.issueToken("ann")}` };
    return (await fetch(`${server.url}/api/v1${path}`, { headers })).json();
  }
  return Object.assign(served, { server, characters, read });
}

describe.each(RELEASES)("release %s", (release) => {
  const found = foundBy(release);

  test("its snapshot holds all that it did, and the zone goes on from it", () => {
    const restore = (bytes) => restoreZone(bytes, { ...zoneOptions, terrain: plain(), roads });
    const zone = restore(writtenBy(release, "march.snapshot"));
    expect(survey(zone)).toEqual(found.snapshot);
    expect(survey(restore(zone.snapshot()))).toEqual(found.snapshot);

    const heard = [];
    zone.on("order-end", ({ tag, reason }) => tag && heard.push([tag, reason]));
    zone.on("timer", ({ name, data }) => heard.push([name, data]));
    for (let tick = 0; tick < 6000 && heard.length === 0; tick++) zone.step();
    zone.passTime(AGES_MS);
    zone.step();
    expect(Object.fromEntries(heard)).toEqual({ market: "arrived", harvest: ["barley"], feed: { oats: 2 } });
  });

  test("its store holds all that it did, and still does after today's code has saved it", async () => {
    const data = folderWith();
    writeFileSync(join(data, "world.sqlite"), writtenBy(release, "world.sqlite"));
    const first = await serveMarch(data);
    expect(await first.characters()).toEqual(found.characters);
    expect(first.atStart).toEqual(found.zones);
    await first.server.close();

    const { characters, atStart, zones, realm, read, complaints } = await serveMarch(data);
    expect(await characters()).toEqual(found.characters);
    const lasting = ({ entities, ...zone }) => [
      zone,
      entities.flatMap(({ id, kind }) => (kind === "player" ? [] : id)),
    ];
    for (const map of Object.keys(found.zones)) expect(lasting(atStart[map])).toEqual(lasting(found.zones[map]));
    const { cy } = found.characters;
    expect(zones["isle:7"].terrain.isBlocked(cy.x + 3, cy.y + 3)).toBe(true);
    expect(await Promise.all([realm.call("bell", "ring", "ed"), realm.track("bo", "deed")])).toEqual([5, 2]);
    expect((await read("/notebook/routes")).entries).toMatchObject([{ key: "market", value: { name: "To market" } }]);
    expect((await read("/journey-ends")).ends.map(({ reason }) => reason).sort()).toEqual(["arrived", "replaced"]);

    const { march: zone } = zones;
    const newcomer = zone.spawn("mule", { at: { x: 50.5, y: 5.5 }, owner: "bo" });
    expect(newcomer.id).toBeGreaterThan(found.zones.march.entities[0].id);
    expect(await newcomer.transfer({ map: "barrow", instance: "ann" })).toMatchObject({ reason: "locked-out" });
    expect(await zone.entities("castle")[0].relocate({ x: 140.5, y: 10.5 })).toEqual({ moved: true });
    expect([zone.terrain.isBlocked(119, 9), zone.terrain.isBlocked(139, 9)]).toEqual([false, true]);
    expect(zone.nearest({ x: 144.5, y: 10.5 })).toMatchObject({ kind: "guard", x: 144.5 });
    expect([first.complaints, complaints]).toEqual([[], []]);
  });
});
