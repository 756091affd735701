// One world and its players go through every disaster in turn, so these tests depend on their order.
import { resolve } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { decodeData } from "../../src/base/plain-data.ts";
import { type Cluster, type ClusterNode, startCluster, until } from "../support/cluster.ts";
import { cuttableProxy } from "../support/cuttable-proxy.ts";
import { type Bot, startBot } from "./bot.ts";
import { CASTLES, MAPS, type Registry } from "./game.ts";

type Wire = Awaited<ReturnType<typeof cuttableProxy>>;
type Host = ClusterNode & { toDatabase: Wire; toBus: Wire };

const ACCOUNTS = ["ann", "bob", "cy", "dee"];
const PATIENT = { timeout: 90_000, interval: 200 };

let cluster: Cluster;
let hosts: Host[] = [];
let gateways: ClusterNode[];
let bots: Bot[] = [];
const wires: Wire[] = [];
let mapsWereApart = false;
let failed = false;

async function addHost() {
  const [toDatabase, toBus] = [await cuttableProxy(cluster.database), await cuttableProxy(cluster.nats.url)];
  wires.push(toDatabase, toBus);
  const settings = { database: toDatabase.url, nats: toBus.url, args: ["--workers", "1"] };
  const node = await cluster.add({ role: "host", ...settings });
  hosts.push({ ...node, toDatabase, toBus });
}

/** Waits until these hosts run every map once between them. Gives the one that runs the most. */
async function settleOn(some: Host[]) {
  const maps = await until("each map to run once", async () => {
    const running = await Promise.all(some.map((host) => host.running()));
    const byHost = running.map((units) => units.filter((unit) => MAPS.includes(unit)));
    return byHost.flat().length === MAPS.length && new Set(byHost.flat()).size === MAPS.length && byHost;
  });
  const most = Math.max(...maps.map(({ length }) => length));
  mapsWereApart ||= most < MAPS.length;
  return some[maps.findIndex(({ length }) => length === most)];
}

const without = (victim: Host) => hosts.filter((host) => host !== victim);

async function readRegistry() {
  const [{ value }] = await cluster.query("select value from wayfare.states where key = '#service/registry'");
  return decodeData(value) as Registry;
}

/** Waits until every bot has got one more of everything done, and every castle has moved. */
async function playGoesOn() {
  const tally = async () => ({
    ...Object.fromEntries((await readRegistry()).moves.map((moves, castle) => [`castle ${castle}`, moves])),
    ...Object.fromEntries(
      bots.flatMap((bot) => Object.entries(bot.progress()).map(([what, count]) => [`${bot.account} ${what}`, count])),
    ),
  });
  const before = await until("the registry", tally);
  const stalled = async () => Object.entries(await tally()).filter(([what, count]) => count <= before[what]);
  await expect.poll(stalled, PATIENT).toEqual([]);
  const split =
    "select owner from wayfare.entities where kind = 'guard' group by owner having count(distinct zone) > 1";
  expect(await cluster.query(split)).toEqual([]);
}

async function everyNodeReports(part: string, fault: RegExp) {
  for (const node of [...gateways, ...hosts]) {
    await expect.poll(async () => (await node.readiness()).faults[part], PATIENT).toMatch(fault);
    expect((await fetch(`${node.url}/readyz`)).status).toBe(503);
  }
}

async function everyNodeIsReady() {
  for (const node of [...gateways, ...hosts])
    await expect.poll(() => node.readiness(), PATIENT).toMatchObject({ ready: true });
}

beforeAll(async () => {
  cluster = await startCluster(resolve("test/cluster/game.ts"));
  const addGateway = () => cluster.add({ role: "gateway" });
  [gateways] = await Promise.all([Promise.all([addGateway(), addGateway()]), addHost(), addHost(), addHost()]);
  const join = async (account: string, index: number) =>
    startBot(account, await cluster.tokenOf(account), () => gateways[index % gateways.length].url);
  bots = await Promise.all(ACCOUNTS.map(join));
});

beforeEach(({ skip, onTestFailed }) => {
  skip(failed, "An earlier disaster left the cluster in an unknown state.");
  onTestFailed(() => {
    failed = true;
    for (const { url, output } of cluster.nodes)
      console.error(`${url}\n${output().replace(/"stack":".*?[^\\]",/g, "")}`);
  });
});

afterAll(async () => {
  for (const bot of bots) bot.close();
  await cluster?.remove();
  for (const wire of wires) wire.close();
});

