// The migrations that lie between a store and its game.
import { isObject, requirePlainData } from "../../base/plain-data.ts";
import type { MIGRATION_HOOKS, Migration } from "../game/migration.ts";
import { isZone, serviceUnit } from "../game/units.ts";
import type { WorldDefinition } from "../game/world.ts";
import { failureOf } from "../platform/log.ts";
import type { Renames } from "../store/revision.ts";
import type { Unit } from "../store/store.ts";
import type { Findings } from "./findings.ts";

type Hook = (typeof MIGRATION_HOOKS)[number];
type RecordOf<Name extends Hook> = Parameters<NonNullable<Migration[Name]>>[0];

/** The migration to one version. */
export class Step {
  readonly version: number;
  readonly renames: Renames;
  private readonly migration: Migration;
  private readonly units: Map<string, string>;
  private readonly kinds: Map<string, string>;
  private readonly fields = new Map<string, Map<string, string>>();

  constructor(version: number, migration: Migration) {
    const { maps = {}, services = {}, kinds = {} } = migration.renamed ?? {};
    this.version = version;
    this.migration = migration;
    this.renames = {
      maps: Object.entries(maps),
      services: Object.entries(services).map(([from, to]) => [serviceUnit(from), serviceUnit(to)]),
    };
    this.units = new Map([...this.renames.maps, ...this.renames.services]);
    this.kinds = new Map(Object.entries(kinds));
  }

  has(hook: Hook): boolean {
    return this.migration[hook] !== undefined;
  }

  kindName(old: string): string {
    return this.kinds.get(old) ?? old;
  }

  /** New names by old ones, for the kind that was called `old`. It may be listed under either of its names. */
  fieldNames(old: string): ReadonlyMap<string, string> {
    let names = this.fields.get(old);
    if (names) return names;
    const listed = new Map(Object.entries(this.migration.renamed?.fields ?? {}));
    const ofAll = [...listed].filter((entry): entry is [string, string] => typeof entry[1] === "string");
    const own = [listed.get(this.kindName(old)), listed.get(old)].find(isObject) ?? {};
    names = new Map([...ofAll, ...Object.entries(own)]);
    this.fields.set(old, names);
    return names;
  }

  /** For a map's name too. A seed and an instance stay as they are. */
  unitName(old: Unit): Unit {
    return isZone(old) ? old.replace(/^[^#:]*/, (map) => this.units.get(map) ?? map) : (this.units.get(old) ?? old);
  }

  /** Renames every `map` in one of Wayfare's own values, such as an order or a route. */
  renameMapsIn(value: unknown): void {
    if (this.renames.maps.length === 0 || !isObject(value) || ArrayBuffer.isView(value)) return;
    if ("map" in value && typeof value.map === "string") value.map = this.unitName(value.map);
    for (const member of Object.values(value)) this.renameMapsIn(member);
  }

  /** Runs the game's function, and then `check`. Gives false, and notes why, if either throws. */
  run<Name extends Hook>(
    hook: Name,
    record: RecordOf<Name>,
    findings: Findings,
    subject: () => string,
    check?: () => void,
  ): boolean {
    const change = this.migration[hook] as ((record: RecordOf<Name>) => unknown) | undefined;
    if (!change) return true;
    try {
      const result = change.call(this.migration, record);
      if (result instanceof Promise) {
        result.catch(() => {});
        throw new Error("It is async, but a migration may not wait for anything.");
      }
      check?.();
      requirePlainData("record", record);
      return true;
    } catch (error) {
      const label = `migrations[${this.version}].${hook}`;
      findings.obstruct(`${label} failed`, () => {
        const { message, stack = "", code } = failureOf(error);
        const [line = ""] = (code === undefined && /(?<=\n) +at .*/.exec(stack)) || [];
        const remedy = `Mend ${label}, so that it takes everything that is stored.`;
        return { code: "migration-failed", example: `${subject()}: ${message} ${line.trim()}`.trim(), remedy };
      });
      return false;
    }
  }
}

/** In order. A version needs no migration. */
export function stepsSince(stored: number, { migrations = {} }: WorldDefinition): Step[] {
  return Object.entries(migrations)
    .map(([version, migration]) => new Step(Number(version), migration))
    .filter(({ version }) => version > stored)
    .sort((a, b) => a.version - b.version);
}
