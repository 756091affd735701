import { existsSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { folderWith, movingAiMap, run, serve } from "../support/command.ts";
import { joinAs, runsIn, soon, untilRecorded, yardGame } from "../support/recordings.ts";

const FIELD = movingAiMap(Array(24).fill(".".repeat(40)));
const SAME = /Every tick is as recorded\. State hash: [0-9a-f]{16}/g;

async function record(files: Record<string, string>, ...args: string[]) {
  const folder = folderWith(files);
  const server = await serve(folder, [...args, "--record", "run.rec"]);
  return { folder, server, path: join(folder, "run.rec") };
}

test("a bare map with players replays after a kill, and so does the run that restores it", async () => {
  const args = ["field.map", "--creatures", "60"];
  const { folder, server, path } = await record({ "field.map": FIELD }, ...args);
  const [ada, bo] = await Promise.all([joinAs(server.url, server.secret), joinAs(server.url)]);
  bo.me.steer(-1, 0.5);
  ada.send("viewer/wall", { from: { x: 30, y: 2 }, to: { x: 30, y: 20 }, build: true });
  await soon(() => ada.terrain.cellsAt(30, 10)[0]?.blocked).toBe(true);
  const { at } = await ada.me.travelTo({ x: ada.me.x + 3, y: ada.me.y + 2 }, { nearest: true });
  await server.stop("SIGKILL");
  truncateSync(path, statSync(path).size - 5);
  const killed = await run(folder, "replay", "run.rec", "field.map");
  expect([killed.code, killed.stdout.match(SAME)?.length]).toEqual([0, 1]);
  expect(killed.stdout).toContain("It has no end");
  expect(killed.stderr).toMatch(/run\.rec is cut short after byte \d+/);

  const again = await serve(folder, [...args, "--record", "run.rec", "--workers", "0"]);
  const back = await joinAs(again.url, ada.token);
  await back.me.travelTo({ x: at.x - 2, y: at.y }, { nearest: true });
  await again.stop("SIGTERM");
  const { code, stdout, stderr } = await run(resolve("."), "replay", path, join(folder, "field.map"));
  expect([code, stderr, stdout.match(SAME)?.length]).toEqual([0, "", 2]);
  expect(stdout).toContain(`State hash: ${runsIn(path)[1].end.hash}, as recorded`);
  expect(runsIn(path)[1].firstTick).toBeGreaterThan(0);
});

test("Wildlands replays, with a journey and an inspector at work", async () => {
  const { folder, server, path } = await record({}, resolve("examples/wildlands/game.ts"));
  const ada = await joinAs(server.url, server.secret);
  await soon(() => ada.owned.size).toBeGreaterThan(1);
  const pet = [...ada.owned.values()].find(({ id }) => id !== ada.me.id);
  ada.travel(pet.id, [{ x: pet.x + 900, y: pet.y + 300 }], { nearest: true }).catch(() => {});
  ada.me.steer(1, 1);
  const box = { x: ada.me.x + 300, y: ada.me.y, width: 96, height: 96 };
  const overlays = [
    { show: "walkable", kind: pet.kind, box },
    { show: "sleepers", box: { ...box, width: 2000 } },
  ];
  const inspect = () =>
    fetch(`${server.url}/inspector`, {
      method: "POST",
      headers: { authorization: `Bearer ${ada.token}`, "content-type": "application/json" },
      body: JSON.stringify({ entity: pet.id, overlays }),
    }).then((response) => response.json());
  await soon(async () => (await inspect()).explanation.leg.length).toBeGreaterThan(0);
  await untilRecorded(path, (await inspect()).tick + 30);
  await server.stop("SIGTERM");
  const { code, stdout } = await run(folder, "replay", "run.rec", resolve("examples/wildlands/game.ts"));
  expect([code, stdout]).toEqual([0, expect.stringContaining(`${runsIn(path)[0].end.hash}, as recorded`)]);
});

test("transfers and what a game does after an await replay, and a changed game is caught at its tick", async () => {
  const { folder, server, path } = await record({ "game.ts": yardGame() }, "game.ts");
  const ada = await joinAs(server.url);
  const rolls = [];
  ada.onMessage("rolled", (eyes) => rolls.push(eyes));
  ada.me.steer(0, 1);
  for (let i = 0; i < 3; i++) ada.send("roll", true);
  await soon(() => rolls.length).toBe(3);
  ada.me.steer(0, 0);
  ada.send("leave", true);
  await soon(() => ada.me && Math.hypot(ada.me.x - 5, ada.me.y - 5)).toBeLessThan(1);
  await untilRecorded(path, 40);
  await server.stop("SIGTERM");
  expect(await run(folder, "replay", "run.rec", "game.ts")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(SAME),
  });

  writeFileSync(join(folder, "other.ts"), yardGame("at(37, () => { hen.data.eggs = 1; });"));
  const { code, stdout } = await run(folder, "replay", "run.rec", "other.ts");
  expect([code, ...stdout.split("\n").slice(1, 3)]).toEqual([
    2,
    "  Tick 37 is the first that differs: entities' data, fields or orders.",
    "  The game's code has changed, or moved, since it was recorded.",
  ]);
});

