import { show } from "../base/errors.ts";
import {
  invalid,
  requireBoolean,
  requireChoice,
  requireFunction,
  requireNumber,
  requireObject,
} from "../base/validation.ts";
import { liftFor } from "../motion/air.ts";
import { type Scale, scaleFor } from "../protocol/predictor.ts";
import { strideFor } from "../protocol/steering.ts";
import type { Field, MessageTypes } from "../protocol/values/game-types.ts";
import { blankValue, mapValues, requireType, requireTypes, requireValue } from "../protocol/values/value-checks.ts";
import type { ValueType, ValueTypes } from "../protocol/values/value-type.ts";
import type { KindDescription, Welcome } from "../protocol/welcome.ts";
import { type KindRules, kindLabel } from "../sim/entities/kind.ts";
import { readMover } from "../terrain/walk/mover.ts";
import type { Cadence } from "./bulletin.ts";
import type { Connection } from "./connection-types.ts";
import type { ReplicationHost } from "./host.ts";

/** How a kind of entity is shown to clients. Lengths are in metres. */
export interface ReplicatedKind {
  /** How far off a client's prediction may be before it is corrected. Default 0.25, from 0.01 to 8. */
  tolerance?: number;
  /** Whether every client sees it at any distance, or does so while a player drives it. Default false. */
  zoneWide?: boolean | "when-driven";
  /** The tolerance outside a client's view. Default 4. */
  farTolerance?: number;
  /** Whether the zone's `hide` rule is asked about it, which costs more. Default true if there is such a rule. */
  hideable?: boolean;
  /** Metres a second above which its gait is "run". Default 3. */
  runsAbove?: number;
  /**
   * Up to 256 values that clients see, as in `{ health: "integer", gold: { type: "integer", ownerOnly: true } }`.
   *
   * | Type | Value |
   * |---|---|
   * | `"boolean"`, `"integer"`, `"number"`, `"text"`, `"bytes"` | A safe integer, a finite number, a string, a `Uint8Array` |
   * | `"action"` | `{ name, startTick }` or `undefined`. It began `(client.tick - startTick) / client.tickRate` seconds ago |
   * | `{ oneOf: ["calm", "cross"] }` | One of the strings |
   * | `{ listOf: T }`, `{ optional: T }`, `{ record: { name: T } }` | Nested up to 16 deep |
   *
   * Texts, bytes and lists hold at most 65,536 items, and a message to the server at most 32 kB.
   */
  fields?: Readonly<Record<string, Field>>;
}

/** What clients are sent, and how often. */
export interface ReplicationOptions {
  /** Between two frames, rounded to whole ticks. Default 100, at most 1,000. */
  frameIntervalMs?: number;
  /** The coarsest step of a position, in metres. A kind's is also at most 0.7 of its tolerance. Default 0.2. */
  precision?: number;
  /** Metres of its path that an entity gives away at a time. Default 40; 0 sends no paths. */
  pathAhead?: number;
  /**
   * Unsent bytes past which a connection's frames are dropped. Default 256 kB.
   *
   * When more than `maxBacklog` bytes wait for a slow reader, its frames are dropped until a quarter is left, and it is
   * then brought up to date afresh. Messages are never dropped: past that many bytes of them, the connection closes as
   * `too-slow`.
   */
  maxBacklog?: number;
  /**
   * A client's budget for the entities that it sees. Default 32,768, at least 256. It can save up two seconds' worth.
   *
   * Past it, the client loses the farthest first, and gets them back nearest first. Its own entities, all within 10 m,
   * terrain and messages are sent whatever they cost. Hideable entities and riders have a second budget of this size.
   */
  bytesPerSecond?: number;
  /** @internal As `ZoneReplicationOptions.hide`, by id. */
  hide?(id: number, viewer: Connection): boolean;
  /** The types of the game's own messages. Default: none. */
  messages?: MessageTypes;
  /** @internal Called within the tick for each message from a client. */
  onMessage?(from: Connection, type: string, value: unknown): void;
  /** Any JSON, which clients get as `client.about`. */
  about?: unknown;
}

/** How closely one kind is followed, in view or beyond it. */
export interface Fidelity {
  readonly tolerance: number;
  readonly scale: Scale;
}

interface FieldRules {
  readonly type: ValueType;
  readonly ownerOnly: boolean;
  readonly initial: unknown;
}

export interface SentKind {
  readonly rules: KindRules;
  readonly description: KindDescription;
  readonly near: Fidelity;
  readonly far: Fidelity;
  readonly zoneWide: boolean | "when-driven";
  readonly hideable: boolean;
  readonly fields: ReadonlyMap<string, FieldRules>;
}

export interface ReplicationSettings {
  /** @internal */
  hide?: ReplicationOptions["hide"];
  /** @internal */
  onMessage?: ReplicationOptions["onMessage"];
  readonly kinds: readonly SentKind[];
  readonly welcome: Welcome;
  readonly cadence: Cadence;
  readonly pathAhead: number;
  readonly maxBacklog: number;
}

const LEAST_PRECISION = 0.005;
/** Of the tolerance. Rounding twice, as a nudge does, must stay within it. */
const COARSEST_STEP = 0.7;
const MAX_FIELDS = 256;
const BURST_SECONDS = 2;
/** As good as no limit, and still a whole number of bits. */
const LARGEST_BUDGET = 2 ** 40;

function readField(name: string, field: Field): FieldRules {
  const spec = typeof field === "object" && field !== null && "type" in field ? field : { type: field };
  const type = requireType(name, spec.type);
  return {
    type,
    ownerOnly: requireBoolean(`${name}.ownerOnly`, spec.ownerOnly ?? false),
    initial: requireValue(`${name}.initial`, type, spec.initial ?? blankValue(type)),
  };
}

