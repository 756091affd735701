import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { storeOver } from "../../src/server/store/sql-store.ts";
import { openDataFolder } from "../../src/server/store/sqlite/data-folder.ts";
import { folderWith, run } from "../support/command.ts";

/** Commits 300 entities whose x is the commit's number, over and over, and prints each number or the error's code. */
const WRITER = `
  import { openStore } from ${JSON.stringify(pathToFileURL(resolve("src/server/store/open-store.ts")))};
  const store = await openStore({ data: "." });
  await store.heartbeat({ host: "h" + process.pid, load: 0, ttlMs: 600000, draining: false });
  const lease = await store.acquire("town", await store.place("town"));
  const first = (await store.loadZone("town")).entities[0]?.x ?? 0;
  for (let x = first + 1; ; x++) {
    const record = new Uint8Array(200);
    const entities = Array.from({ length: 300 }, (_, id) => ({ id, kind: "wolf", hasJourney: false, x, y: 0, z: 0, record }));
    console.log(String(await store.commit(lease, { number: x, entities }).then(() => x, (error) => error.code)));
  }`;

const LOADER = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;

function startWriter(cwd: string, limits = "") {
  const script = `${limits} exec "$0" --import "$2" --input-type=module -e "$1"`;
  const child = spawn("sh", ["-c", script, process.execPath, WRITER, LOADER], {
    cwd,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const lines: string[] = [];
  createInterface(child.stdout).on("line", (line) => lines.push(line));
  const kill = async () => {
    child.kill("SIGKILL");
    await closed;
  };
  onTestFinished(kill);
  return { lines, kill, acknowledged: () => Math.max(0, ...lines.map(Number).filter(Number.isFinite)) };
}

/** The number of the last stored commit, which must be whole. */
async function lastCommitIn(folder: string) {
  const store = storeOver(await openDataFolder(folder));
  const { entities } = await store.loadZone("town").finally(store.close);
  expect([entities.length, new Set(entities.map(({ x }) => x)).size]).toEqual([300, 1]);
  return entities[0].x;
}

const soon = (read: () => unknown) => expect.poll(read, { timeout: 30_000 });

test("after kill -9 the folder opens at once, with every acknowledged commit", async () => {
  const folder = folderWith();
  for (const commits of [1, 20]) {
    const writer = startWriter(folder);
    await soon(() => writer.lines.length).toBeGreaterThanOrEqual(commits);
    await expect(openDataFolder(folder)).rejects.toMatchObject({ code: "store-in-use" });
    await writer.kill();
    expect(await lastCommitIn(folder)).toBeGreaterThanOrEqual(writer.acknowledged());
  }
});

test("writes that the system refuses are not acknowledged, and harm nothing", async () => {
  const folder = folderWith();
  const writer = startWriter(folder, "ulimit -f 1500;");
  await soon(() => writer.lines.filter((line) => /^store-(failed|full)$/.test(line)).length).toBeGreaterThan(2);
  await writer.kill();
  expect(await lastCommitIn(folder)).toBe(writer.acknowledged());
});

test("a backup made while writing holds one moment and the secret, and never overwrites", async () => {
  const [folder, elsewhere] = [folderWith({ secret: "key" }), folderWith()];
  const writer = startWriter(folder);
  await soon(writer.acknowledged).toBeGreaterThan(0);
  const before = writer.acknowledged();
  expect(await run(elsewhere, "backup", "it's/monday", "--data", folder)).toMatchObject({ code: 0, stderr: "" });
  await writer.kill();
  expect(writer.lines.filter((line) => line.startsWith("store"))).toEqual([]);
  expect((await run(elsewhere, "backup", "it's/monday", "--data", folder)).stderr).toContain("is not empty");
  expect(await lastCommitIn(join(elsewhere, "it's/monday"))).toBeGreaterThanOrEqual(before);
  expect(readFileSync(join(elsewhere, "it's/monday/secret"), "utf8")).toBe("key");
});

test("a backup of no world, or of a damaged one, says so and leaves nothing", async () => {
  const folder = folderWith({ "world.sqlite": "dear diary ".repeat(99) });
  expect(await run(folder, "backup", "copy")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no stored world"),
  });
  expect(await run(folder, "backup", "copy", "--data", ".")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("damaged"),
  });
  expect(existsSync(join(folder, "copy"))).toBe(false);
});
