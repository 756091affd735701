import { show, WayfareError } from "../../base/errors.ts";
import { type BitWriter, encode } from "../../protocol/bits/bit-writer.ts";
import { writeFields } from "../../protocol/values/fields.ts";
import { requireValue } from "../../protocol/values/value-checks.ts";
import type { ValueTypes } from "../../protocol/values/value-type.ts";
import type { EntityTable } from "../../sim/entities/entity-table.ts";
import { kindLabel } from "../../sim/entities/kind.ts";
import type { SentKind } from "../options.ts";

/** Reads and writes the entities' replicated fields, and knows which have changed since the last frame. */
export class FieldStore {
  /** By slot, the names of the changed fields. */
  readonly changed = new Map<number, Set<string>>();
  private readonly table: EntityTable;
  private readonly kinds: readonly SentKind[];

  constructor(table: EntityTable, kinds: readonly SentKind[]) {
    this.table = table;
    this.kinds = kinds;
  }

  /** A copy, since a change made in place would never be sent. */
  get(slot: number, name: string): unknown {
    return requireValue(name, this.rulesOf(slot, name).type, this.stored(slot, name));
  }

  /** Returns whether the value is a new one. */
  set(slot: number, name: string, value: unknown): boolean {
    const checked = requireValue(`The field ${show(name)}`, this.rulesOf(slot, name).type, value);
    const old = this.stored(slot, name);
    if (typeof checked === "object" ? JSON.stringify(checked) === JSON.stringify(old) : checked === old) return false;
    // Null stands for "unset", which must not fall back on the initial value and must survive a snapshot.
    this.table.fields[slot] = { ...this.table.fields[slot], [name]: checked ?? null };
    return true;
  }

  noteChange(slot: number, name: string): void {
    this.changed.set(slot, (this.changed.get(slot) ?? new Set()).add(name));
  }

  hasChanges(slot: number, types: ValueTypes): boolean {
    const names = this.changed.size === 0 ? undefined : this.changed.get(slot);
    return names !== undefined && [...names].some((name) => Object.hasOwn(types, name));
  }

  write(out: BitWriter, slot: number, types: ValueTypes, which: "all" | "changed"): void {
    const changed = this.changed.get(slot);
    writeFields(
      out,
      types,
      (name) => which === "all" || changed?.has(name) === true,
      (name) => this.stored(slot, name),
    );
  }

  /** The fields that only the owner gets, unless there is nothing to tell. */
  secretsOf(slot: number, which: "all" | "changed"): Uint8Array | undefined {
    const { secrets } = this.kinds[this.table.kind[slot]].description;
    const any = which === "all" ? Object.keys(secrets).length > 0 : this.hasChanges(slot, secrets);
    return any ? encode((out) => this.write(out, slot, secrets, which)) : undefined;
  }

  private stored(slot: number, name: string): unknown {
    const values = this.table.fields[slot];
    return values && Object.hasOwn(values, name) ? (values[name] ?? undefined) : this.rulesOf(slot, name).initial;
  }

  private rulesOf(slot: number, name: string): NonNullable<ReturnType<SentKind["fields"]["get"]>> {
    const kind = this.kinds[this.table.kind[slot]];
    const rules = kind.fields.get(name);
    if (rules) return rules;
    throw new WayfareError(
      "unknown-field",
      `There is no field ${show(name)}. Declare it in ${kindLabel(kind.rules.name)}.fields.`,
    );
  }
}
