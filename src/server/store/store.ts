// What hosting asks of a store. Arguments and results are plain data that can be cloned to another thread.
// Bytes are opaque to the store, and come back as Uint8Arrays. Times are milliseconds since 1970 by the store's clock.

import type { MessagePort } from "node:worker_threads";
import type { Box, Position } from "../../base/point.ts";
import type { IdBlock } from "../../sim/entities/ids.ts";
import type { AccountBars, OperatorStore } from "./operator-store.ts";
import type { GameInUse } from "./stored-game.ts";
import type { UnitWrite } from "./unit-writes.ts";

/** Names a zone or a service: something that one host at a time runs. Any text of up to 512 characters. */
export type Unit = string;

/** The right to write for a unit. It ends when the unit's epoch rises, which it does at every change of hands. */
export interface Lease {
  unit: Unit;
  epoch: number;
}

export interface Heartbeat {
  /** New for each run of a process. */
  host: string;
  /** How busy it is, from 0 to about 1. */
  load: number;
  /** How long from now the host and its leases count as alive. */
  ttlMs: number;
  /** A draining host keeps its leases and is given no more. */
  draining: boolean;
  /** The id of its game. Once the store has a game, only hosts of that one are given leases. */
  game?: string;
}

export interface HeldLease extends Lease {
  /** Whether a transfer or a call waits for it. */
  hasInbox: boolean;
}

/** What one lease adds to a host's load when hosts are compared, so that a burst of new zones is spread out. */
export const LOAD_PER_LEASE = 0.02;
/** For so long after its life has run out, a host that the database knows to be connected still keeps its leases. */
export const GRACE_MS = 5000;

export interface StoredEntity extends Position {
  /** A safe integer, up to 2^53. */
  id: number;
  kind: string;
  owner?: string;
  hasJourney: boolean;
  record: Uint8Array;
}

/**
 * An entity is in exactly one zone, in one of three states: "present" in it, "logged-out" of it, or "arriving" in a
 * transfer that the zone has not yet taken.
 */
export interface LocatedEntity extends StoredEntity {
  zone: Unit;
  state: "present" | "logged-out" | "arriving";
}

/** Where a logged-out character will wake. This counts, and not the position in its record. */
export interface RestingPlace extends Position {
  id: number;
}

/** One of a zone's many small things of a sort, under a key of up to 256 characters. */
export interface Piece {
  key: string;
  value: Uint8Array;
}

/** Without a value, it deletes the piece. */
export interface PieceChange {
  key: string;
  value?: Uint8Array;
}

/** Entities on their way to a zone: one that is transferred, or a carrier with all that it holds. */
export interface Transfer {
  /** Unique for ever, and up to 600 characters. */
  id: string;
  contents: Uint8Array;
}

export interface SentTransfer extends Transfer {
  /** It need never have run. */
  to: Unit;
  /** The rows that become "arriving" in `to`. Ids without a row are passed over. */
  entities: number[];
}

/** A call to a handler. Its sender stores it with its cause, and its receiver deletes it with its effect. */
export interface StoredCall {
  /** Unique for ever, and up to 600 characters. */
  id: string;
  contents: Uint8Array;
}

export interface SentCall extends StoredCall {
  /** It need never have run. */
  to: Unit;
}

/** The most calls that one reading of an inbox gives. */
export const CALLS_READ = 1024;

/** Moves those who logged out inside an area, as when the carrier there has moved. */
export interface RestingShift {
  from: Box;
  by: Position;
  to: Unit;
}

export interface StoredZone {
  /** Absent until the first commit that has one, and after a wipe. */
  header?: Uint8Array;
  /** Those that are "present", by id. */
  entities: StoredEntity[];
  /** Terrain edits by chunk, in the order of their keys, and beliefs by knower. */
  edits: Piece[];
  knowledge: Piece[];
  /** Whether some beliefs were left out, since their owners have none of these entities. */
  hasAbsentOwners?: true;
}

/** The key of an owner's beliefs. */
export function knowledgeKeyOf(owner: string): string {
  return `owner:${owner}`;
}

export interface Inbox {
  /** Oldest first. */
  transfers: Transfer[];
  /** The oldest `CALLS_READ`, in the order in which they were stored. */
  calls: StoredCall[];
  /** The ids of the reservations for this zone whose makers' leases still have the epoch that they were made in. */
  reservations: string[];
}

/** A command that has taken effect, and what it was answered. Ids have up to 600 characters, and are kept for a day. */
export interface DoneCommand {
  id: string;
  result: Uint8Array;
}

/** How and where one of an account's journeys ended. */
export interface JourneyEndRow {
  /** The account whose entity it was. */
  owner: string;
  /** The traveller's id. */
  entity: number;
  /** The map on which it ended. */
  map: string;
  /** As in the end of any order. */
  reason: string;
  /** Where it ended. */
  at: Position;
  /** The journey's label, if it had one. */
  name?: string;
  /** The key of the saved route that it followed, if any. */
  route?: string;
}

