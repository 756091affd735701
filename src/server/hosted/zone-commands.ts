// All that passes between a hosted zone and the outside. It is plain data, so that a run can be recorded and replayed.

import type { Box, Point } from "../../base/point.ts";
import type { IdBlock } from "../../sim/entities/ids.ts";
import type { AtlasRequest } from "../../sim/journeys/portal-links.ts";
import type { GameMessage, GatewayNews, Question } from "../cluster/messages.ts";
import type { Operations } from "../game/operations.ts";
import type { ZoneName } from "../game/units.ts";
import type { Failure } from "../platform/log.ts";
import type { LocatedEntity, StoredCall, StoredZone, Transfer, Unit } from "../store/store.ts";

/** Room that is kept for a carrier on its way here. */
export interface Hold {
  reservation: string;
  carrier: number;
  width: number;
  height: number;
  at: Point;
}

/** What hosting stores about a zone, beside the zone's own state. */
export interface ZoneNotes {
  createdAtMs: number;
  /** For a generated map: the versions of the game's generator and of Wayfare's at its first visit. */
  generator?: { game: number; wayfare: number };
  /** Set where voxel scenes are read the right way round. A zone that Wayfare 0.1 made lacks it. */
  unmirrored?: true;
  /** The ids of the characters that are in the zone. */
  characters: number[];
  holds: Hold[];
}

/** What a run begins with. */
export interface ZoneStart {
  unit: Unit;
  epoch: number;
  stored: StoredZone;
  notes: ZoneNotes;
  ids: IdBlock;
  /** How long it was not running. */
  awayMs: number;
}

/** A character's row. */
export interface StoredCharacter extends LocatedEntity {
  /** How many of this run's shifts of resting places had been stored when the row was read. */
  shiftsSeen?: number;
}

/** Applied at the start of a tick, in order. `character` is what the store has for the account. */
export type ZoneCommand =
  | GatewayNews
  | (Question<"enter" | "order" | "preview" | "move"> & { character?: StoredCharacter })
  | Question<"addon" | "cancel-preview" | "describe" | "welcome" | "reserve" | "dismiss" | "arrive" | "erase">
  /** `parcels` are the transfers, under the name that recordings hold. */
  | { type: "inbox"; parcels: Transfer[]; calls?: StoredCall[]; reservations: string[] }
  /** An owner's row of beliefs, if there is one, which the start left in the store. */
  | { type: "beliefs"; owner: string; record?: Uint8Array }
  /** Stores which call is about to run, or drops the one that the last run never got past. */
  | { type: "suspect" | "drop-call"; call: StoredCall }
  | { type: "ids"; block: IdBlock }
  | { type: "shed"; level: number }
  /** The outcome of a host command, likewise. */
  | { type: "errand-done"; ticket: number; value?: unknown; failure?: Failure };

/** Gives an `AtlasAnswer`. */
export interface RouteCommand extends AtlasRequest {
  type: "route";
  kind: string;
  owner: string | undefined;
  /** The instanced maps, by their names in the game, that have no instance for this traveller. */
  homeless: string[];
}

/** What a zone needs done outside its tick. The outcome comes back as a command. */
export type HostCommand =
  | RouteCommand
  /** With `all`, positions too. */
  | { type: "save"; all: boolean }
  /** Gives the answer to a call that is among the pending writes. */
  | { type: "result"; unit: Unit; call: string }
  /** Asks once all that has happened so far is stored. */
  | { type: "ask"; unit: Unit; question: Question }
  /** Asks the instance that the account is locked to, if `to` was only a guess. Gives an `Admission`. */
  | { type: "wake-up"; to: ZoneName; chosen: boolean; account?: string; question: Question<"welcome"> }
  /** Gives the zone that a wake-up would ask, or "locked-out". */
  | { type: "find-instance"; to: ZoneName; chosen: boolean; account?: string }
  /** Binds accounts, and those who logged out inside `area`, to an instance. Gives false if one is bound elsewhere. */
  | { type: "bind"; to: Required<ZoneName>; accounts: string[]; area: Box }
  /** One of an operator's, once all that has happened so far is stored. */
  | { type: "operate"; name: keyof Operations; values: unknown[] }
  /** For a player who has gone on to another zone. */
  | { type: "forward"; account: string; message: GameMessage };

export type Admission = { unit: Unit; at: Point } | "locked-out" | "out-of-bounds" | "occupied" | "no-room";
