import type { Entity } from "../../src/index.ts";
import type { Commit, Lease, Store, Unit } from "../../src/server/store/store.ts";
import type { Trial } from "../trial.ts";
import type { WatchedZone } from "../watched-zone.ts";

/** Every entity is in exactly one zone: in the zones that run, and in the store, whose commits this follows. */
export class Whereabouts {
  /** Those that the game removed in some run, whether or not that was stored. */
  readonly doomed = new Set<number>();
  /** Every zone that anything was stored for. */
  readonly units = new Set<Unit>();
  private readonly trial: Trial;
  private readonly rows = new Map<number, { unit: Unit; owned: boolean }>();
  private readonly seen = new Map<number, { site: WatchedZone; entity: Entity }>();
  private readonly characters = new Map<string, number>();

  constructor(trial: Trial) {
    this.trial = trial;
  }

  /** For each tick of a current run. */
  check(site: WatchedZone, entities: readonly Entity[]): void {
    for (const entity of entities) {
      const { id, kind } = entity;
      const before = this.seen.get(id);
      const stored = this.rows.get(id)?.unit ?? site.unit;
      if (stored !== site.unit)
        this.trial.fail("one-zone", `${kind} ${id} is in ${site.name}, and stored in ${stored}.`);
      if (before?.entity === entity) continue;
      if (before && !before.entity.removed && before.site.tenancy.isCurrent())
        this.trial.fail("one-zone", `${kind} ${id} is in ${before.site.name} and in ${site.name}.`);
      if (site.acknowledgements.isTransient(entity)) this.doomed.add(id);
      this.seen.set(id, { site, entity });
    }
  }

  noteCommit({ unit, epoch }: Lease, commit: Commit): void {
    const { rows, trial } = this;
    const { wipe, removed = [], entities = [], transfers = [], characters = [] } = commit;
    if (commit.header) this.units.add(unit);
    if (wipe) for (const [id, row] of rows) if (row.unit === unit && !row.owned) this.doomed.add(id);
    for (const id of removed) {
      if (rows.get(id)?.unit !== unit) continue;
      if (!this.doomed.has(id))
        trial.fail("nothing-lost", `${unit}@${epoch} deleted entity ${id}, which nobody removed.`);
      rows.delete(id);
    }
    for (const { id, kind, owner } of entities) {
      const before = rows.get(id)?.unit ?? unit;
      if (before !== unit) trial.fail("one-zone", `${unit}@${epoch} stored ${kind} ${id}, which is in ${before}.`);
      rows.set(id, { unit, owned: owner !== undefined });
    }
    for (const { to, entities: ids } of transfers) {
      this.units.add(to);
      trial.note("transfer", `${unit} to ${to}: ${ids.join(" ")}`);
      for (const id of ids) {
        const row = rows.get(id);
        if (row?.unit === unit) row.unit = to;
      }
    }
    for (const { account, id } of characters) this.noteCharacter(account, id);
  }

  /** An account has one character for good, whether the store or a client says which. */
  noteCharacter(account: string, id: number): void {
    const known = this.characters.get(account) ?? id;
    if (known !== id) this.trial.fail("nothing-lost", `The character of ${account} was ${known}, and is now ${id}.`);
    this.characters.set(account, id);
  }

  /** For a world at rest: each entity has its row, and is where that says. */
  async checkAtRest(store: Store, sites: readonly WatchedZone[]): Promise<void> {
    for (const [id, { unit }] of this.rows) {
      const row = await store.findEntity(id);
      const site = sites.find((other) => other.unit === unit);
      if (!row && !this.doomed.has(id)) this.trial.fail("nothing-lost", `Entity ${id} has no row any more.`);
      if (row && (row.zone !== unit || row.state === "arriving"))
        this.trial.fail("one-zone", `${row.kind} ${id} should be in ${unit}, and is ${row.state} in ${row.zone}.`);
      if (row?.state === "present" && site && !site.zone.entity(id))
        this.trial.fail("one-zone", `${row.kind} ${id} is stored as present in ${unit}, and is not there.`);
    }
  }
}