/** The end of a journey, with its number and its time. */
export interface StoredJourneyEnd extends JourneyEndRow {
  /** 1 for an owner's first, and one more for each after it, in the order of their commits. */
  number: number;
  /** In milliseconds since 1970. */
  endedAtMs: number;
}

/** What is known of a map for one class of mover. All of it can be learnt again. */
export interface SurveyChange {
  map: string;
  mover: string;
  /** Whether the map has changed since. */
  stale: boolean;
  /** Absent where it is as before. */
  value?: Uint8Array;
}

export interface StoredSurvey extends SurveyChange {
  /** Rises with every write of any survey. */
  revision: number;
  checkedAtMs: number;
}

/** Keys among a commit's `states`. A service's state is under the name of its unit. */
export const stateKeys = {
  zoneNotes: (zone: Unit): string => `zone/${zone}`,
  tracker: (account: string): string => `tracker/${account}`,
  /** The id of the call that a service or zone is about to run, while it looks for the one that stops it. */
  suspectCall: (unit: Unit): string => `suspect/${unit}`,
};

export const JOURNEY_ENDS_KEPT = 100;
export const COMMANDS_KEPT_MS = 24 * 3_600_000;

/** One group commit. Its parts are applied in the order in which they stand here. A list may have 1,000,000 items. */
export interface Commit {
  /** 1 for the first of an epoch, and rising. One that is not above the last is a repeat: it succeeds and does nothing. */
  number: number;
  /** Deletes the zone's header, edits and knowledge, and its "present" entities that have no owner. Schedules its sweep. */
  wipe?: boolean;
  header?: Uint8Array;
  edits?: PieceChange[];
  knowledge?: PieceChange[];
  /** Deletes these entities, if they are in this zone. */
  removed?: number[];
  /** Each in turn. */
  restingShifts?: RestingShift[];
  /** Inserts or replaces these, as "present" in this zone. No id comes twice. */
  entities?: StoredEntity[];
  /** Makes these "logged-out" at the given places, if they are in this zone. Their `hasJourney` becomes false. */
  loggedOut?: RestingPlace[];
  /** Makes each entity its account's character, in place of any other. */
  characters?: { account: string; id: number }[];
  /** Deletes these transfers. Their entities are in the lists above. */
  takenTransfers?: string[];
  /** Announces transfers to come, so that their destinations keep room for them for as long as they may still be sent. */
  reservations?: { id: string; to: Unit }[];
  /** Deletes these reservations. */
  cancelledReservations?: string[];
  /** Stores each transfer, moves its entities if they are in this zone, and deletes the reservation with its id. */
  transfers?: SentTransfer[];
  /** Deletes these calls. Their effects are in this commit. */
  takenCalls?: string[];
  calls?: SentCall[];
  /** Each as by `lockOut`. */
  lockouts?: (Omit<Lockout, "untilMs"> & { forMs: number })[];
  /** The states of services and trackers. Their keys belong to the whole world, and not to the unit. */
  states?: PieceChange[];
  /** An id that is there already keeps its first result. */
  commands?: DoneCommand[];
  /** Numbers them, and forgets all but each owner's last `JOURNEY_ENDS_KEPT`. */
  journeyEnds?: JourneyEndRow[];
}

export interface StoredAccount extends AccountBars {
  /** What `beginSession` last gave, or 0. */
  session: number;
  /** Absent if it never had one, or that entity has been deleted. */
  character?: LocatedEntity;
}

/** Binds an account to one instance of a map. */
export interface Lockout {
  account: string;
  map: string;
  instance: string;
  untilMs: number;
}

/**
 * Each call is one transaction, which is on disk when it resolves. A call that rejects may or may not have happened,
 * and its caller tries again. Calls that overlap may be applied in any order. None waits for ever on a lost server.
 *
 * The ids of commands and notebook requests are forgotten after a day, and hosts after an hour without a heartbeat. An
 * owner's last 100 journey ends are kept. Pairing codes are kept as hashes, until used or expired.
 *
 * Text comes back exactly as it was given, in any script, and is compared without folding case or normalising. NUL,
 * U+0001 and lone surrogates are stored as U+0001 and four hexadecimal digits, which you see only in your own SQL. A
 * notebook's account, collection and key may have 256 characters each. The names that make up any one row's key may
 * have 2,600 bytes together. Longer keys, and positions that are not finite, are refused by both databases.
 *
 * A write that fails is tried again. One that can never be stored, such as a key that is too long, restarts its zone
 * from the last commit, and the log names the row and the reason. A start reads no logged-out character, nor the
 * beliefs of an owner who has no entity in the zone.
 *
 * The store holds persistent entities with their data and journeys, beliefs, terrain edits, zones' headers, entities on
 * their way between zones, lockouts, notebooks, calls that have not run yet, and the states of services.
 */
