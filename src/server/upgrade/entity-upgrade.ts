import { show } from "../../base/errors.ts";
import { copyData, isObject } from "../../base/plain-data.ts";
import { requireObject, requireText } from "../../base/validation.ts";
import { requireValue } from "../../protocol/values/value-checks.ts";
import { fitValue, isOptional } from "../../protocol/values/value-fit.ts";
import {
  type FieldShape,
  type FieldShapes,
  formerInitials,
  isInitial,
  type StoredFields,
} from "../../replication/stored-fields.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import { withFreshMind } from "../../zone/persistence/changed-kinds.ts";
import type { EntityRecord } from "../../zone/persistence/entity-record.ts";
import type { MigratedEntity } from "../game/migration.ts";
import { zoneNameOf } from "../game/units.ts";
import type { Unit } from "../store/store.ts";
import { describeEntity, type Findings } from "./findings.ts";
import { type GameShape, type PossibleRename, possibleRenames } from "./game-shape.ts";
import type { Step } from "./steps.ts";

const NO_FIELDS: FieldShapes = new Map();

/** What the store and its game are. Without `stored`, the store is of version 1 and its fields' types are not known. */
export interface VersionChange {
  stored: GameShape | undefined;
  game: GameShape;
  steps: Step[];
  findings: Findings;
}

/** An entity's fields while migrations work on them. Undefined is the value of an optional one that holds nothing. */
type Fields = Map<string, unknown>;

const ownCopy = (value: unknown): unknown => (isObject(value) ? copyData(value) : value);

/** As the old game showed it, with members that were added after it was stored. */
function shownUnder({ type, initial }: FieldShape, value: unknown): unknown {
  try {
    return ownCopy(fitValue("", type, value, initial));
  } catch {
    return value;
  }
}

function renamed(fields: Fields, names: ReadonlyMap<string, string>): Fields {
  if (names.size === 0) return fields;
  const result = new Map([...fields].filter(([name]) => !names.has(name)));
  for (const [from, to] of names) if (fields.has(from)) result.set(to, fields.get(from));
  return result;
}

/** Brings entities' records from the stored game to this one, and notes those that do not fit it. */
export class EntityUpgrade {
  private readonly passage: VersionChange;
  private readonly isNewVersion: boolean;
  /** By kind, where the version stays the same. */
  private readonly changes = new Map<string, { former: [string, unknown][]; doubts: PossibleRename[] }>();

  constructor(passage: VersionChange) {
    const { stored, game } = passage;
    this.passage = passage;
    this.isNewVersion = game.version > (stored?.version ?? 1);
    for (const [kind, now] of game.kinds) {
      const before = stored?.kinds.get(kind) ?? now;
      this.changes.set(kind, {
        former: Object.entries(formerInitials(before, now)),
        doubts: possibleRenames(before, now),
      });
    }
  }

  /** `zone` is its name in the store. It may change `record`. Undefined if there is certainly nothing to write. */
  upgrade(record: EntityRecord, zone: Unit): EntityRecord | undefined {
    const upgraded = this.isNewVersion ? this.migrate(record, zone) : this.keepInitials(record, zone);
    if (upgraded === "failed") return undefined;
    this.check(upgraded ?? record, zone);
    return upgraded;
  }

  /** For a player's character, whom nothing may lock out. */
  requireKind(record: Pick<EntityRecord, "id" | "kind" | "owner">, zone: Unit): void {
    const { game, findings } = this.passage;
    if (game.kinds.has(record.kind)) return;
    findings.obstruct(`A character is of the kind ${show(record.kind)}, which the game does not have`, () => ({
      code: "field-mismatch",
      example: `${describeEntity(record, zone)} could not log in.`,
      remedy: this.remedy(`renamed: { kinds: { ${show(record.kind)}: "…" } }`),
    }));
  }

  private keepInitials(record: EntityRecord, zone: Unit): EntityRecord | undefined {
    const { former = [], doubts = [] } = this.changes.get(record.kind) ?? {};
    const { fields = {}, kind } = record;
    for (const { field, from, to } of doubts) {
      if (!Object.hasOwn(fields, field)) continue;
      const rename =
        field === from
          ? `renamed: { fields: { ${show(kind)}: { ${show(from)}: ${show(to)} } } }`
          : `entity(record) { /* move ${from} to ${to} in record.fields */ }`;
      this.passage.findings.obstruct(`The kind ${show(kind)} has lost ${show(from)} and gained ${show(to)}`, () => ({
        code: "field-mismatch",
        example: `${describeEntity(record, zone)} has a value for the old one.`,
        remedy: `If they have nothing to do with each other, only raise the version. For a rename: ${this.remedy(rename)}`,
      }));
    }
    const unset = former.filter(([name]) => !Object.hasOwn(fields, name));
    return unset.length === 0 ? undefined : { ...record, fields: { ...fields, ...Object.fromEntries(unset) } };
  }