describe("play goes on", () => {
  test("while all is well", playGoesOn);

  test("when a host is killed, and no player loses their socket", async () => {
    const victim = await settleOn(hosts);
    hosts = without(victim);
    await victim.stop("SIGKILL");
    await addHost();
    await settleOn(hosts);
    await playGoesOn();
    expect(bots.map(({ heard }) => heard.reconnections)).toEqual(ACCOUNTS.map(() => 0));
  });

  test("when a host is paused past its lease, and wakes with zones that are no longer its own", async () => {
    const victim = await settleOn(hosts);
    victim.signal("SIGSTOP");
    await settleOn(without(victim));
    await playGoesOn();
    victim.signal("SIGCONT");
    await settleOn(hosts);
    await playGoesOn();
  });

  test("when a gateway is killed, and its players come back through the other", async () => {
    await gateways.pop()?.stop("SIGKILL");
    await playGoesOn();
    expect(bots.map(({ heard }) => heard.reconnections > 0)).toEqual([false, true, false, true]);
  });

  test("when NATS restarts", async () => {
    await cluster.nats.stop();
    await everyNodeReports("bus", /NATS at nats:\/\/127\.0\.0\.1/);
    await cluster.nats.start();
    await everyNodeIsReady();
    await playGoesOn();
  });

  test("when PostgreSQL crashes and stays away past every lease", async () => {
    await cluster.postgres.stop();
    await everyNodeReports("store", /PostgreSQL at postgres:\/\/127\.0\.0\.1/);
    await expect(bots[0].api.put("preferences", "unstored", 1)).rejects.toMatchObject({ status: 503 });
    for (const host of hosts) await expect.poll(() => host.running(), PATIENT).toEqual([]);
    await cluster.postgres.start();
    await everyNodeIsReady();
    await playGoesOn();
  });

  test("when a host is cut off from both", async () => {
    const victim = await settleOn(hosts);
    for (const wire of [victim.toDatabase, victim.toBus]) wire.cut();
    await settleOn(without(victim));
    await expect.poll(() => victim.readiness(), PATIENT).toMatchObject({ failing: ["store", "bus"], units: [] });
    for (const wire of [victim.toDatabase, victim.toBus]) wire.mend();
    await everyNodeIsReady();
    await playGoesOn();
  });

  test("when a host is cut off from NATS alone, and could keep its leases for ever", async () => {
    const victim = await settleOn(hosts);
    victim.toBus.cut();
    await settleOn(without(victim));
    await playGoesOn();
    victim.toBus.mend();
    await everyNodeIsReady();
  });

  test("when a host is told to stop", async () => {
    const victim = await settleOn(hosts);
    hosts = without(victim);
    expect(await victim.stop("SIGTERM")).toBe(0);
    await playGoesOn();
  });
});

describe("afterwards", () => {
  test("every journey ends, and each that was acknowledged was told of once", async () => {
    await Promise.all(bots.map((bot) => bot.finish()));
    await expect
      .poll(() => cluster.query("select id from wayfare.entities where has_journey = 1"), PATIENT)
      .toEqual([]);
    for (const { acknowledged, heard } of bots) {
      expect(heard.ends.map(({ number }) => number)).toEqual(heard.ends.map((_, index) => index + 1));
      const reasons = acknowledged.trips.map((trip) =>
        heard.ends.flatMap((end) => (end.name === trip ? end.reason : [])),
      );
      // An order that timed out may still take effect, in place of a later one.
      expect(reasons).toEqual(acknowledged.trips.map(() => [expect.stringMatching(/^(arrived|replaced)$/)]));
    }
  });

  test("every acknowledged write is stored, and none twice", async () => {
    const { deposits } = await readRegistry();
    expect(deposits).toEqual([...new Set(deposits)]);
    for (const { account, acknowledged, api } of bots) {
      const { entries } = await api.list("preferences");
      expect(entries.map(({ key }) => key)).toEqual(expect.arrayContaining(acknowledged.notes));
      const [{ record }] = await cluster.query(
        `select record from wayfare.entities where kind = 'walker' and owner = '${account}'`,
      );
      const { purse } = (decodeData(record) as { data: { purse: string[] } }).data;
      expect(purse).toEqual([...new Set(purse)]);
      for (const kept of [purse, deposits]) expect(kept).toEqual(expect.arrayContaining(acknowledged.coins));
    }
  });

  test("every entity is in exactly one running zone, and every castle is whole", async () => {
    await until("the castles to be told to stay", async () => {
      bots[0].client.send("calm", true);
      return (await readRegistry()).calm;
    });
    const ascending = (numbers: number[]) => numbers.toSorted((a, b) => a - b);
    const check = async () => {
      const rows = await cluster.query("select id::float8, zone, state, kind, owner from wayfare.entities order by id");
      const { zones } = await readRegistry();
      const kinds = [
        ...CASTLES.flatMap(() => ["keep", "guard", "guard"]),
        ...ACCOUNTS.flatMap(() => ["walker", "mule"]),
      ];
      expect(rows.map(({ kind }) => kind).sort()).toEqual(kinds.sort());
      expect(rows.filter(({ state }) => state !== "present")).toEqual([]);
      for (const map of MAPS) {
        const here = rows.filter(({ zone }) => zone === map);
        const { ids, walls, keeps } = zones[map];
        expect(ascending(ids)).toEqual(here.map(({ id }) => id));
        expect(ascending(keeps)).toEqual(walls);
        const guards = here.flatMap(({ kind, owner }) => (kind === "guard" ? owner : []));
        expect(guards.sort()).toEqual(walls.flatMap((castle) => [`castle ${castle}`, `castle ${castle}`]));
      }
      expect(await cluster.query("select id from wayfare.parcels")).toEqual([]);
      return true;
    };
    await until("the running zones to agree with the store", check);
    expect(mapsWereApart).toBe(true);
  });

  test("no node has crashed a zone or shown a password", () => {
    for (const { output } of cluster.nodes) {
      expect(output()).not.toContain(cluster.postgres.password);
      expect(output()).not.toMatch(/error in (the game|an arrival|a move|onMessage|\\"|a promise|a callback)/);
    }
  });
});