export interface Store extends OperatorStore {
  /** Records the host as alive, renews every lease that still names it, expired or not, and gives those by unit. */
  heartbeat(beat: Heartbeat): Promise<HeldLease[]>;
  /** Deletes some old commands, ended lockouts, dead reservations and long-dead hosts. For about once a second. */
  forgetExpired(): Promise<void>;
  /** Deletes some guests and reset instances whose time is up. Guests' own instances of these maps go with them. */
  sweep(instancedMaps: string[]): Promise<void>;
  /**
   * Goes through some zones, from the one behind `after`, and wipes the instances that were created before the time given
   * for their `unitTypeOf`, unless they run, bind or await anyone, or hold something owned. Gives where to go on, if anywhere.
   */
  wipeExpired(createdBeforeMs: [unitType: string, ms: number][], after: Unit): Promise<Unit | undefined>;
  /** Those whose last heartbeat still lasts, by name. */
  livingHosts(): Promise<Pick<Heartbeat, "host" | "draining">[]>;
  /** Forgets the host, and releases all its leases. */
  retireHost(host: string): Promise<void>;
  /**
   * Gives the host whose lease on the unit is alive. Failing that, it raises the epoch and leases the unit, for as long
   * as that host is alive or within its grace, to the living, undraining host with the least `load + leases × LOAD_PER_LEASE` (of equals, the
   * first by name). Undefined if there is none, or if the stored game has no such unit.
   */
  place(unit: Unit): Promise<string | undefined>;
  /**
   * The units without a living lease that have work to do: an entity with a journey, present or arriving, a transfer, a call,
   * or a reservation of their making, which only their next epoch ends. In the order of their names.
   */
  neglectedUnits(): Promise<Unit[]>;
  /** Begins a run of the unit: raises its epoch, which shuts out any earlier run. Undefined unless its lease names `host`. */
  acquire(unit: Unit, host: string): Promise<Lease | undefined>;
  /**
   * Raises the unit's epoch, and leases it to `heir` if `place` could choose that host, or else to none. Does nothing if
   * the epoch has passed.
   */
  release(lease: Lease, heir?: string): Promise<void>;
  /**
   * Ends a host's life ahead of its time, if no more than `leftMs` of that is left and the database has seen its process
   * go. A process that is only slow keeps its connection, and so its leases. Gives whether the host is dead now.
   */
  evictHost(host: string, leftMs: number): Promise<boolean>;

  /** It reads any format. */
  readGame(): Promise<GameInUse>;

  /** Serial numbers that nobody has had. The first block starts at 1. */
  takeIds(count: number): Promise<IdBlock>;
  /** All empty for a zone that was never stored. */
  loadZone(zone: Unit): Promise<StoredZone>;
  /** The lists are of one moment. */
  readInbox(zone: Unit): Promise<Inbox>;
  /** Whole or not at all. False, with nothing written, if the unit's epoch is not the lease's. Expiry alone is no bar. */
  commit(lease: Lease, commit: Commit): Promise<boolean>;
  /** Makes another write if the unit's epoch is the lease's, and holds that epoch until it is done. Else undefined. */
  writeAs(lease: Lease, write: UnitWrite, values: unknown[]): Promise<{ result: unknown } | undefined>;
  /** The result of a command that has been committed, by any unit. */
  findCommand(id: string): Promise<Uint8Array | undefined>;
  /** What a commit's `states` last put under this key. */
  readState(key: string): Promise<Uint8Array | undefined>;

  /** Gives 1 at an account's first login, and one more at each after it. The highest has the character. */
  beginSession(account: string): Promise<number>;
  /** Notes that a guest has a token for `forMs` more. Its account is swept a day after the last such token has expired. */
  keepGuest(account: string, forMs: number): Promise<void>;
  /** The accounts whose characters have logged out inside an area of a zone. */
  restingIn(zone: Unit, area: Box): Promise<string[]>;
  readAccount(account: string): Promise<StoredAccount>;
  findEntity(id: number): Promise<LocatedEntity | undefined>;
  /** In every zone and state, by id: the first `limit` whose ids are above `after`. */
  entitiesOf(owner: string, after: number, limit: number): Promise<LocatedEntity[]>;
  /** The knowledge under this key in every zone that has some, by zone. */
  knowledgeOf(key: string): Promise<{ zone: Unit; value: Uint8Array }[]>;
  /** A zone's header alone. */
  readHeader(zone: Unit): Promise<Uint8Array | undefined>;
  /** Those that are kept and numbered above `after`, oldest first. */
  journeyEndsOf(owner: string, after: number): Promise<StoredJourneyEnd[]>;

  /** Binds the account to the instance for `forMs`, unless a lockout on that map still lasts. Gives the one that holds. */
  lockOut(account: string, map: string, instance: string, forMs: number): Promise<Lockout>;
  /** Those that still last, by map. */
  lockoutsOf(account: string): Promise<Lockout[]>;
  /** Those that still last, by account. */
  lockoutsTo(map: string, instance: string): Promise<Lockout[]>;

  keepSurvey(change: SurveyChange): Promise<void>;
  /** Those written after a revision, oldest first. */
  surveysSince(revision: number): Promise<StoredSurvey[]>;

  /** Stores the value unless the name has one, and gives the one that it has now. So nodes agree on a secret. */
  keepFirst(name: string, value: Uint8Array): Promise<Uint8Array>;

  /** For a store in a thread of its own: has that thread answer a `Caller` at the other end of the port. */
  answerAt?(port: MessagePort): void;
}
