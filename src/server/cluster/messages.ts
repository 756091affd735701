// All that gateways, hosts, zones and services say to each other over the bus. It is plain data.

import type { ErrorCode } from "../../base/error-codes.ts";
import type { Point } from "../../base/point.ts";
import type { Preview } from "../../sim/journeys/previews.ts";
import type { Site } from "../../zone/bodies/carriers.ts";
import type { Destination, MoveResult } from "../../zone/core/outside.ts";
import type { Ban, Claims } from "../game/operations.ts";
import type { JourneyOrder, OwnedEntity } from "../game/owned-entities.ts";
import type { ResetResult } from "../game/player.ts";
import type { Failure } from "../platform/log.ts";
import type { Lease, Unit } from "../store/store.ts";

export const subjects = {
  /** A zone's or service's `UnitMessage`s. */
  unit: (unit: Unit): string => `unit/${unit}`,
  /** Lists of `Answer`s to one asker. */
  answers: (asker: string): string => `answers/${asker}`,
  /** A gateway's `FrameBatch`es. */
  frames: (gateway: string): string => `frames/${gateway}`,
  /** A gateway's `StoredTick`s. */
  stored: (gateway: string): string => `stored/${gateway}`,
  /** A host's `HostMessage`s. */
  host: (host: string): string => `host/${host}`,
  /** An account's `AccountEvent`s. */
  account: (account: string): string => `account/${account}`,
  /** A `GameMessage` for every player. */
  everyone: "everyone",
  /** Each host's `Roll`. */
  rolls: "rolls",
  /** The `Lease` of each run of a zone, as soon as it listens. */
  starts: "starts",
  /** Each `Death`. */
  deaths: "deaths",
  /** What a host says to itself, to learn that the bus works: the name of another that it does not hear. */
  echoes: (host: string): string => `echoes/${host}`,
  /** Every node's greetings, and questions for all of them. */
  census: "census",
};

/** What a host is running. */
export interface Roll {
  host: string;
  /** Whether it takes new zones. */
  open: boolean;
  running: Lease[];
  /** The sum of its units' weights, and the threads that share them. */
  load: number;
  threads: number;
  /** In its fullest zone. */
  players: number;
}

/** A host that the store now counts as dead, and what it ran. */
export interface Death {
  host: string;
  running: Lease[];
}

/** A host would like to hand a unit over. It says so again and again, until it has or gives up. */
export interface Offer {
  type: "offer";
  giver: string;
  unit: Unit;
  /** The share of the time that the unit spends in ticks. */
  busy: number;
  /** The giver's, if the move is to even the load. */
  load?: number;
}

export interface OfferReply {
  type: "reply";
  taker: string;
  unit: Unit;
  state: "loading" | "ready" | "refused" | "failed";
}

/** Null tells a host to look at its leases, and "handed" that it has just been given one. */
export type HostMessage =
  null | Offer | OfferReply | { type: "handed"; unit: Unit } | { type: "drain"; drained: boolean };

/** Who was let in, and what they may do. */
export interface Visitor {
  account: string;
  /** Whether they may edit the terrain and look anywhere. */
  mayBuild: boolean;
  claims?: Claims;
  /** The account's as it was let in. A later one means that its tokens have been revoked since. */
  tokensFromMs?: number;
}

/** Why a player is sent away, and whether their client should try again. */
export interface Dismissal {
  code: ErrorCode;
  message: string;
  retry: boolean;
}

export const TAKEN_OVER: Dismissal = {
  code: "taken-over",
  message: "This account has logged in somewhere else.",
  retry: false,
};

export const SIGNED_OUT: Dismissal = { code: "kicked", message: "You have been signed out.", retry: false };

export function bannedBy({ reason, untilMs }: Ban): Dismissal {
  const term =
    untilMs === undefined ? "" : ` until ${new Date(untilMs).toISOString().slice(0, 19).replace("T", " ")} UTC`;
  return { code: "banned", message: `This account is banned${term}: ${reason}`, retry: false };
}

/** One of the world's `messages.toClient`. */
export interface GameMessage {
  name: string;
  value?: unknown;
}

export type AccountEvent =
  | { type: "login"; session: number }
  /** An operator has ended the sessions before this one. */
  | { type: "dismiss"; session: number; dismissal: Dismissal }
  | ({ type: "message" } & GameMessage)
  /** A whole message for the client. */
  | { type: "notice"; notice: Uint8Array }
  | { type: "addon"; addon: string; value: unknown }
  /** A journey has begun or ended, and that is stored. */
  | { type: "journeys" };

/** One session's place in one zone. A gateway numbers its seats, and never uses a number twice. */
export interface SeatName {
  gateway: string;
  seat: number;
}

/** What a client said, or what it is to be told, numbered from 0 for each seat and sent until it is heard. */
export interface SeatInput {
  seat: number;
  number: number;
  said: Uint8Array | GameMessage;
}

