// What an operator can do to a live world, and what it is told. All of it holds across a cluster.
import type { Position } from "../../base/point.ts";
import type { Destination, MoveResult } from "../../zone/core/outside.ts";
import type { Belief } from "../../zone/persistence/knowledge-record.ts";

/** What the game's `authenticate` says of a login, such as a role or a display name. Plain data, of up to 4,096 bytes. */
export type Claims = Readonly<Record<string, unknown>>;

/** A map, or one instance of it. */
export interface Whereabouts {
  /** The map's name. */
  map: string;
  /** Absent unless the map is instanced. */
  instance?: string;
}

/** Someone who is logged in. */
export interface OnlinePlayer extends Whereabouts {
  /** The account's name. */
  account: string;
  /** As on the `Player`. */
  claims: Claims;
  /** When this login began, in milliseconds since 1970. */
  sinceMs: number;
}

/** For `ban`. */
export interface BanOptions {
  /** What the player is told, at once and at each later attempt. Up to 500 characters. */
  reason: string;
  /** How long it lasts. Default: until `unban`. */
  forMs?: number;
}

/** A ban that still lasts. */
export interface Ban {
  /** Who is banned. */
  account: string;
  /** What the player is told. */
  reason: string;
  /** Who banned it, as in the audit log. */
  by: string;
  /** When it began, in milliseconds since 1970. */
  atMs: number;
  /** When it ends. Absent if it never does. */
  untilMs?: number;
}

/** One of an account's entities, as it is stored. */
export interface ExportedEntity extends Whereabouts, Position {
  /** The same in every zone. */
  id: number;
  /** The name of its kind. */
  kind: string;
  /** Its replicated fields. */
  fields: Record<string, unknown>;
  /** Its `entity.data`. */
  data: Record<string, unknown>;
}

/** All that the world keeps about one account. */
export interface AccountExport {
  /** The account's name. */
  account: string;
  /** The id of its character among `entities`, if it has one. */
  character?: number;
  /** All that it owns, in every zone. */
  entities: ExportedEntity[];
  /** Its tracker's state, if it has one. */
  tracker?: unknown;
  /** By service, what that service's `exportAccount` gave. */
  services: Record<string, unknown>;
  /** The entries of its notebook. */
  notebook: { collection: string; key: string; value: unknown }[];
  /** The blockages that it has learned of. */
  beliefs: (Whereabouts & Belief)[];
  /** The instances that it is bound to, and until when, in milliseconds since 1970. */
  lockouts: { map: string; instance: string; untilMs: number }[];
  /** How its last 100 journeys ended. */
  journeyEnds: { entity: number; map: string; reason: string; at: Position; endedAtMs: number }[];
  /** Its ban, if one lasts. */
  ban?: Ban;
}

/** Dealing with accounts, wherever they are. All but `players` and `bans` are written to the audit log. */
export interface Operations {
  /** Those who are logged in, on every node, by account. */
  players(): Promise<OnlinePlayer[]>;
  /** Logs a player out, with the code "kicked" and the reason. The client does not reconnect, but the player may. */
  kick(account: string, reason: string): Promise<void>;
  /**
   * Logs a player out with the code "banned", and refuses all of the account's tokens. It replaces an earlier ban.
   *
   * It also closes the account's event streams. Refusals give the reason, to a paired phone too, and across restarts.
   */
  ban(account: string, options: BanOptions): Promise<void>;
  /** Ends a ban, if there is one. The account's tokens work again. */
  unban(account: string): Promise<void>;
  /** The bans that last, newest first. */
  bans(): Promise<Ban[]>;
  /** Logs a player out, and voids every Wayfare token that the account has so far, a paired phone's too. */
  revokeTokens(account: string): Promise<void>;
  /**
   * Moves a character, logged in or not. Rejects with "unknown-account" if the account has none.
   *
   * It ends the character's journey, and works out of a map that cannot start.
   */
  moveCharacter(account: string, destination: Destination): Promise<MoveResult>;
  /**
   * Gives all that is stored about an account.
   *
   * That is its entities, tracker, notebook, beliefs, lockouts, journey ends and ban.
   */
  exportAccount(account: string): Promise<AccountExport>;
  /**
   * Logs a player out, voids its tokens, and deletes what `exportAccount` gives and its own instances. A ban and the audit
   * log stay. If it rejects, part may be left: call it again.
   */
  deleteAccount(account: string): Promise<void>;
}

