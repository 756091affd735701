import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connect } from "../../src/client/node.ts";
import { folderWith, run, serve } from "../support/command.ts";

const PATIENTLY = { timeout: 60_000 };

async function play(url) {
  const client = await connect(url);
  const frames = setInterval(() => client.update(), 30);
  onTestFinished(() => {
    clearInterval(frames);
    client.close();
  });
  return client;
}

function doorIn(game, name) {
  const [, x, y] = new RegExp(`const ${name} = .*x: (.*), y: (.*), radius`).exec(game);
  return { x: Number(x), y: Number(y) };
}

test("a new game is short, has 500 creatures, and its doors lead to the cellar and back", async () => {
  const folder = folderWith();
  expect(await run(folder, "init")).toMatchObject({ code: 0, stderr: "" });
  const game = readFileSync(join(folder, "game.ts"), "utf8");
  expect(game.trim().split("\n").length).toBeLessThanOrEqual(35);
  expect(readFileSync(join(folder, ".gitignore"), "utf8")).toBe(".wayfare\n");

  const client = await play((await serve(folder, ["game.ts"])).url);
  const hens = () => [...client.entities.values()].filter(({ kind }) => kind === "hen").length;
  await expect.poll(hens, PATIENTLY).toBe(500);
  await client.me.travelTo(doorIn(game, "down"));
  await expect.poll(() => client.me && [client.me.x, client.me.y, hens()], PATIENTLY).toEqual([4.5, 4.5, 0]);
  await client.me.travelTo({ x: 2.5, y: 4.5 });
  await client.me.travelTo(doorIn(game, "up"));
  await expect.poll(hens, PATIENTLY).toBe(500);
});

test("a new game's test passes with nothing installed, and fails at the line where the game throws", async () => {
  const folder = folderWith();
  expect(await run(folder, "test")).toMatchObject({ code: 1, stderr: expect.stringContaining("no test") });
  await run(folder, "init", "--creatures", "5");
  expect(await run(folder, "test")).toMatchObject({ code: 0, stdout: expect.stringContaining("pass 1") });
  const game = readFileSync(join(folder, "game.ts"), "utf8");
  const line = game.split("\n").findIndex((text) => text.includes("cellar: {")) + 1;
  writeFileSync(join(folder, "game.ts"), game.replace("cellar: {", '$& onJoin() { throw new Error("Rats"); },'));
  const failed = await run(folder, "test", "game.test.ts");
  expect([failed.code, failed.stdout]).toEqual([1, expect.stringMatching(`onJoin: Rats\n.*game.ts:${line}:`)]);
});

test("the game reads a map where it is, whatever its name, and restarts when it is saved", async () => {
  const name = `50% "ready" #2 $&.csv`;
  const grid = (wall) => Array(6).fill(`0,0,0,0,0,0,${wall},0`).join("\n");
  const folder = folderWith({ [name]: grid(7) });
  const rule = ["--collision-int-grid", "grid", "--values", "7"];
  expect(await run(folder, "init", "game", "--map", name, ...rule)).toMatchObject({ code: 0, stderr: "" });
  const { url, output } = await serve(join(folder, "game"), ["game.ts", "--watch"]);
  const before = await play(url);
  // Hens are counted by the 36 cells on the player's side of the wall.
  await expect.poll(() => before.entities.size, PATIENTLY).toBe(1 + 36 / 12);
  expect((await before.me.travelTo({ x: 7.5, y: 0.5 })).reason).not.toBe("arrived");

  writeFileSync(join(folder, name), grid(7).replace("7", "0"));
  await expect.poll(() => output.stdout.match(/listening/g).length, PATIENTLY).toBe(2);
  expect((await (await play(url)).me.travelTo({ x: 7.5, y: 0.5 })).reason).toBe("arrived");
});

test.for([
  ["init taken", /taken.game\.ts is there already/],
  ["init new --map nowhere.tmx", /nowhere\.tmx/],
  ["init new --map solid.csv", /Nothing on this map can be walked on/],
  ["init new --collision-layer Walls", /--collision-layer needs a map/],
  ["init solid.csv", /cannot be written.*solid\.csv/],
] as const)("wayfare %s names the cause and writes nothing", async ([line, cause]) => {
  const folder = folderWith({ "solid.csv": "1,1\n1,1\n" });
  mkdirSync(join(folder, "taken"));
  writeFileSync(join(folder, "taken/game.ts"), "mine");
  const before = readdirSync(folder, { recursive: true });
  expect(await run(folder, ...line.split(" "))).toMatchObject({ code: 1, stderr: expect.stringMatching(cause) });
  expect(readdirSync(folder, { recursive: true })).toEqual(before);
  expect(readFileSync(join(folder, "taken/game.ts"), "utf8")).toBe("mine");
});
