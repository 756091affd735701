import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { playSampleSession } from "../../test/support/sample-session.ts";
import { BitReader } from "../protocol/bits/bit-reader.ts";
import { decodeChunks, decodePatch } from "../protocol/chunk-codec.ts";
import { decodeCommand } from "../protocol/commands.ts";
import { readNotice } from "../protocol/notices.ts";
import { Prediction } from "../protocol/predictor.ts";
import { readWelcome } from "../protocol/welcome.ts";
import { CHUNK_COLUMNS } from "../terrain/chunk.ts";
import { FrameStream } from "./frame-stream.ts";

const FIXTURE = fileURLToPath(new URL("../../test/fixtures/decoded-frames.txt", import.meta.url));

const json = (value) =>
  JSON.stringify(value, (_, part) => (part instanceof Uint8Array ? Buffer.from(part).toString("hex") : part));

function describeTrack({ id, channel, aboard, hull, motion, snapped, news }, tick) {
  const { x, y, vx, vy } = motion.predict(tick, new Prediction());
  const { yaw, holdsYaw, braking, dead, pushed, layer, height, change, arc } = motion;
  const rare = Object.entries({
    holdsYaw,
    braking,
    dead,
    pushed,
    layer,
    change,
    arc,
    aboard,
    hull,
    snapped,
    news,
  }).filter(([, value]) => value);
  return `track ${id} ${channel} ${json({ x, y, vx, vy, yaw, height, ...Object.fromEntries(rare) })}`;
}

function describeTerrain({ type, body }) {
  if (!body || (type !== "chunk" && type !== "patch")) return [];
  if (type === "patch") return [`columns ${json([...decodePatch(body, 1)])}`];
  const [chunk] = decodeChunks(body, 1);
  const floors = Array.from({ length: CHUNK_COLUMNS }, (_, column) => chunk.floorsOf(column)).flat();
  const sum = (name) => floors.reduce((total, floor, i) => total + (i + 1) * floor[name], 0);
  return [
    `${floors.length} floors; each times its rank from 1, heights sum to ${sum("height")} and water to ${sum("water")}`,
    ...new Set(floors.map(({ traits }) => `traits ${json(traits)}`)),
  ];
}

// The bytes were recorded once, so no change to the simulation moves them. Other readings mean another protocol.
// When the protocol itself changes, record them anew: run this file with WAYFARE_RECORD=1 and `--update`.
it("reads a recorded session as version 2 of the protocol always has", async () => {
  let stream: FrameStream;
  const readMessage = (input) => {
    const notice = readNotice(input);
    if (notice && notice.type !== "welcome") return [`notice ${json(notice)}`];
    if (notice) stream = new FrameStream(readWelcome(input), stream);
    if (notice) input.flag();
    const before = new Map(stream.reader.tracks.map((track) => [track, track.motion]));
    const { tick, events } = stream.readFrame(input, 0);
    const { tracks } = stream.reader;
    const changed = tracks
      .filter((track) => track.motion !== before.get(track))
      .map((track) => describeTrack(track, tick));
    for (const track of tracks) Object.assign(track, { snapped: false, news: undefined });
    return [
      `tick ${tick}, ${tracks.length} tracks`,
      ...changed,
      ...events.flatMap((event) => [`event ${json(event)}`, ...describeTerrain(event)]),
    ];
  };
  const messages = (process.env.WAYFARE_RECORD ? playSampleSession() : readFileSync(FIXTURE, "utf8")).matchAll(
    /^(zone|client) (\w+)$/gm,
  );
  const lines = [...messages].flatMap(([line, from, hex]) => {
    const bytes = Buffer.from(hex, "hex");
    const readings = from === "zone" ? readMessage(new BitReader(bytes)) : [json(decodeCommand(bytes))];
    return [line, ...readings.map((reading) => `  ${reading}`)];
  });
  expect(lines.length).toBeGreaterThan(100);
  await expect(`${lines.join("\n")}\n`).toMatchFileSnapshot(FIXTURE);
});
