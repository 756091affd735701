// The tables as the last migration leaves them. Truth values are 0 and 1, and times are milliseconds since 1970.
import type { LocatedEntity } from "./store.ts";

export interface EntityRow {
  id: number;
  zone: string;
  state: LocatedEntity["state"];
  kind: string;
  owner: string | null;
  has_journey: number;
  x: number;
  y: number;
  z: number;
  record: Uint8Array;
}

export interface PieceRow {
  zone: string;
  key: string;
  value: Uint8Array;
}

export type CounterKind =
  "ids" | "epochs" | "placements" | "parcels" | "sessions" | "journey-ends" | "surveys" | "actions";

export interface Tables {
  /** A row for each migration that has run. */
  formats: { format: number };
  /** At most one row. `unit_types` is JSON. */
  game: { id: string; unit_types: string; description: Uint8Array };
  hosts: { host: string; load: number; draining: number; alive_until: number; game: string };
  /** A lease is alive for as long as its host is. */
  units: { unit: string; host: string | null; epoch: number; last_commit: number };
  counters: { kind: CounterKind; name: string; value: number };
  headers: { zone: string; value: Uint8Array };
  edits: PieceRow;
  knowledge: PieceRow;
  entities: EntityRow;
  characters: { account: string; entity: number };
  /** Transfers. `number` counts those of one destination. */
  parcels: { id: string; destination: string; number: number; contents: Uint8Array };
  /** One that was committed before another has the lower `number`, for as long as both wait. */
  calls: { id: string; destination: string; number: number; contents: Uint8Array };
  /** What is deleted at `until`, unless it is used again: a guest's account, or an instance that was reset. */
  sweeps: { kind: "guest" | "instance"; name: string; until: number };
  reservations: { id: string; destination: string; maker: string; epoch: number };
  states: { key: string; value: Uint8Array };
  commands: { id: string; result: Uint8Array; until: number };
  journey_ends: {
    owner: string;
    number: number;
    entity: number;
    map: string;
    reason: string;
    x: number;
    y: number;
    z: number;
    name: string | null;
    route: string | null;
    ended_at: number;
  };
  lockouts: { account: string; map: string; instance: string; until: number };
  /** A cache, which may be emptied while no server runs. `value_revision` is of the last write that had a value. */
  surveys: {
    map: string;
    mover: string;
    revision: number;
    stale: number;
    checked_at: number;
    value_revision: number;
    value: Uint8Array;
  };
  constants: { name: string; value: Uint8Array };
  notebook_collections: { account: string; collection: string; revision: number; entries: number };
  /** `value` is JSON. */
  notebook_entries: { account: string; collection: string; key: string; value: string; revision: number };
  notebook_requests: { account: string; id: string; revision: number; until: number };
  /** Without `until`, it never ends. */
  bans: { account: string; reason: string; actor: string; since: number; until: number | null };
  revocations: { account: string; tokens_from: number; deleting_until: number };
  /** The audit log. */
  actions: {
    number: number;
    at: number;
    actor: string;
    action: string;
    target: string;
    detail: string;
    failure: string | null;
  };
  pairing_codes: { hash: string; account: string; until: number };
}

export type TableName = keyof Tables;

/** Every table's primary key. */
export const KEYS: { readonly [Table in TableName]: readonly (keyof Tables[Table] & string)[] } = {
  formats: ["format"],
  game: ["id"],
  hosts: ["host"],
  units: ["unit"],
  counters: ["kind", "name"],
  headers: ["zone"],
  edits: ["zone", "key"],
  knowledge: ["zone", "key"],
  entities: ["id"],
  characters: ["account"],
  parcels: ["id"],
  calls: ["id"],
  sweeps: ["kind", "name"],
  reservations: ["id"],
  states: ["key"],
  commands: ["id"],
  journey_ends: ["owner", "number"],
  lockouts: ["account", "map"],
  surveys: ["map", "mover"],
  constants: ["name"],
  notebook_collections: ["account", "collection"],
  notebook_entries: ["account", "collection", "key"],
  notebook_requests: ["account", "id"],
  bans: ["account"],
  revocations: ["account"],
  actions: ["number"],
  pairing_codes: ["hash"],
};
