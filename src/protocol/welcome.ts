import type { Box } from "../base/point.ts";
import { requireArray, requireChoice, requireNumber, requireObject, requireText } from "../base/validation.ts";
import { CELL_SIZES } from "../terrain/cell.ts";
import { requireBounds } from "../terrain/source.ts";
import { type Mover, readMover } from "../terrain/walk/mover.ts";
import { type BitReader, malformed } from "./bits/bit-reader.ts";
import type { BitWriter } from "./bits/bit-writer.ts";
import { PROTOCOL_VERSION, writeNotice } from "./notices.ts";
import { MAX_VALUE_LENGTH, requireTypes } from "./values/value-checks.ts";
import { readValue, writeValue } from "./values/value-codec.ts";
import type { ValueTypes } from "./values/value-type.ts";

/** Positions are never finer than this many steps a metre. */
const MAX_STEPS_PER_METRE = 1024;
/** Stands for "no limit", which JSON cannot write. */
const UNLIMITED = 1e300;

export interface KindDescription {
  name: string;
  mover: Mover;
  speed: number;
  maxSpeed: number;
  runsAbove: number;
  /** `maxSpeed` in the units of steering. */
  maxStride: number;
  solid: boolean;
  /** The rise that its jump starts with, in height units a tick. Left out for 0. */
  lift?: number;
  /** Steps a metre, in view and across the zone. Both are even, so that cell centres are whole steps. */
  steps: number;
  farSteps: number;
  fields: ValueTypes;
  secrets: ValueTypes;
}

/** All that a client must know of a zone to read its frames. */
export interface Welcome {
  tickRate: number;
  frameTicks: number;
  bounds: Box;
  /** Metres. Left out for 1. */
  cellSize?: number;
  /** Gravity, in height units a tick squared. Left out for 0. */
  pull?: number;
  kinds: KindDescription[];
  toServer: ValueTypes;
  toClient: ValueTypes;
  about?: unknown;
}

/** A fresh frame must follow in the same message. */
export function writeWelcome(out: BitWriter, welcome: Welcome): void {
  writeNotice(out, { type: "welcome", version: PROTOCOL_VERSION });
  const json = JSON.stringify(welcome, (_, value) => (value === Infinity ? UNLIMITED : value));
  writeValue(out, "text", json);
}

function checkKind(kind: KindDescription): void {
  requireText("name", kind.name, MAX_VALUE_LENGTH);
  readMover(kind.mover);
  for (const speed of [kind.speed, kind.maxSpeed, kind.runsAbove, kind.maxStride, kind.lift ?? 0])
    requireNumber("speed", speed, { min: 0 });
  for (const steps of [kind.steps, kind.farSteps]) {
    requireNumber("steps", steps, { whole: true, min: 2, max: MAX_STEPS_PER_METRE });
  }
  requireTypes("fields", kind.fields);
  requireTypes("secrets", kind.secrets);
}

/** Reads what follows the notice. */
export function readWelcome(input: BitReader): Welcome {
  const json = readValue(input, "text");
  try {
    const welcome: Welcome = requireObject("the welcome", JSON.parse(json));
    requireNumber("tickRate", welcome.tickRate, { above: 0, max: 10_000 });
    requireNumber("frameTicks", welcome.frameTicks, { whole: true, min: 1 });
    requireNumber("pull", welcome.pull ?? 0, { whole: true, min: 0 });
    requireBounds(welcome.bounds);
    requireChoice("cellSize", welcome.cellSize ?? 1, CELL_SIZES);
    requireArray("kinds", welcome.kinds).forEach(checkKind);
    requireTypes("toServer", welcome.toServer);
    requireTypes("toClient", welcome.toClient);
    return welcome;
  } catch {
    throw malformed("its description of the zone is not valid");
  }
}
