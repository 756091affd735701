// What a client says.
import { WayfareError } from "../base/errors.ts";
import { BitReader, decode } from "./bits/bit-reader.ts";
import { encode } from "./bits/bit-writer.ts";
import { MAX_WAYPOINTS } from "./journey-view.ts";
import { type Variant, VariantCodec } from "./values/value-codec.ts";
import { POINT, WAYPOINT } from "./values/value-type.ts";

export const MAX_COMMAND_BYTES = 32_768;
/** Corners of the first leg of a click. */
export const MAX_LEG_POINTS = 32;
/** Chunks that a client may say it has: those of a view of 450 m, and the spare ones that it keeps. */
export const MAX_OFFERED_CHUNKS = 1024;

const CHUNKS = { listOf: { record: { x: "integer", y: "integer", hash: "integer" } } } as const;
/** What was on the screen: its time in beats, and how long before that each of the last frames was made and took effect. */
const SEEN = {
  record: { beat: "integer", frames: { listOf: { record: { age: "integer", shown: "integer" } } } },
} as const;
export const SEEN_FRAMES = 4;

// `seq` grows with each command that waits for the tick. `epoch` is the one that the client last heard of.
// "hello" must stay as it is in every version, so that a server can tell a client of another why they must part.
const COMMANDS = {
  hello: { version: "integer", tick: "integer" },
  holds: { chunks: CHUNKS },
  resync: { ask: "integer", chunks: CHUNKS },
  ping: { ping: "integer" },
  steer: { seq: "integer", epoch: "integer", input: "integer", deckYaw: { optional: "integer" } },
  click: {
    seq: "integer",
    epoch: "integer",
    waypoints: { listOf: WAYPOINT },
    nearest: "boolean",
    leg: { listOf: POINT },
  },
  travel: {
    seq: "integer",
    id: "integer",
    waypoints: { listOf: WAYPOINT },
    nearest: "boolean",
    append: "boolean",
    name: { optional: "text" },
    route: { optional: "text" },
  },
  control: { seq: "integer", id: "integer" },
  message: { seq: "integer", body: "bytes", seen: { optional: SEEN } },
  echo: { probe: "integer" },
} as const;
const codec = new VariantCodec(COMMANDS);
const LONGEST_LISTS = {
  holds: MAX_OFFERED_CHUNKS,
  resync: MAX_OFFERED_CHUNKS,
  click: MAX_WAYPOINTS,
  travel: MAX_WAYPOINTS,
  message: SEEN_FRAMES,
};

export type Command = Variant<typeof COMMANDS>;
export type CommandOf<Type extends Command["type"]> = Extract<Command, { type: Type }>;
export type Seen = NonNullable<CommandOf<"message">["seen"]>;
export type HeldChunk = CommandOf<"holds">["chunks"][number];

/** What is still worth carrying out after a pause. Steering is not. */
export type CarriedCommand = CommandOf<"click" | "travel" | "message">;

export function isCarried(type: Command["type"]): type is CarriedCommand["type"] {
  return type === "click" || type === "travel" || type === "message";
}

export function requireSize<Bytes extends Uint8Array>(bytes: Bytes, limit: number): Bytes {
  if (bytes.length <= limit) return bytes;
  throw new WayfareError("message-too-large", `A message has ${bytes.length} bytes, and the limit is ${limit}.`);
}

export function encodeCommand(command: Command): Uint8Array<ArrayBuffer> {
  const bytes = encode((out) => codec.write(out, command));
  return requireSize(bytes, MAX_COMMAND_BYTES);
}

export function decodeCommand(bytes: Uint8Array): Command {
  return decode(requireSize(bytes, MAX_COMMAND_BYTES), (input) => codec.read(input, LONGEST_LISTS));
}

/** Reads no more than the type, so that whoever only passes a command on, or has no use for it, pays nothing. */
export function commandTypeOf(bytes: Uint8Array): Command["type"] {
  return codec.readType(new BitReader(requireSize(bytes, MAX_COMMAND_BYTES)));
}
