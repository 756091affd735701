// Every format that was ever released must go on opening. To add one, run this file with WAYFARE_WRITE_FORMAT=N.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../src/client/node.ts";
import { Terrain } from "../src/index.ts";
import { startServer } from "../src/server/index.ts";
import { backUp } from "../src/server/store/sqlite/back-up.ts";
import shire, { running } from "./fixtures/games/shire.ts";
import { folderWith } from "./support/command.ts";
import { eventually } from "./support/field.ts";

const STORES = join(import.meta.dirname, "fixtures/stores");
const ROUTE = { name: "To market", waypoints: [{ x: 400.5, y: 40.5 }] };
const { WAYFARE_WRITE_FORMAT } = process.env;

async function serveShire(data) {
  const complaints = [];
  const complain = (_fields, message) => /overloaded|fell behind/.test(message) || complaints.push(message);
  const server = await startServer({
    game: shire,
    data,
    port: 0,
    logger: { info() {}, warn: complain, error: complain },
  });
  onTestFinished(() => server.close());
  const token = await server.issueToken("ann");
  const api = async (path, method = "GET", body = undefined) => {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const response = await fetch(`${server.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
    expect(response.ok, path).toBe(true);
    return response.json();
  };
  const logIn = async () => {
    const client = await connect(server.url, { token });
    onTestFinished(() => client.close());
    return client;
  };
  return { server, api, logIn, complaints };
}

async function writeFixture(file) {
  const data = folderWith();
  const { server, api, logIn } = await serveShire(data);
  const { shire: zone, realm } = running;
  const ann = await logIn();
  await ann.me.travelTo({ x: 11.5, y: 10.5 });
  zone.entity(ann.me.id).data.gold = 7;
  const castle = zone.spawn("castle", { at: { x: 11.5, y: 10.5 }, carries: Terrain.fromRows(["#.#", "...", "#.#"]) });
  zone.spawn("wolf", { at: { x: 15.5, y: 10.5 }, partOf: castle });
  ann.close();
  await eventually(() => expect(zone.ownedBy("ann")).toEqual([]));
  await castle.relocate({ map: "isle:7", x: 30.5, y: 30.5 });

  await zone.spawn("mule", { at: { x: 50.5, y: 5.5 }, owner: "ann" }).transfer({ map: "barrow" });
  running.barrow.entities("wolf")[0].kill();
  zone.terrain.setBlocked(60, 5, true);
  zone.data.harvest = 3;
  zone.setEdgeBlocked("bridge", true);
  zone.spawn("wolf", { at: { x: 90.5, y: 5.5 } }).wander({ radius: 3 });
  const trader = zone.spawn("mule", { at: { x: 10.5, y: 40.5 }, owner: "ann", data: { load: ["salt", 12] } });
  trader.set("name", "Bess");
  trader.setTimer("feed", 1e13);
  await Promise.all([zone.saved(), realm.call("bell", "ring"), realm.track("ann", "kill")]);
  await api("/notebook/routes/market", "PUT", ROUTE);
  await api(`/entities/${trader.id}/journey`, "PUT", { route: "market" });
  await eventually(() => expect([zone.beliefsOf("ann").length, trader.x > 11]).toEqual([1, true]));
  await server.close();
  backUp(data, join(data, "copy"), []);
  writeFileSync(file, gzipSync(readFileSync(join(data, "copy/world.sqlite"))));
}

test.runIf(WAYFARE_WRITE_FORMAT)("writing a stored world", () => {
  mkdirSync(STORES, { recursive: true });
  return writeFixture(join(STORES, `format-${WAYFARE_WRITE_FORMAT}.sqlite.gz`));
});

test.each(["format-1.sqlite.gz"])("%s opens with all that was in it", async (file) => {
  const data = folderWith();
  writeFileSync(join(data, "world.sqlite"), gunzipSync(readFileSync(join(STORES, file))));
  const { api, logIn, complaints } = await serveShire(data);
  const { shire: zone, realm } = running;
  const [trader] = zone.ownedBy("ann");
  const { x } = trader;
  expect([trader.data, trader.get("name"), trader.clearTimer("feed")]).toEqual([{ load: ["salt", 12] }, "Bess", true]);
  expect(trader.journey).toMatchObject({ ...ROUTE, route: "market" });
  await eventually(() => expect(trader.x).toBeGreaterThan(x + 0.5));
  expect([zone.terrain.isBlocked(60, 5), zone.isEdgeBlocked("bridge"), zone.data]).toEqual([
    true,
    true,
    { harvest: 3 },
  ]);
  expect(zone.beliefsOf("ann")).toMatchObject([{ edge: "bridge" }]);
  expect(zone.entities("wolf").map((wolf) => wolf.explain().order.type)).toEqual(["wander"]);
  expect((await api("/notebook/routes")).entries).toMatchObject([{ key: "market", value: ROUTE }]);
  expect((await api("/journey-ends")).ends).toMatchObject([{ reason: "arrived", map: "shire" }]);
  expect(await Promise.all([realm.call("bell", "ring"), realm.track("ann", "kill")])).toEqual([2, 2]);

  const { id } = (await logIn()).me;
  const isle = running["isle:7"];
  expect(isle.entity(id)).toMatchObject({ x: 30.5, y: 30.5, data: { gold: 7 } });
  expect([isle.terrain.isBlocked(29, 29), zone.terrain.isBlocked(10, 9)]).toEqual([true, false]);
  expect(await isle.entities("castle")[0].relocate({ x: 40.5, y: 30.5 })).toEqual({ moved: true });
  expect([isle.terrain.isBlocked(29, 29), isle.entities("wolf")[0].x]).toEqual([false, 44.5]);

  const newcomer = zone.spawn("mule", { at: { x: 50.5, y: 5.5 }, owner: "ann" });
  expect(newcomer.id).toBeGreaterThan(trader.id);
  expect(await newcomer.transfer({ map: "barrow", instance: "bob" })).toMatchObject({ reason: "locked-out" });
  await newcomer.transfer({ map: "barrow" });
  await eventually(() => expect(running.barrow.ownedBy("ann")).toHaveLength(2));
  expect([running.barrow.entities("wolf"), complaints]).toMatchObject([[{ dead: true }], []]);
});
