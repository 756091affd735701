// A failure here means that the protocol or the client has changed. If that was meant, run `npm run vectors`, and bring
// docs/protocol.md and the C# client up to date.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { FrameStream } from "../../src/client/frame-stream.ts";
import { BitReader } from "../../src/protocol/bits/bit-reader.ts";
import { encodeCommand } from "../../src/protocol/commands.ts";
import { Correction, STANDING } from "../../src/protocol/corrections.ts";
import { CHANNELS } from "../../src/protocol/frame.ts";
import { readNotice } from "../../src/protocol/notices.ts";
import { messagesOf, outcomeOf } from "./malformed-cases.ts";
import { fromLine, hex, Player, toLine } from "./player.ts";
import { stepFrom } from "./steering-cases.ts";
import { VECTORS_FOLDER } from "./vectors.ts";

const files = readdirSync(VECTORS_FOLDER).filter((name) => name.endsWith(".jsonl"));
const linesOf = (file: string) => readFileSync(join(VECTORS_FOLDER, file), "utf8").trimEnd().split(/\r?\n/);
const casesOf = (name: string) => linesOf(`${name}.jsonl`).map(fromLine);

/** The names in the table of docs/protocol.md that has this heading, whose rows start with a number. */
function documented(heading: string): Set<string> {
  const page = readFileSync("docs/protocol.md", "utf8");
  const [table] = page.slice(page.indexOf(`\n| ${heading} | Members |`)).split(/\n\s*\n/);
  return new Set(Array.from(table.matchAll(/^\| \d+ (\w+) /gm), ([, name]) => name));
}

it("plays the sessions, which use every notice, event, op and channel", async () => {
  const [frames, ops] = [vi.spyOn(FrameStream.prototype, "readFrame"), vi.spyOn(Correction.prototype, "readOp")];
  onTestFinished(() => void vi.restoreAllMocks());
  const steps = [];
  for (const file of files.filter((name) => name.startsWith("session-"))) {
    const player = new Player();
    for (const line of linesOf(file)) {
      steps.push(fromLine(line));
      expect(toLine(await player.take(steps.at(-1))), file).toBe(line);
    }
  }
  const notices = messagesOf(steps).flatMap((bytes) => readNotice(new BitReader(Buffer.from(bytes, "hex"))) ?? []);
  const events = frames.mock.results.flatMap(({ value }) => value?.events ?? []);
  expect(new Set(notices.map(({ type }) => type))).toEqual(documented("Notice"));
  expect(new Set(events.map(({ type }) => type))).toEqual(documented("Event"));
  expect(new Set(ops.mock.results.map(({ value }) => value))).toEqual(new Set(STANDING));
  expect(new Set(steps.flatMap(({ tracks = [] }) => tracks.map((track) => CHANNELS[track[1]])))).toEqual(
    new Set(CHANNELS),
  );
});

it("writes every command", () => {
  const cases = casesOf("commands");
  for (const { command, bytes } of cases) expect(hex(encodeCommand(command))).toBe(bytes);
  expect(new Set(cases.map(({ command }) => command.type))).toEqual(documented("Command"));
});

it("takes the zone's steps of steering, on the ground that it was sent", () => {
  let kinds = [];
  for (const { ground, kind, start, solids, steps } of casesOf("steering")) {
    if (ground) {
      const { client } = new Player();
      for (const message of ground) client.receive(Buffer.from(message, "hex"), 0);
      kinds = client.state.stream.kinds;
      continue;
    }
    const { agent, pull, description } = kinds.find((known) => known.description.name === kind);
    expect(
      steps.map((step) => stepFrom(start, step, { agent, solids, pull, description })),
      kind,
    ).toEqual(steps);
  }
});

it("closes on what is malformed, with one of two codes", () => {
  const cases = casesOf("malformed");
  const sessions = new Map(cases.map(({ session }) => [session, []]));
  for (const [name, messages] of sessions) messages.push(...messagesOf(casesOf(`session-${name}`)));
  for (const { name, session, after, receive, closes } of cases) {
    expect(outcomeOf([...sessions.get(session).slice(0, after), receive]), name).toBe(closes);
    if (name.startsWith("a sound")) expect(closes, name).toBe(null);
    else if (name.endsWith("version")) expect(closes, name).toBe("protocol-version");
    else if (name !== "damaged") expect(closes, name).toBe("malformed-message");
  }
});
