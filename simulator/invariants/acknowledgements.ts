import { decodeData } from "../../src/base/plain-data.ts";
import type { Entity, MoveResult } from "../../src/index.ts";
import type { Realm } from "../../src/server/game/player.ts";
import { serviceUnit } from "../../src/server/game/units.ts";
import type { Store, Unit } from "../../src/server/store/store.ts";
import { BOUNDS } from "../game/maps.ts";
import { insideOf } from "../inside.ts";
import type { Trial } from "../trial.ts";
import type { WatchedZone } from "../watched-zone.ts";
import type { Whereabouts } from "./whereabouts.ts";

const MONUMENT = "monument";

/** What the world has told the game is stored. Tallies only rise, so a lower one is a loss. */
export class Promises {
  readonly entityTallies = new Map<number, number>();
  /** A zone's tally is in its data, and is also the number of monuments along its northern edge. */
  readonly zoneTallies = new Map<Unit, number>();
  /** Metres of the mine's tunnel. */
  dug = 0;
  readonly removed = new Set<number>();
  /** By the key of a service's or tracker's state. */
  readonly tokens = new Map<string, string[]>();

  /** Every call that was answered took effect, and no call took effect twice. */
  async checkTokens(trial: Trial, store: Store): Promise<void> {
    for (const [key, answered] of this.tokens) {
      const bytes = await store.readState(key);
      const kept = bytes ? (decodeData(bytes) as string[]) : [];
      const lost = answered.find((token) => !kept.includes(token));
      if (lost) trial.fail("nothing-lost", `${key} answered ${lost}, and does not have it.`);
      if (new Set(kept).size < kept.length) trial.fail("nothing-lost", `${key} ran a call twice: ${kept.join(" ")}.`);
    }
  }
}

function raise(data: Record<string, unknown>): number {
  data.tally = tallyOf(data) + 1;
  return data.tally as number;
}

function tallyOf(data: Record<string, unknown> | undefined): number {
  return (data?.tally as number | undefined) ?? 0;
}

function keepHighest<Key>(tallies: Map<Key, number>, key: Key, tally: number): void {
  tallies.set(key, Math.max(tally, tallies.get(key) ?? 0));
}

/** Nothing acknowledged is lost: makes one run's changes that are waited for, and holds it to those of all runs. */
export class Acknowledgements {
  private readonly site: WatchedZone;
  private readonly promises: Promises;
  private readonly whereabouts: Whereabouts;

  constructor(site: WatchedZone, promises: Promises, whereabouts: Whereabouts) {
    this.site = site;
    this.promises = promises;
    this.whereabouts = whereabouts;
  }

  isTransient({ id }: Entity): boolean {
    const { transient, population } = insideOf(this.site.zone);
    return transient.has(population.table.slotOf(id));
  }

  /** Changes an entity, the zone's data and the terrain, and waits for `saved`. */
  save(entity: Entity): void {
    const { zone, unit, map, trial } = this.site;
    const { x, width } = BOUNDS[map];
    const [entityTally, zoneTally] = [raise(entity.data), raise(zone.data)];
    const lasts = !this.isTransient(entity);
    zone.terrain.setCell(x + (zoneTally % width), 0, { surface: MONUMENT });
    zone.saved().then(() => {
      trial.count("acknowledged: save");
      if (lasts) keepHighest(this.promises.entityTallies, entity.id, entityTally);
      keepHighest(this.promises.zoneTallies, unit, zoneTally);
    }, trial.blame);
  }

  remove(entity: Entity): void {
    const { zone, trial } = this.site;
    this.whereabouts.doomed.add(entity.id);
    entity.remove();
    zone.saved().then(() => this.promises.removed.add(entity.id), trial.blame);
  }

  /** A move that is reported to have taken an entity elsewhere has stored it as it was. */
  expectMove(entity: Entity, move: () => Promise<MoveResult>): void {
    const { trial } = this.site;
    const tally = raise(entity.data);
    move().then((result) => {
      trial.note(`move: ${result.moved ? "moved" : result.reason}`, `${entity.kind} ${entity.id}`);
      if (result.moved && entity.removed) keepHighest(this.promises.entityTallies, entity.id, tally);
    }, trial.blame);
  }

  /** Calls an account's tracker, or else the service. */
  call(realm: Realm, account: string | undefined): void {
    const { trial } = this.site;
    const key = account ? `tracker/${account}` : serviceUnit("tokens");
    const answered = this.promises.tokens.get(key) ?? [];
    const token = trial.newName("token");
    this.promises.tokens.set(key, answered);
    (account ? realm.track(account, "add", token) : realm.call("tokens", "add", token)).then(() => {
      trial.count("acknowledged: call");
      answered.push(token);
    }, trial.blame);
  }

  /** For each tick of a current run. */
  check(entities: readonly Entity[]): void {
    const { zone, unit, map, trial, name } = this.site;
    const { entityTallies, zoneTallies, removed } = this.promises;
    const { table } = insideOf(zone).population;
    const lose = (what: string): void => trial.fail("nothing-lost", `${name} has lost ${what}, which was saved.`);
    for (const { id, kind } of entities) {
      // Reading `entity.data` would have it written, and so hide a change that the zone had missed.
      if (tallyOf(table.data[table.slotOf(id)]) < (entityTallies.get(id) ?? 0)) lose(`the data of ${kind} ${id}`);
      if (removed.has(id)) lose(`the removal of ${kind} ${id}`);
    }
    const tally = zoneTallies.get(unit) ?? 0;
    const { x, width } = BOUNDS[map];
    if (tallyOf(zone.data) < tally) lose("its data");
    if (tally > 0 && zone.terrain.cellAt(x + (tally % width), 0).surface !== MONUMENT) lose("an edit");
  }
}