export interface GatewayNews {
  type: "gateway";
  gateway: string;
  inputs: SeatInput[];
  /** Seats whose sessions have ended. */
  left: number[];
  /** Twice a second: every seat that is still wanted, and the bytes that wait on its socket. */
  pulses: [seat: number, backlog: number][];
}

/** What a zone tells one seat. Each seat's are numbered from 0. */
export interface SeatOutput {
  seat: number;
  number: number;
  /** How many of the seat's inputs have been taken in. */
  heard: number;
  /** A whole message for the client. */
  notice?: Uint8Array;
  /** The batch's bulletin has events for the client, so its frame goes out at this point, ahead of others'. */
  framed?: true;
  /** The seat's last. "moved": look for the character again. "closed": the client has been told why. */
  end?: "moved" | "closed" | Dismissal;
  /** With "moved": the game's messages that no frame has carried. They are handed in at the next entry. */
  mail?: GameMessage[];
  /** With "moved": the client's commands that were taken in and not carried out, and how many inputs were taken in. */
  undone?: { commands: Uint8Array[]; inputs: number };
  /** It tells of an order, so it and later frames must wait until the zone has stored this tick. */
  awaits?: number;
}

/** The last tick of a run whose orders are known to be stored. */
export interface StoredTick extends Lease {
  stored: number;
}

/** One frame's news for a gateway's feed. What an interest tile says is in it once, however many watch it. */
export interface Bulletin {
  feed: number;
  /** It grows over a run. `after` is that of the feed's bulletin before, or 0 for one that relies on none. */
  number: number;
  after: number;
  bytes: Uint8Array;
}

/** One tick's output from a zone to a gateway. */
export interface FrameBatch extends StoredTick {
  bulletins: Bulletin[];
  outputs: SeatOutput[];
  /** The run stops, and its characters stay for the next. */
  isLast?: boolean;
}

/** A zone whose welcome a client has had. Zones of one `dialect` read a game's messages alike. */
export interface Greeting {
  /** Absent while the client may be in either of two. */
  zone?: Unit;
  dialect: string;
}

export interface Entry extends SeatName, Visitor {
  /** The gateway's copy of the zone from which the client's frames are made. */
  feed: number;
  session: number;
  mail?: GameMessage[];
  /** Where the client takes itself to be, for the commands that it sends before it hears of this entry. */
  greeted?: Greeting;
  /** Whether another node could take the zone over, so that the client must not hear of an order before it is stored. */
  storesOrders?: boolean;
}

export type MoveRefusal = "out-of-bounds" | "occupied" | "no-room";

/** By type, what a unit can be asked and what it answers. `command` is an id under which an effect happens only once. */
export interface Exchanges {
  /** Answers with the zone's dialect. */
  enter: { ask: Entry; answer: string };
  describe: { ask: { account: string; ids: number[] }; answer: OwnedEntity[] };
  order: { ask: { command: string; account: string; id: number; order: JourneyOrder }; answer: OwnedEntity };
  "cancel-preview": { ask: { command: string; account: string }; answer: null };
  preview: { ask: { command: string; account: string; id: number; order: JourneyOrder }; answer: Preview };
  addon: { ask: { addon: string; name: string; value?: unknown }; answer: unknown };
  /** Where an entity of this kind would arrive. */
  welcome: { ask: { kind: string; to: Destination }; answer: Point | MoveRefusal };
  reserve: {
    ask: { reservation: string; carrier: number; width: number; height: number; to: Destination };
    answer: Site | MoveRefusal;
  };
  /** Logs out a player whose session is before this one. */
  dismiss: { ask: { account: string; session: number; dismissal: Dismissal }; answer: null };
  /** `attended` is whether the character had a player. */
  move: { ask: { account: string; id: number; to: Destination }; answer: { result: MoveResult; attended: boolean } };
  /** Takes in a character that was moved here, and logs it out unless it has a player. */
  arrive: { ask: { account: string; attended: boolean }; answer: null };
  /** Removes an account's entities and beliefs. */
  erase: { ask: { account: string }; answer: null };
  save: { ask: object; answer: null };
  /** Answers once the store has the zone's survey for this kind. */
  survey: { ask: { kind: string }; answer: null };
  "may-stand": { ask: { kind: string; at: Point }; answer: boolean };
  reset: { ask: { command: string }; answer: ResetResult };
  /** For a service or trackers: the encoded outcomes of calls that are stored. */
  results: { ask: { calls: string[] }; answer: Uint8Array[] };
}

export type Question<Type extends keyof Exchanges = keyof Exchanges> = {
  [Name in Type]: { type: Name } & Exchanges[Name]["ask"];
}[Type];

export interface Asked {
  number: number;
  question: Question;
}

export interface Request {
  type: "request";
  asker: string;
  questions: Asked[];
}

export interface Answer {
  number: number;
  value?: unknown;
  failure?: Failure;
}

export type UnitMessage = Request | GatewayNews | { type: "check-inbox" };

/** The code of a refusal by a zone that does not have the entity just now. The asker looks it up again. */
export const NOT_HERE = "not-here";
