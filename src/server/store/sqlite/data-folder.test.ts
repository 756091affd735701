import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pass } from "node:timers/promises";
import { sql } from "kysely";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "../../../../test/support/command.ts";
import { storeContract } from "../../../../test/support/contracts/store-contract.ts";
import { beat, bytes, runZone } from "../../../../test/support/stored-things.ts";
import { FORMAT } from "../migrations/upgrade.ts";
import { storeOver } from "../sql-store.ts";
import { SqliteConnection } from "./connection.ts";
import { openDataFolder, worldFileIn } from "./data-folder.ts";

async function open(folder = folderWith()) {
  const database = await openDataFolder(folder);
  onTestFinished(database.close);
  const query = (text: string) => database.read(({ db }) => sql.raw(text).execute(db)).then(({ rows }) => rows);
  return { store: storeOver(database), query, pass };
}

storeContract(open);

test("commits are flushed, and writes that wait together share one", async () => {
  const { store, query } = await open();
  expect([await query("pragma journal_mode"), await query("pragma synchronous")]).toEqual([
    [{ journal_mode: "wal" }],
    [{ synchronous: 2 }],
  ]);
  const exec = vi.spyOn(SqliteConnection.prototype, "exec");
  onTestFinished(() => exec.mockRestore());
  await Promise.all(Array.from({ length: 50 }, () => store.takeIds(1)));
  expect(exec.mock.calls.filter(([text]) => text === "commit")).toHaveLength(1);
});

test("a full disk fails the write, harms nothing, and lets the same write through once there is room", async () => {
  const { store, query } = await open();
  const { lease, commit } = await runZone(store, "town");
  await commit({ header: bytes(1) });
  await query("pragma max_page_count = 100");
  const large = { number: 2, header: bytes(2), states: [{ key: "k", value: new Uint8Array(1_000_000) }] };
  const [session, write, zone] = await Promise.allSettled([
    store.beginSession("ann"),
    store.commit(lease, large),
    store.loadZone("town"),
  ]);
  expect([write, zone]).toMatchObject([{ reason: { code: "store-full" } }, { value: { header: bytes(1) } }]);
  expect((await store.readAccount("ann")).session).toBe(session.status === "fulfilled" ? 1 : 0);
  await query("pragma max_page_count = 100000");
  expect(await store.commit(lease, large)).toBe(true);
  expect((await store.loadZone("town")).header).toEqual(bytes(2));
  expect(await query("pragma integrity_check")).toEqual([{ integrity_check: "ok" }]);
});

test("a folder has one holder at a time, and the next finds no leases", async () => {
  const folder = join(folderWith(), "new", "wörld #1?");
  const first = await open(folder);
  const { commit } = await runZone(first.store, "town");
  await expect(open(folder)).rejects.toMatchObject({ code: "store-in-use", message: expect.stringContaining(folder) });
  expect(await commit({ header: bytes(1) })).toBe(true);
  await first.store.close();
  const { store } = await open(folder);
  expect(await store.heartbeat(beat("host"))).toEqual([]);
  expect((await store.loadZone("town")).header).toEqual(bytes(1));
  expect(statSync(worldFileIn(folder)).mode & 0o777).toBe(0o600);
});

test.each([
  ["store-too-new", `create table formats (format integer); insert into formats values (${FORMAT + 1})`],
  ["not-a-store", "create table invoices (total real)"],
])("%s leaves the file as it was", async (code, statements) => {
  const folder = folderWith();
  const connection = new SqliteConnection(worldFileIn(folder));
  connection.exec(statements);
  connection.close();
  const before = readFileSync(worldFileIn(folder));
  for (const _ of ["once", "again"]) await expect(open(folder)).rejects.toMatchObject({ code });
  expect(readFileSync(worldFileIn(folder)).equals(before)).toBe(true);
});

test("a file that is no database, and a folder that is a file, are refused by name", async () => {
  const folder = folderWith({ "world.sqlite": "dear diary ".repeat(99) });
  await expect(open(folder)).rejects.toMatchObject({ code: "store-damaged" });
  await expect(open(worldFileIn(folder))).rejects.toThrow("Cannot keep a world in");
});