test("a game that handles its zone from a timer of its own is warned, and its replay says so", async () => {
  const game = yardGame("at(5, () => setTimeout(() => setInterval(() => { hen.data.eggs = zone.random(); }, 7), 7));");
  const { folder, server } = await record({ "game.ts": game }, "game.ts");
  await soon(() => server.output.stderr).toContain("a replay cannot repeat");
  await untilRecorded(join(folder, "run.rec"), runsIn(join(folder, "run.rec"))[0].lastTick + 2);
  await server.stop("SIGTERM");
  const { code, stdout } = await run(folder, "replay", "run.rec", "game.ts");
  expect([code, stdout]).toEqual([2, expect.stringContaining("the game handled the zone from a timer or I/O")]);
});

test("a timer of the game's own that fires sooner in the replay than it did in the recording is named too", async () => {
  const meddling = "at(2, () => setImmediate(() => { hen.data.eggs = zone.random(); }));";
  const { folder, server, path } = await record({ "game.ts": yardGame(), "other.ts": yardGame(meddling) }, "game.ts");
  await untilRecorded(path, 5);
  await server.stop("SIGTERM");
  const { code, stdout } = await run(folder, "replay", "run.rec", "other.ts");
  expect([code, stdout]).toEqual([2, expect.stringContaining("Before tick 3 the game handled the zone from a timer")]);
});

test("a tick that throws ends its run, and a replay meets it again in every run", async () => {
  // What a game's callbacks throw is caught, so the fault is planted in the tick itself.
  const throwing = (tick) =>
    yardGame(`const step = zone.step.bind(zone);
      zone.step = () => { step(); if (zone.tick === ${tick}) throw new Error("Out of straw"); };`);
  const files = { "game.ts": throwing(9), "sooner.ts": throwing(4) };
  const { folder, server, path } = await record(files, "game.ts", "--workers", "0");
  await soon(() => runsIn(path)[1]?.end?.failure?.message).toBe("Out of straw");
  await server.stop("SIGKILL");
  const [again, sooner] = await Promise.all([
    run(folder, "replay", "run.rec", "game.ts", "--next-tick"),
    run(folder, "replay", "run.rec", "sooner.ts", "--run", "1"),
  ]);
  const crashed =
    /to 8, crashed\n {2}Every tick .*\n {2}Tick 9 threw: Out of straw\n {2}Tick 9 throws .*straw\n.*game\.ts/g;
  expect(again.stdout.match(crashed)?.length).toBeGreaterThanOrEqual(2);
  expect([again.code, sooner.code, sooner.stdout]).toEqual([1, 2, expect.stringContaining("Tick 4 throws")]);
});

test("a replay opens no file that only the recording names", async () => {
  const game = `import { writeFileSync } from "node:fs"; writeFileSync("ran", ""); ${yardGame()}`;
  const files = { "game.ts": game, "field.map": FIELD };
  const refusals = ["game.ts", "field.map"].map(async (file) => {
    const { folder, server } = await record(files, file, "--workers", "0");
    await server.stop("SIGTERM");
    rmSync(join(folder, "ran"), { force: true });
    const { code, stderr } = await run(folder, "replay", "run.rec");
    expect([code, existsSync(join(folder, "ran"))]).toEqual([1, false]);
    expect(stderr).toMatch(new RegExp(`^error: This recording needs its .*${file}". Name a file`));
  });
  await Promise.all(refusals);
});

test("files that are no recordings are refused in a line, and are not recorded over", async () => {
  const folder = folderWith({ "field.map": FIELD });
  const results = await Promise.all([
    run(folder, "replay", "field.map"),
    run(folder, "serve", "field.map", "--port", "0", "--record", "field.map"),
  ]);
  for (const { code, stderr } of results)
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: .*field\.map is not a recording\..*\n$/)]);
  expect(readFileSync(join(folder, "field.map"), "utf8")).toBe(FIELD);
});
