// Messages that no zone sends: some made to break one rule each, and a session's own with damage done to them.
import { Random } from "../../src/base/random.ts";
import { createClient } from "../../src/client/index.ts";
import { BitReader } from "../../src/protocol/bits/bit-reader.ts";
import { encode } from "../../src/protocol/bits/bit-writer.ts";
import { writeEvent } from "../../src/protocol/events.ts";
import { FRAME_NUMBER_BITS, FRAME_NUMBERS, TILE_GAP_ORDER } from "../../src/protocol/frame.ts";
import { encodeNotice, PROTOCOL_VERSION, readNotice, writeNotice } from "../../src/protocol/notices.ts";
import { readValue, writeValue } from "../../src/protocol/values/value-codec.ts";
import { hex } from "./player.ts";

const DAMAGED_PER_SESSION = 30;
/** Only a session's first messages are damaged, since each case starts from the beginning. */
const EARLY = 40;

export const messagesOf = (steps): string[] => steps.flatMap(({ receive }) => receive ?? []);

/** The code with which the client closes after these messages, or null if it stays open. */
export function outcomeOf(messages: string[]): string | null {
  const client = createClient({ send() {} });
  let closes = null;
  client.on("close", ({ code }) => (closes = code));
  for (const message of messages) client.receive(Buffer.from(message, "hex"), 0);
  client.update(0);
  return closes;
}

/** A frame with nothing but events. */
function writeFrame(out, number: number, isFresh: boolean, events = []) {
  out.flag(true);
  out.bits(number % FRAME_NUMBERS, FRAME_NUMBER_BITS);
  out.flag(isFresh);
  out.uint(0);
  if (isFresh) out.whole(0);
  out.bits(0, 3);
  for (const event of events) writeEvent(out, event);
  out.bits(0, 2);
  out.uint(0, TILE_GAP_ORDER);
}

/** Each is to follow this welcome. */
function brokenAfter(welcome: string) {
  const input = new BitReader(Buffer.from(welcome, "hex"));
  readNotice(input);
  const json = readValue(input, "text");
  input.flag();
  const next = input.bits(FRAME_NUMBER_BITS) + 1;
  const welcomeOf = (text, isFresh = true, version = PROTOCOL_VERSION) =>
    encode((out) => {
      writeNotice(out, { type: "welcome", version });
      writeValue(out, "text", text);
      writeFrame(out, 0, isFresh);
    });
  const changed = (change) => welcomeOf(JSON.stringify({ ...JSON.parse(json), ...change }));
  const ofKind = (change) => changed({ kinds: [{ ...JSON.parse(json).kinds[0], ...change }] });
  const telling = (...events) => encode((out) => writeFrame(out, next, false, events));
  const tile = { x: 99, y: 99, hash: 1 };
  const body = { type: "body", epoch: 0, x: 0, y: 0, layer: 0, strides: [], waiting: 0, solids: [] };
  return {
    "a sound welcome": welcomeOf(json),
    "a sound frame": telling(),
    "no bytes": new Uint8Array(),
    "an unknown notice": Uint8Array.of(0x78),
    "a byte too many": Uint8Array.of(...telling(), 0),
    "a later version": welcomeOf(json, true, PROTOCOL_VERSION + 1),
    "an earlier version": welcomeOf(json, true, PROTOCOL_VERSION - 1),
    "a welcome that is not JSON": welcomeOf(`${json},`),
    "a welcome that is a list": welcomeOf("[]"),
    "a welcome with a stale frame": welcomeOf(json, false),
    "no ticks": changed({ tickRate: 0 }),
    "half a tick a frame": changed({ frameTicks: 0.5 }),
    "an odd cell size": changed({ cellSize: 0.3 }),
    "no bounds": changed({ bounds: null }),
    "an unknown type": changed({ toClient: { a: "colour" } }),
    "one of none": changed({ toClient: { a: { oneOf: [] } } }),
    "a type nested too deep": changed({
      toClient: { a: JSON.parse(`${'{"listOf":'.repeat(18)}"text"${"}".repeat(18)}`) },
    }),
    "no steps": ofKind({ steps: 0 }),
    "a huge body": ofKind({ mover: { radius: 9 } }),
    "a change that is not JSON": encodeNotice({ type: "notebook", change: "{" }),
    "a chunk that was not offered": telling({ type: "chunk", ...tile }),
    "a patch of no chunk": telling({ type: "patch", ...tile, body: Uint8Array.of(0xc0) }),
    "a chunk cut short": telling({ type: "chunk", ...tile, body: Uint8Array.of(0x40) }),
    "a message of no type": telling({ type: "message", body: Uint8Array.of(0) }),
    "a huge deck": telling({ type: "deck", length: 257, beam: 1, cellSize: 1, body: new Uint8Array() }),
    "a negative stride": telling({ ...body, stride: -1, carried: false, steerable: true }),
  };
}

function damage(random: Random, message: string): Uint8Array {
  const bytes = Buffer.from(message, "hex");
  if (random.below(8) === 0) return bytes.subarray(0, random.below(bytes.length));
  bytes[random.below(bytes.length)] ^= 1 << random.below(8);
  return bytes;
}

export function recordMalformed(sessions, seed: number) {
  const random = new Random(seed);
  const caseOf = (name: string, session: string, after: number, bytes: Uint8Array) => {
    const closes = outcomeOf([...messagesOf(sessions[session]).slice(0, after), hex(bytes)]);
    return { name, session, after, receive: hex(bytes), closes };
  };
  const broken = Object.entries(brokenAfter(messagesOf(sessions.field)[0]));
  return [
    ...broken.map(([name, bytes]) => caseOf(name, "field", 1, bytes)),
    ...Object.keys(sessions).flatMap((session) =>
      Array.from({ length: DAMAGED_PER_SESSION }, () => {
        const after = random.below(EARLY);
        return caseOf("damaged", session, after, damage(random, messagesOf(sessions[session])[after]));
      }),
    ),
  ];
}
