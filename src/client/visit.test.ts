import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { BitReader } from "../protocol/bits/bit-reader.ts";
import { decodeChunk, decodePatch } from "../protocol/chunk-codec.ts";
import { decodeCommand } from "../protocol/commands.ts";
import { Pose } from "../protocol/motion.ts";
import { readNotice } from "../protocol/notices.ts";
import { readWelcome } from "../protocol/welcome.ts";
import { CHUNK_COLUMNS } from "../terrain/chunk.ts";
import { Visit } from "./visit.ts";

const FIXTURE = fileURLToPath(new URL("../../test/fixtures/decoded-frames.txt", import.meta.url));

const json = (value) =>
  JSON.stringify(value, (_, part) => (part instanceof Uint8Array ? Buffer.from(part).toString("hex") : part));

function describeTrack({ id, channel, motion, snapped, news }, tick) {
  const { x, y, vx, vy } = motion.sample(tick, new Pose());
  const { yaw, holdsYaw, braking, dead, pushed, layer, height } = motion;
  const rare = Object.entries({ holdsYaw, braking, dead, pushed, layer, snapped, news }).filter(([, value]) => value);
  return `track ${id} ${channel} ${json({ x, y, vx, vy, yaw, height, ...Object.fromEntries(rare) })}`;
}

function describeTerrain({ type, body }) {
  if (!body || (type !== "chunk" && type !== "patch")) return [];
  if (type === "patch") return [`columns ${json([...decodePatch(body)])}`];
  const chunk = decodeChunk(body);
  const floors = Array.from({ length: CHUNK_COLUMNS }, (_, column) => chunk.floorsOf(column)).flat();
  const sum = (name) => floors.reduce((total, floor, i) => total + (i + 1) * floor[name], 0);
  return [
    `${floors.length} floors; each times its rank from 1, heights sum to ${sum("height")} and water to ${sum("water")}`,
    ...new Set(floors.map(({ traits }) => `traits ${json(traits)}`)),
  ];
}

// The bytes were recorded once, so no change to the simulation moves them. Other readings mean another protocol.
it("reads a recorded session as version 1 of the protocol always has", async () => {
  let visit: Visit;
  const readMessage = (input) => {
    const notice = readNotice(input);
    if (notice && notice.type !== "welcome") return [`notice ${json(notice)}`];
    if (notice) visit = new Visit(readWelcome(input), visit);
    if (notice) input.flag();
    const before = new Map(visit.reader.leads.map((lead) => [lead, lead.motion]));
    const { tick, events } = visit.readFrame(input, 0);
    const { leads } = visit.reader;
    const tracks = leads.filter((lead) => lead.motion !== before.get(lead)).map((lead) => describeTrack(lead, tick));
    for (const lead of leads) Object.assign(lead, { snapped: false, news: undefined });
    return [
      `tick ${tick}, ${leads.length} tracks`,
      ...tracks,
      ...events.flatMap((event) => [`event ${json(event)}`, ...describeTerrain(event)]),
    ];
  };
  const messages = readFileSync(FIXTURE, "utf8").matchAll(/^(zone|client) (\w+)$/gm);
  const lines = [...messages].flatMap(([line, from, hex]) => {
    const bytes = Buffer.from(hex, "hex");
    const readings = from === "zone" ? readMessage(new BitReader(bytes)) : [json(decodeCommand(bytes))];
    return [line, ...readings.map((reading) => `  ${reading}`)];
  });
  expect(lines.length).toBeGreaterThan(100);
  await expect(`${lines.join("\n")}\n`).toMatchFileSnapshot(FIXTURE);
});
