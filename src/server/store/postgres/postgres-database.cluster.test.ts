import { setTimeout as pass } from "node:timers/promises";
import { inspect } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { until } from "../../../../test/support/cluster.ts";
import { folderWith } from "../../../../test/support/command.ts";
import { storeContract } from "../../../../test/support/contracts/store-contract.ts";
import { cuttableProxy } from "../../../../test/support/cuttable-proxy.ts";
import { queryPostgres, startPgBouncer, startPostgres } from "../../../../test/support/services.ts";
import { AWKWARD_TEXTS, beat, bytes, creature, runZone } from "../../../../test/support/stored-things.ts";
import { copyWorld } from "../copy-world.ts";
import { createFirstTables } from "../migrations/001-first-tables.ts";
import { openStore } from "../open-store.ts";
import { commit } from "../queries/commit.ts";
import { putEntities } from "../queries/entities.ts";
import { putRows } from "../queries/rows.ts";
import { storeOver } from "../sql-store.ts";
import { openDataFolder } from "../sqlite/data-folder.ts";
import { connectPostgres, openPostgres, PATIENT } from "./postgres-database.ts";

const HASTY = { connectMs: 1500, statementMs: 1500, idleMs: 700 };

let postgres: Awaited<ReturnType<typeof startPostgres>>;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.remove());

async function open(database: string) {
  const store = await openStore({ database });
  onTestFinished(store.close);
  return store;
}

// A language's sort order, as most databases have, so that any reliance on the default shows.
const ENGLISH = "template template0 locale_provider icu icu_locale 'en'";
let contractsUrl: string | undefined;
storeContract(async () => {
  // Emptying a database is much quicker than making one.
  contractsUrl ??= await postgres.createDatabase(ENGLISH);
  await queryPostgres(contractsUrl, "drop schema if exists wayfare cascade");
  // The contracts queue many calls at once, which a busy machine does not serve within a server's own limits.
  const store = storeOver(await openPostgres(contractsUrl, { ...PATIENT, connectMs: 60_000 }));
  onTestFinished(store.close);
  return { store, pass };
});

test("nodes that start together make the tables once, beside the game's own", async () => {
  const url = await postgres.createDatabase();
  await queryPostgres(url, "create table entities (mine int)");
  const stores = await Promise.all([open(url), open(url), open(url)]);
  expect((await Promise.all(stores.map((store) => store.beginSession("ann")))).sort()).toEqual([1, 2, 3]);
  await queryPostgres(url, "insert into wayfare.formats values (999)");
  await expect(open(url)).rejects.toMatchObject({ code: "store-too-new" });
});

test("a server without a bus has the database to itself, and its successor waits for no lease", async () => {
  const database = await postgres.createDatabase();
  const refusal = { code: "store-in-use", message: expect.stringContaining("--nats") };
  const first = await openStore({ database, alone: true });
  await runZone(first, "town");
  for (const alone of [true, false]) await expect(openStore({ database, alone })).rejects.toMatchObject(refusal);
  expect(await (await open(database)).livingHosts()).toHaveLength(1);
  await first.close();
  const second = await openStore({ database, alone: true });
  expect(await second.livingHosts()).toEqual([]);
  await second.close();
  const nodes = await Promise.all([openStore({ database, alone: false }), openStore({ database, alone: false })]);
  await expect(openStore({ database, alone: true })).rejects.toMatchObject(refusal);
  for (const node of nodes) await node.close();
});

test.each(["directly", "through PgBouncer"])(
  "a host that is late counts as dead only once it has closed, though it lost its connections before (%s)",
  async (way) => {
    const direct = await postgres.createDatabase();
    const pooler = way === "directly" ? undefined : await startPgBouncer(direct, 3);
    onTestFinished(() => pooler?.remove());
    const database = pooler?.url ?? direct;
    const [late, watcher] = [await openStore({ database, alone: false, host: "late" }), await open(database)];
    onTestFinished(late.close);
    await late.heartbeat({ host: "late", load: 0, ttlMs: 60_000, draining: false });
    const evict = () => watcher.evictHost("late", 60_000);
    expect(await evict()).toBe(false);
    const holders = "from pg_locks where locktype = 'advisory' and objsubid = 2 and mode = 'ShareLock' and granted";
    const [{ pid }] = await queryPostgres(direct, `select pid, pg_terminate_backend(pid) ${holders}`);
    await until("the lock", async () => (await queryPostgres(direct, `select ${holders} and pid <> ${pid}`)).length);
    expect(await evict()).toBe(false);
    await late.close();
    expect([await evict(), await watcher.livingHosts()]).toEqual([true, []]);
  },
);

