// How a game brings what its earlier versions stored up to date.
import { show, WayfareError } from "../../base/errors.ts";
import {
  invalid,
  requireChoice,
  requireFunction,
  requireNumber,
  requireObject,
  requireText,
} from "../../base/validation.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";

/** A timer that has not rung yet. */
export interface MigratedTimer {
  /** As given to `setTimer`. */
  name: string;
  /** As given to `setTimer`. */
  data?: unknown;
}

/** A stored entity: present, logged out or on its way. */
export interface MigratedEntity {
  /** It stays the same. */
  readonly id: number;
  /** The account that owns it, if any. */
  readonly owner: string | undefined;
  /** The map that it is on, or on its way to. */
  readonly map: string;
  /** Assign to it to make the entity one of another kind. */
  kind: string;
  /** Every field, also one that was never set. One that you delete takes its initial value. */
  fields: Record<string, unknown>;
  /** Its `entity.data`. */
  data: Record<string, unknown>;
  /** Its timers. */
  readonly timers: readonly MigratedTimer[];
}

/** A stored zone, whether or not it is loaded. */
export interface MigratedZone {
  /** The name of its map. */
  readonly map: string;
  /** On an instanced map, whose it is. */
  readonly instance: string | undefined;
  /** Its `zone.data`. */
  data: Record<string, unknown>;
  /** Its timers. */
  readonly timers: readonly MigratedTimer[];
}

/** A service's stored state. */
export interface MigratedService {
  /** Its name in `services`. */
  readonly name: string;
  /** Change it, or assign another. */
  state: unknown;
}

/** One account's stored tracker. */
export interface MigratedTracker {
  /** Whose it is. */
  readonly account: string;
  /** Change it, or assign another. */
  state: unknown;
}

/** A call that was stored and has not run yet. One of `service`, `account` and `map` says whom it is for. */
export interface MigratedCall {
  /** The name of the service. */
  readonly service?: string;
  /** The account whose tracker it is for. */
  readonly account?: string;
  /** The map whose `onCall` it is for. */
  readonly map?: string;
  /** The name of the handler. */
  name: string;
  /** What the handler will be given. */
  value: unknown;
}

/** New names, by old ones. Names inside your own data are yours to change. */
export interface Renamed {
  /** As in `{ hero: "player" }`. Several kinds may become one. */
  kinds?: Record<string, string>;
  /** With their instances, lockouts, journeys, saved routes and marks. */
  maps?: Record<string, string>;
  /** Of every kind, as in `{ gold: "coins" }`, or of one, as in `{ player: { gold: "coins" } }`. */
  fields?: Record<string, string | Record<string, string>>;
  /** With their states, and the calls that wait for them. */
  services?: Record<string, string>;
}

/**
 * One step from the version before. Each function changes its record in place, and may not wait for anything. It must
 * change nothing else, since `wayfare check` runs it too.
 */
export interface Migration {
  /** Applied first, so the functions see the new names. */
  renamed?: Renamed;
  /** Runs for every stored entity. */
  entity?(record: MigratedEntity): void;
  /** Runs for every stored zone and instance. */
  zone?(record: MigratedZone): void;
  /** Runs for every service that has a stored state. */
  service?(record: MigratedService): void;
  /** Runs for every account that has a stored tracker. */
  tracker?(record: MigratedTracker): void;
  /** Runs for every call that waits. */
  call?(record: MigratedCall): void;
}

export const MIGRATION_HOOKS = ["entity", "zone", "service", "tracker", "call"] as const;

function checkNames(label: string, names: Record<string, unknown>, mayMerge: boolean): void {
  const targets = Object.entries(requireObject(label, names)).map(([from, to]) =>
    requireText(`${label}[${show(from)}]`, to, MAX_NAME_LENGTH),
  );
  const twice = targets.find((name, i) => targets.indexOf(name) !== i);
  if (twice !== undefined && !mayMerge)
    throw new WayfareError("invalid-argument", `${label} gives two of them the name ${show(twice)}. Keep them apart.`);
}

function checkRenamed(label: string, renamed: Renamed): void {
  for (const key of Object.keys(requireObject(label, renamed)))
    requireChoice(`Each member of ${label}`, key, ["kinds", "maps", "fields", "services"]);
  const { kinds = {}, maps = {}, fields = {}, services = {} } = renamed;
  checkNames(`${label}.kinds`, kinds, true);
  checkNames(`${label}.maps`, maps, false);
  checkNames(`${label}.services`, services, false);
  const odd = Object.entries(maps)
    .flat()
    .find((name) => !/^[^#:]+$/.test(name));
  if (odd !== undefined) throw invalid(`Each name in ${label}.maps`, 'a key of maps, without "#" or ":"', odd);
  const members = Object.entries(requireObject(`${label}.fields`, fields));
  checkNames(`${label}.fields`, Object.fromEntries(members.filter(([, to]) => typeof to !== "object")), false);
  for (const [kind, names] of members)
    if (typeof names === "object") checkNames(`${label}.fields[${show(kind)}]`, names, false);
}

export function checkMigrations(version = 1, migrations: Record<number, Migration> = {}): void {
  requireNumber("version", version, { whole: true, min: 1 });
  for (const [key, migration] of Object.entries(requireObject("migrations", migrations))) {
    const label = `migrations[${key}]`;
    if (!/^[1-9]\d*$/.test(key) || key === "1")
      throw invalid("Each key of migrations", "the version that it leads to, from 2 up", key);
    if (Number(key) > version)
      throw new WayfareError("invalid-argument", `${label} would never run. Set the game's version to ${key}.`);
    for (const member of Object.keys(requireObject(label, migration)))
      requireChoice(`Each member of ${label}`, member, ["renamed", ...MIGRATION_HOOKS]);
    for (const hook of MIGRATION_HOOKS)
      if (migration[hook] !== undefined) requireFunction(`${label}.${hook}`, migration[hook]);
    checkRenamed(`${label}.renamed`, migration.renamed ?? {});
  }
}