  private migrate(given: EntityRecord, storedZone: Unit): EntityRecord | "failed" {
    const { stored, game, steps, findings } = this.passage;
    // Format 1 does not say which mind gave an order.
    const record = given.mindSignature === undefined && given.order?.fromMind ? withFreshMind(given) : given;
    const before = stored?.kinds.get(record.kind);
    let fields: Fields = new Map(
      Object.entries(record.fields ?? {}).map(([name, value]) => [name, value ?? undefined]),
    );
    for (const [name, shape] of before ?? NO_FIELDS)
      fields.set(name, fields.has(name) ? shownUnder(shape, fields.get(name)) : ownCopy(shape.initial));
    const emptied = new Set<string>();
    let zone = storedZone;
    for (const [i, step] of steps.entries()) {
      fields = renamed(fields, step.fieldNames(record.kind));
      record.kind = step.kindName(record.kind);
      zone = step.unitName(zone);
      step.renameMapsIn(record.order);
      if (!step.has("entity")) continue;
      if (!before || step.version > (stored?.version ?? 1) + 1) this.fillIn(fields, record.kind, steps.slice(i + 1));
      const { id, owner, kind, data = {}, timers = [] } = record;
      const { map } = zoneNameOf(zone);
      const view: MigratedEntity = { id, owner, map, kind, fields: Object.fromEntries(fields), data, timers };
      const check = (): void => {
        requireText("record.kind", view.kind, MAX_NAME_LENGTH);
        requireObject("record.fields", view.fields);
        requireObject("record.data", view.data);
      };
      const subject = (): string => `${describeEntity(record, storedZone)}, a ${show(kind)}`;
      if (!step.run("entity", view, findings, subject, check)) return "failed";
      const after: Fields = new Map(Object.entries(view.fields).map(([name, value]) => [name, value ?? undefined]));
      for (const [name, value] of after)
        if (value === undefined && (!fields.has(name) || fields.get(name) !== undefined)) emptied.add(name);
      fields = after;
      record.kind = view.kind;
      if (record.data || Object.keys(view.data).length > 0) record.data = view.data;
    }

    const now = game.kinds.get(record.kind);
    const kept = [...fields].filter(([name, value]) => {
      const shape = now?.get(name) ?? before?.get(name);
      if (value === undefined && emptied.has(name) && !(shape && isOptional(shape.type))) return false;
      return Object.hasOwn(record.fields ?? {}, name) || !shape || !isInitial(value, shape);
    });
    if (record.fields || kept.length > 0)
      record.fields = Object.fromEntries(kept.map(([name, value]) => [name, value ?? null])) satisfies StoredFields;
    return record;
  }

  /** The store never saw the fields of the version that this step starts from, so today's stand in for them. */
  private fillIn(fields: Fields, kind: string, later: Step[]): void {
    const renames: ReadonlyMap<string, string>[] = [];
    let last = kind;
    for (const step of later) {
      renames.unshift(step.fieldNames(last));
      last = step.kindName(last);
    }
    for (const [today, { initial }] of this.passage.game.kinds.get(last) ?? NO_FIELDS) {
      const name = renames.reduce((to, names) => [...names].find((pair) => pair[1] === to)?.[0] ?? to, today);
      if (!fields.has(name)) fields.set(name, ownCopy(initial));
    }
  }

  private check(record: EntityRecord, zone: Unit): void {
    const { game, findings } = this.passage;
    const { kind, fields = {} } = record;
    const shapes = game.kinds.get(kind);
    if (!shapes) {
      findings.notice(`The game has no kind ${show(kind)}. Entities that stay in the store until it is back`);
      return;
    }
    for (const [name, value] of Object.entries(fields)) {
      const shape = shapes.get(name);
      try {
        if (shape) requireValue(name, shape.type, fitValue(name, shape.type, value, shape.initial));
        else findings.notice(`The kind ${show(kind)} has no field ${show(name)}. Values that stay in the store`);
      } catch (error) {
        const change = `entity(record) { if (record.kind === ${show(kind)}) record.fields[${show(name)}] = …; }`;
        findings.obstruct(
          `The field ${show(name)} of the kind ${show(kind)} holds what its type does not take`,
          () => ({
            code: "field-mismatch",
            example: `${describeEntity(record, zone)}: ${(error as Error).message}`,
            remedy: this.remedy(change),
          }),
        );
      }
    }
  }

  private remedy(member: string): string {
    const { version } = this.passage.game;
    if (this.isNewVersion) return `Write in migrations[${version}]: ${member}`;
    return `Write in defineWorld: version: ${version + 1}, migrations: { ${version + 1}: { ${member} } }`;
  }
}