/** One thing that an operator did. */
export interface AuditEntry {
  /** 1 for the world's first, and rising. */
  number: number;
  /** In milliseconds since 1970. */
  atMs: number;
  /** "owner", "admin NAME", "server" for what `startServer` gave, or "zone NAME" for a game's `realm`. */
  by: string;
  /** The method's name, such as "ban". */
  action: string;
  /** The account, the service of a call, or the node. */
  target: string;
  /** The reason, the destination, or the handler and its value. */
  detail: string;
  /** Why it did not succeed. Absent if it did, or if the server stopped before that was known. */
  failure?: string;
}

/** About one second of a zone's ticks. */
export interface TickSample {
  /** When it ended, in milliseconds since 1970. */
  atMs: number;
  /** The mean time of a tick. */
  meanMs: number;
  /** The longest tick. */
  maxMs: number;
  /** How many were logged in. */
  players: number;
}

/** A zone, a service or a group of trackers, on the node that holds it. */
export interface UnitStatus {
  /** "map", "map#instance", "#service/name" or "#trackers/number". */
  name: string;
  /** The `id` of its node. */
  node: string;
  /** Whether it runs. */
  state: "starting" | "running" | "restarting" | "out-of-service" | "ended";
  /** What last stopped it, or why its writes are failing. */
  fault?: string;
  /** For a running zone, how many it holds. */
  entities?: number;
  /** For a running zone, the time from one tick to the next, in milliseconds. */
  budgetMs?: number;
  /** For a running zone, 0 unless it is shedding load. */
  shedLevel?: number;
  /** Oldest first: two minutes for each node's 50 busiest zones, and the last second for its others. */
  ticks: TickSample[];
}

/** A warning or an error from a node's log. */
export interface Fault {
  /** In milliseconds since 1970. */
  atMs: number;
  /** How grave it is. */
  level: "warn" | "error";
  /** As in the log. */
  message: string;
  /** The zone or service that it is about. */
  unit?: string;
  /** For an exception. */
  stack?: string;
}

/** One process of the cluster. */
export interface NodeStatus {
  /** New for each run of a process. */
  id: string;
  /** Its machine's name and its process's number. */
  label: string;
  /** Whether it runs zones. */
  hosts: boolean;
  /** Whether it has been told to `drain`. */
  drained: boolean;
  /** How many are logged in through it. */
  players: number;
  /** When it started, in milliseconds since 1970. */
  sinceMs: number;
  /** Its last 50, oldest first. */
  faults: Fault[];
}

/** How the world is running just now. */
export interface WorldStatus {
  /** The game's title. */
  title: string;
  /** The names of the game's maps. */
  maps: string[];
  /** The game's services, each with its handlers' names and, while the store answers, the number of calls that wait. */
  services: { name: string; handlers: string[]; waiting?: number }[];
  /** Those that answered within 1.5 s. */
  nodes: NodeStatus[];
  /** What they hold, by name. */
  units: UnitStatus[];
}

/** What an operator has from outside the game. */
export interface Administration extends Operations {
  /** Runs a service's handler once, and gives what it returns. After "unavailable" the call is stored, and will run. */
  call(service: string, name: string, value?: unknown): Promise<unknown>;
  /** A service's state, as it is stored. */
  serviceState(service: string): Promise<unknown>;
  /** Nodes, zones, tick times and recent faults. */
  status(): Promise<WorldStatus>;
  /**
   * Moves a node's zones and services to the other hosts, and resolves when it runs none. `node` is its `id` or `label`.
   * It then takes no more, and `/readyz` answers 503 so that no new players come. Those that it has keep their sockets.
   *
   * Rejects with "unavailable" if no other host takes zones, or after 100 s, in which case the node goes on trying.
   */
  drain(node: string): Promise<void>;
  /** Lets a drained node take zones and players again. So does restarting it. */
  undrain(node: string): Promise<void>;
  /** Newest first: `limit` entries (default 100, at most 1,000) numbered below `before`. The last 100,000 are kept. */
  auditLog(page?: { before?: number; limit?: number }): Promise<AuditEntry[]>;
}
