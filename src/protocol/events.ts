// What a frame tells one client apart from the motion of entities.
import type { BitReader } from "./bits/bit-reader.ts";
import type { BitWriter } from "./bits/bit-writer.ts";
import { type Variant, VariantCodec } from "./values/value-codec.ts";
import { POINT, WAYPOINT } from "./values/value-type.ts";

const JOURNEY = {
  record: {
    waypoints: { listOf: WAYPOINT },
    next: "integer",
    ahead: { listOf: { record: { ...WAYPOINT.record, via: { optional: { oneOf: ["portal"] } } } } },
    etaMs: { optional: "integer" },
    paused: "boolean",
    name: { optional: "text" },
    route: { optional: "text" },
  },
} as const;

const EVENTS = {
  ack: { seq: "integer" },
  control: { id: { optional: "integer" } },
  body: {
    epoch: "integer",
    // Places and strides are in the units of steering.
    x: "integer",
    y: "integer",
    layer: "integer",
    stride: "integer",
    /** The strides that are foreseen, each from so many ticks after this frame's on. */
    strides: { listOf: { record: { after: "integer", stride: "integer" } } },
    carried: "boolean",
    steerable: "boolean",
    /** The fewest steps of steering that were left waiting by any tick since the last frame. */
    waiting: "integer",
    /** The nearest solids that could stop it, by their offsets from it. */
    solids: { listOf: { record: { id: "integer", dx: "integer", dy: "integer" } } },
    /** While it is off the ground, in height units. */
    air: { optional: { record: { z: "integer", rise: "integer" } } },
    /** The ship on whose deck all these places are. */
    aboard: { optional: "integer" },
  },
  owned: { id: "integer", owned: "boolean" },
  secrets: { id: "integer", body: "bytes" },
  journey: { id: "integer", journey: { optional: JOURNEY } },
  journeyEnd: { id: "integer", reason: "text", at: POINT },
  orderEnd: { seq: "integer", reason: "text", at: POINT },
  refused: { seq: "integer", code: "text", message: "text" },
  message: { body: "bytes" },
  chunk: { x: "integer", y: "integer", hash: "integer", body: { optional: "bytes" } },
  patch: { x: "integer", y: "integer", hash: "integer", body: "bytes" },
  drop: { x: "integer", y: "integer" },
  deck: { length: "integer", beam: "integer", cellSize: "number", body: "bytes" },
  probe: { probe: "integer" },
} as const;
const codec = new VariantCodec(EVENTS);

export type FrameEvent = Variant<typeof EVENTS>;
export type EventOf<Type extends FrameEvent["type"]> = Extract<FrameEvent, { type: Type }>;

/** The assembler ends the list. */
export function writeEvent(out: BitWriter, event: FrameEvent): void {
  out.flag(true);
  codec.write(out, event);
}

export function readEvents(input: BitReader): FrameEvent[] {
  const events: FrameEvent[] = [];
  while (input.flag()) events.push(codec.read(input));
  return events;
}