export function readKindFields(kindName: string, kind: ReplicatedKind): ReadonlyMap<string, FieldRules> {
  const label = kindLabel(kindName);
  const specs = requireObject(`${label}.fields`, requireObject(label, kind).fields ?? {});
  const fields = new Map(
    Object.entries(mapValues(specs, (field, name) => readField(`${label}.fields[${show(name)}]`, field))),
  );
  requireNumber(`The number of ${label}.fields`, fields.size, { max: MAX_FIELDS });
  return fields;
}

function typesOf(fields: ReadonlyMap<string, FieldRules>, ownerOnly: boolean): ValueTypes {
  const chosen = [...fields].filter(([, field]) => field.ownerOnly === ownerOnly);
  return Object.fromEntries(chosen.map(([name, { type }]) => [name, type]));
}

function fidelityFor(tolerance: number, precision: number, tickRate: number): Fidelity {
  const step = Math.min(precision, COARSEST_STEP * tolerance);
  return { tolerance, scale: scaleFor(2 * Math.ceil(0.5 / step), tickRate) };
}

function describeMover({ mover }: KindRules): KindDescription["mover"] {
  const usual: Record<string, unknown> = { ...readMover() };
  const unusual = Object.entries(mover).filter(
    ([name, value]) => JSON.stringify(value) !== JSON.stringify(usual[name]),
  );
  return Object.fromEntries(unusual);
}

function readSentKind(
  rules: KindRules,
  kind: ReplicatedKind,
  precision: number,
  tickRate: number,
  pull: number,
  hides: boolean,
): SentKind {
  const label = kindLabel(rules.name);
  const tolerance = requireNumber(`${label}.tolerance`, kind.tolerance ?? 0.25, { min: 0.01, max: 8 });
  const farTolerance = kind.farTolerance ?? Math.max(4, tolerance);
  const near = fidelityFor(tolerance, precision, tickRate);
  const far = fidelityFor(requireNumber(`${label}.farTolerance`, farTolerance, { min: tolerance }), Infinity, tickRate);
  const fields = readKindFields(rules.name, kind);
  const lift = rules.mover.flies === false ? liftFor(rules.jumpHeight, pull) : 0;
  const description = {
    name: rules.name,
    mover: describeMover(rules),
    speed: rules.speed,
    maxSpeed: rules.maxSpeed,
    runsAbove: requireNumber(`${label}.runsAbove`, kind.runsAbove ?? 3, { min: 0 }),
    maxStride: strideFor(rules.maxSpeed, tickRate),
    solid: rules.solid,
    ...(lift > 0 && { lift }),
    steps: near.scale.steps,
    farSteps: far.scale.steps,
    fields: typesOf(fields, false),
    secrets: typesOf(fields, true),
  };
  return {
    rules,
    description,
    near,
    far,
    fields,
    zoneWide: requireChoice(`${label}.zoneWide`, kind.zoneWide ?? false, [true, false, "when-driven"] as const),
    hideable: requireBoolean(`${label}.hideable`, kind.hideable ?? true) && hides,
  };
}

function requireJson(name: string, value: unknown): unknown {
  try {
    return value === undefined ? undefined : JSON.parse(JSON.stringify(value));
  } catch {
    throw invalid(name, "something that JSON can write", value);
  }
}

export function readSettings(
  { population, terrain, clock }: ReplicationHost,
  kinds: Readonly<Record<string, ReplicatedKind>>,
  options: ReplicationOptions,
): ReplicationSettings {
  const {
    frameIntervalMs = 100,
    precision = 0.2,
    pathAhead = 40,
    maxBacklog = 262_144,
    bytesPerSecond = 32_768,
  } = requireObject("replication", options);
  const { hide, onMessage, messages = {}, about } = options;
  requireNumber("replication.precision", precision, { min: LEAST_PRECISION });
  requireObject("replication.messages", messages);
  const sent = population.kinds.map((rules) =>
    readSentKind(rules, kinds[rules.name], precision, clock.tickRate, population.pull, hide !== undefined),
  );
  const frameTicks = clock.ticksIn(
    requireNumber("replication.frameIntervalMs", frameIntervalMs, { above: 0, max: 1000 }),
  );
  const budget = Math.min(LARGEST_BUDGET, requireNumber("replication.bytesPerSecond", bytesPerSecond, { min: 256 }));
  return {
    kinds: sent,
    cadence: {
      frameTicks,
      stillTicks: Math.ceil(clock.tickRate),
      bitsPerFrame: Math.ceil((8 * budget * frameTicks) / clock.tickRate),
      burstBits: Math.ceil(8 * budget * BURST_SECONDS),
    },
    welcome: {
      tickRate: clock.tickRate,
      frameTicks,
      bounds: terrain.bounds,
      ...(terrain.cellSize !== 1 && { cellSize: terrain.cellSize }),
      ...(population.pull > 0 && { pull: population.pull }),
      kinds: sent.map(({ description }) => description),
      toServer: requireTypes("replication.messages.toServer", messages.toServer ?? {}),
      toClient: requireTypes("replication.messages.toClient", messages.toClient ?? {}),
      about: requireJson("replication.about", about),
    },
    pathAhead: requireNumber("replication.pathAhead", pathAhead, { min: 0, max: 1000 }),
    maxBacklog: requireNumber("replication.maxBacklog", maxBacklog, { min: 1024 }),
    hide: hide === undefined ? undefined : requireFunction("replication.hide", hide),
    onMessage: onMessage === undefined ? undefined : requireFunction("replication.onMessage", onMessage),
  };
}