test("a database in format 1 is upgraded with its rows", async () => {
  const url = await postgres.createDatabase();
  await queryPostgres(url, "create schema wayfare");
  const old = await connectPostgres(url, PATIENT);
  await old.write(async (transaction) => {
    await createFirstTables(transaction);
    await putRows(transaction, "formats", [{ format: 1 }], "keep");
    await putEntities(transaction, "town", [creature(1)]);
  });
  await old.close();
  const store = await open(url);
  await (await runZone(store, "town")).commit({ calls: [{ id: "c", to: "bank", contents: bytes(1) }] });
  expect((await store.loadZone("town")).entities).toEqual([creature(1)]);
  expect((await store.readInbox("bank")).calls).toHaveLength(1);
});

test("a wrong password, database or encoding is refused, and no password is shown", async () => {
  const latin = await postgres.createDatabase("template template0 encoding 'LATIN1'");
  for (const url of [postgres.url.replace(postgres.password, `${postgres.password}!`), `${postgres.url}_none`, latin]) {
    const error = await open(url).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "store-refused" });
    expect(inspect(error, { depth: 9 })).not.toContain(postgres.password);
  }
});

test("a crash of the server loses nothing, and the same store goes on afterwards", async () => {
  const url = await postgres.createDatabase();
  await queryPostgres(url, `alter database ${new URL(url).pathname.slice(1)} set synchronous_commit = off`);
  const store = await open(url);
  const town = await runZone(store, "town");
  await town.commit({ entities: [creature(1)] });
  await postgres.stop();
  await expect(town.commit({ removed: [1] })).rejects.toMatchObject({ code: "store-unreachable" });
  await postgres.start();
  expect(await town.commit({ entities: [creature(2)] })).toBe(true);
  expect((await store.loadZone("town")).entities).toEqual([creature(1), creature(2)]);
});

test("a node cut off in the middle of a commit fails, lets its successor in, and writes nothing", async () => {
  const url = await postgres.createDatabase();
  const proxy = await cuttableProxy(url);
  onTestFinished(proxy.close);
  const database = await openPostgres(proxy.url, HASTY);
  onTestFinished(() => database.close());
  const [cutOff, other] = [storeOver(database), await open(url)];
  const old = await runZone(cutOff, "town", "a");
  await cutOff.heartbeat(beat("a", { ttlMs: 0 }));
  let takingOver: ReturnType<typeof runZone> | undefined;
  const stalled = database.write(async (transaction) => {
    await commit(transaction, old.lease, { number: 1, header: bytes(1) });
    proxy.cut();
    takingOver = runZone(other, "town", "b");
  });
  await expect(stalled).rejects.toMatchObject({ code: "store-unreachable" });
  await expect(cutOff.findEntity(1)).rejects.toMatchObject({ code: "store-unreachable" });
  expect(await (await takingOver)?.commit({})).toBe(true);
  proxy.mend();
  expect(await old.commit({ header: bytes(2) })).toBe(false);
  expect((await other.loadZone("town")).header).toBeUndefined();
});

async function sqliteWorld() {
  const folder = folderWith();
  const store = storeOver(await openDataFolder(folder));
  const entities = Array.from({ length: 4200 }, (_, index) => creature(index + 1, { hasJourney: true, z: -0 }));
  const knowledge = [...AWKWARD_TEXTS, ...entities.map(({ id }) => `k${id}`)].map((key) => ({ key, value: bytes(1) }));
  await (await runZone(store, "town")).commit({ header: bytes(1), entities, knowledge });
  await store.takeIds(5000);
  await store.putEntry({ account: "ann", collection: "routes", key: "\0", value: ["狼"], maxEntries: 9 });
  return { folder, store };
}

test("a stopped SQLite world is copied whole, and only into an empty database", async () => {
  const [url, { folder, store }] = [await postgres.createDatabase(ENGLISH), await sqliteWorld()];
  const zone = await store.loadZone("town");
  await expect(copyWorld(folder, url)).rejects.toMatchObject({ code: "store-in-use" });
  await store.close();
  expect(await copyWorld(folder, url)).toMatchObject({ entities: 4200, notebook_entries: 1, hosts: 0 });
  await expect(copyWorld(folder, url)).rejects.toMatchObject({ code: "store-not-empty" });
  const copy = await open(url);
  expect(JSON.stringify(await copy.loadZone("town"))).toBe(JSON.stringify(zone));
  expect([await copy.takeIds(1), await copy.neglectedUnits()]).toEqual([{ next: 5001, end: 5002 }, ["town"]]);
  expect(await copy.readEntry("ann", "routes", "\0")).toEqual({ key: "\0", value: ["狼"], revision: 1 });
});

test("a copy that differs in one value is not kept", async () => {
  const [url, { folder, store }] = [await postgres.createDatabase(), await sqliteWorld()];
  await store.close();
  await open(url);
  await queryPostgres(url, "alter table wayfare.entities alter x type real");
  await expect(copyWorld(folder, url)).rejects.toMatchObject({ code: "copy-differs" });
  expect(await queryPostgres(url, "select * from wayfare.headers")).toEqual([]);
});
