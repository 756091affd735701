import fs, { readFileSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "../../../../test/support/command.ts";
import { Terrain } from "../../../index.ts";
import { defineWorld } from "../../define-world.ts";
import { requireZone } from "../../game/units.ts";
import { systemClock } from "../../platform/clock.ts";
import { Log } from "../../platform/log.ts";
import { HostedZone } from "../../runtime/hosted-zone.ts";
import { FILE_HEAD_BYTES, SIGNATURE } from "./entries.ts";
import { Playback } from "./playback.ts";
import { Recorder } from "./recorder.ts";
import { RecordingFile } from "./recording-file.ts";
import { startRecording } from "./start-recording.ts";

/** A disk that fills up and has room again at once, which must not lead to entries after a torn one. */
function fillDiskAfter(freeBytes) {
  const write = fs.writeFileSync;
  const mend = () => {
    spy.mockRestore();
    syncBuiltinESMExports();
  };
  const spy = vi.spyOn(fs, "writeFileSync").mockImplementation((file, bytes, options) => {
    write(file, bytes.length <= freeBytes ? bytes : bytes.subarray(0, freeBytes), options);
    freeBytes -= bytes.length;
    if (freeBytes >= 0) return;
    mend();
    throw Object.assign(new Error("ENOSPC: no space left on device, write"), { code: "ENOSPC" });
  });
  syncBuiltinESMExports();
  onTestFinished(mend);
}

const logged: string[] = [];
const log = new Log(({ message }) => logged.push(message), systemClock);
const ground = { terrain: Terrain.fromRows(Array(12).fill(".".repeat(12))) };

/** `act` runs in tick 7. */
function worldWhere(act = (_zone, _hen, _nest) => {}) {
  const onCreate = (zone) => {
    for (let y = 1; y < 4; y++) zone.spawn("hen", { at: { x: 2, y } }).wander({ radius: 4 });
  };
  const onStart = (zone) => {
    const hen = zone.spawn("hen", { at: { x: 9, y: 9 } });
    const nest = Object.assign(hen.data, { eggs: 0 });
    zone.every(50, () => zone.tick === 7 && act(zone, hen, nest));
  };
  return defineWorld({
    kinds: { hen: { speed: 3, wakes: "always", fields: { name: "text" } } },
    maps: { yard: { load: () => ground, onCreate, onStart }, coop: { load: () => ground, instanced: {} } },
    newAccount: { map: "yard", kind: "hen" },
  }).definition;
}

/** Twelve ticks, drained at other moments than a replay's. */
function record(path = join(folderWith(), "run.rec"), startedAtMs = 1) {
  startRecording(path, "yard", { folder: "." });
  const recorder = new Recorder(path, startedAtMs, log);
  const start = {
    ...{ unit: "yard", epoch: 1, awayMs: 0, ids: { next: 1, end: 100 } },
    stored: { header: undefined, entities: [], edits: [], knowledge: [] },
    notes: { createdAtMs: 0, characters: [], holds: [] },
  };
  const hosted = new HostedZone(worldWhere(), ground, recorder.onStart(start), log);
  recorder.onOpen(hosted.zone);
  for (let tick = 1; tick <= 12; tick++) {
    for (const command of recorder.beforeTick(tick === 3 ? [{ type: "shed", level: 2 }] : [])) hosted.apply(command);
    hosted.zone.step();
    recorder.afterTick(1);
    hosted.drain({ all: tick % 2 === 0 });
  }
  recorder.onEnd();
  return path;
}

function indexOf(path: string) {
  const file = new RecordingFile(path);
  file.close();
  return file;
}

async function divergenceOf(path: string, world) {
  const file = new RecordingFile(path);
  const playback = await Playback.begin({ file, run: file.runs[0], world, ground, log });
  while (!playback.finished) await playback.step();
  file.close();
  return playback.divergence;
}

test("the same game agrees", async () => {
  expect(await divergenceOf(record(), worldWhere())).toBeUndefined();
});

test.for([
  ["positions", (_zone, hen) => hen.teleport({ x: 9.001, y: 9 })],
  ["entities' data, fields or orders", (_zone, hen) => hen.set("name", "Hetty")],
  ["entities' data, fields or orders", (_zone, _hen, nest) => nest.eggs++],
  ["random numbers", (zone) => zone.random()],
  ["the zone's data", (zone) => Object.assign(zone.data, { king: "ada" })],
  ["the zone's timers or ids", (zone) => zone.setTimer("dawn", 9000)],
  ["terrain edits", (zone) => zone.terrain.setBlocked(11, 11, true)],
])("a difference in %s is found in its tick", async ([part, act]) => {
  expect(await divergenceOf(record(), worldWhere(act))).toMatchObject({
    tick: 7,
    parts: expect.arrayContaining([part]),
  });
});

test("a file that is cut anywhere keeps its whole ticks, and can be recorded on", () => {
  const path = record();
  const whole = readFileSync(path);
  let ticks = -1;
  for (let length = FILE_HEAD_BYTES; length < whole.length; length += 3) {
    writeFileSync(path, whole.subarray(0, length));
    const { runs, flaw, soundBytes } = indexOf(path);
    expect([flaw, runs[0]?.end]).toEqual([soundBytes === length ? undefined : "cut short", undefined]);
    expect([ticks, ticks + 1]).toContain(runs[0]?.lastTick ?? -1);
    ticks = runs[0]?.lastTick ?? -1;
  }
  const { runs, flaw } = indexOf(record(path, 2));
  expect([flaw, ...runs.map(({ lastTick, end }) => [lastTick, end !== undefined])]).toEqual([
    undefined,
    [12, false],
    [12, true],
  ]);
});

test("a full disk stops only the recording, which replays up to there and can be recorded on", async () => {
  const path = join(folderWith(), "run.rec");
  fillDiskAfter(readFileSync(record()).length - 300);
  record(path);
  expect(logged).toEqual([expect.stringMatching(/the recording, which stops here.*no space left/)]);
  const { runs, flaw } = indexOf(path);
  expect([flaw, runs[0].end, runs[0].lastTick > 0]).toEqual([undefined, undefined, true]);
  expect(await divergenceOf(path, worldWhere())).toBeUndefined();
  expect(indexOf(record(path, 2)).runs.map(({ lastTick }) => lastTick)).toEqual([runs[0].lastTick, 12]);
});

test("a changed byte anywhere is damage, and such a file is not recorded on", () => {
  const path = record();
  const whole = readFileSync(path);
  for (let at = FILE_HEAD_BYTES; at < whole.length; at += 3) {
    writeFileSync(path, whole.with(at, whole[at] ^ 0x10));
    const { flaw, soundBytes } = indexOf(path);
    expect([flaw, soundBytes <= at]).toEqual(["damaged", true]);
  }
  const damaged = readFileSync(path);
  expect(() => record(path)).toThrow(/left as it was: .* is damaged at byte/);
  expect(readFileSync(path)).toEqual(damaged);
});

test.for([
  [/is empty/, () => ""],
  [/is cut short: it has only 9 bytes/, (whole) => whole.subarray(0, 9)],
  [/is not a recording/, () => "type octile\nheight 2\nwidth 2\n"],
  [/is compressed/, gzipSync],
  [/took it for text/, (whole) => whole.toString("utf8")],
  [/has format 3, and this Wayfare reads 2/, (whole) => whole.with(SIGNATURE.length, 3)],
])("a file is refused: %s", ([message, change]) => {
  const path = record();
  writeFileSync(path, change(readFileSync(path)));
  expect(() => indexOf(path)).toThrow(message);
});

test("the zone to record must be one that can run", () => {
  const world = worldWhere();
  expect([requireZone(world, "yard"), requireZone(world, "coop#ada")]).toEqual(["yard", "coop#ada"]);
  expect(() => requireZone(world, "barn")).toThrow('no map "barn"');
  expect(() => requireZone(world, "coop")).toThrow("Name the instance");
  expect(() => requireZone(world, "yard#ada")).toThrow("has no instances");
});
