import { requireArray, requireFunction, requireNumber, requireObject } from "../../base/validation.ts";
import type { ZoneContext } from "../core/context.ts";
import type { AnyEntity } from "../core/outside.ts";

/** Two that are near part at this many times the distance at which they met, so that they do not flicker. */
const PARTING = 1.1;

/** For `zone.onNear`. */
export interface NearOptions {
  /** The kinds of `entity`. */
  kinds: readonly string[];
  /** The kinds of `other`. */
  of: readonly string[];
  /** Metres over the ground, centre to centre. At most 512. */
  within: number;
}

export type NearListener = (event: { entity: AnyEntity; other: AnyEntity; near: boolean }) => void;

/** Tells when entities of some kinds come near those of others. Only entities that moved are looked at. */
export class NearWatch {
  private readonly zone: ZoneContext;
  private readonly kinds: ReadonlySet<number>;
  private readonly otherKinds: ReadonlySet<number>;
  private readonly within: number;
  private readonly listener: NearListener;
  /** Each pair is filed under both its slots. */
  private readonly partners = new Map<number, Set<number>>();

  /** Pairs that are near already count as such without an event. */
  constructor(zone: ZoneContext, options: NearOptions, listener: NearListener) {
    const indexesOf = (field: "kinds" | "of"): Set<number> =>
      new Set(
        requireArray(field, requireObject("options", options)[field]).map(
          (name) => zone.population.kindNamed(name).index,
        ),
      );
    this.zone = zone;
    this.kinds = indexesOf("kinds");
    this.otherKinds = indexesOf("of");
    this.within = requireNumber("within", options.within, { above: 0, max: 512 });
    this.listener = requireFunction("listener", listener);
    for (const slot of zone.population.table.slots()) for (const other of this.newcomers(slot)) this.join(slot, other);
  }

  concerns(slot: number): boolean {
    const kind = this.zone.population.table.kind[slot];
    return this.kinds.has(kind) || this.otherKinds.has(kind);
  }

  update(slot: number): void {
    const { population } = this.zone;
    population.settle(slot);
    for (const other of this.partners.get(slot) ?? []) {
      const gap = population.distanceTo(other, population.table.x[slot], population.table.y[slot]);
      if (gap > PARTING * this.within) this.part(slot, other);
    }
    for (const other of this.newcomers(slot)) {
      this.join(slot, other);
      this.tell(slot, other, true);
    }
  }

  forget(slot: number): void {
    for (const other of this.partners.get(slot) ?? []) this.part(slot, other);
  }

  private newcomers(slot: number): number[] {
    const { population } = this.zone;
    if (!this.concerns(slot)) return [];
    population.settle(slot);
    const known = this.partners.get(slot);
    const around = population.within(population.table.x[slot], population.table.y[slot], this.within);
    return around.filter(
      (other) => other !== slot && !known?.has(other) && (this.matches(slot, other) || this.matches(other, slot)),
    );
  }

  private matches(slot: number, other: number): boolean {
    const { kind } = this.zone.population.table;
    return this.kinds.has(kind[slot]) && this.otherKinds.has(kind[other]);
  }

  private join(slot: number, other: number): void {
    for (const [a, b] of bothWays(slot, other)) this.partners.set(a, (this.partners.get(a) ?? new Set()).add(b));
  }

  private part(slot: number, other: number): void {
    for (const [a, b] of bothWays(slot, other)) {
      const partners = this.partners.get(a);
      if (partners?.delete(b) && partners.size === 0) this.partners.delete(a);
    }
    this.tell(slot, other, false);
  }

  private tell(slot: number, other: number, near: boolean): void {
    const { handles, callbacks } = this.zone;
    for (const [a, b] of bothWays(slot, other)) {
      if (!this.matches(a, b)) continue;
      const event = { entity: handles.of(a), other: handles.of(b), near };
      callbacks.defer(() => this.listener(event));
    }
  }
}

function bothWays(a: number, b: number): [number, number][] {
  return [
    [a, b],
    [b, a],
  ];
}
