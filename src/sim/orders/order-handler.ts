import type { Box, Point, Position } from "../../base/point.ts";
import type { EndReason } from "../../protocol/order-end.ts";

/** All that lasts of an order. It is plain data, and refers to other entities by id. */
export interface OrderRecord {
  readonly type: string;
  /** The id of the entity that the order is about. The order ends when that leaves the zone. */
  readonly target?: number;
  /** The game's own label, handed back when the order ends. */
  tag?: string;
  /** Given by the creature's own mind, which may drop it quietly. */
  fromMind?: boolean;
  /** An order that runs in this one's place for a while, as when a traveller flees. */
  interlude?: OrderRecord;
}

/** What a carrier's move does to a place. */
export interface Shift {
  from: Box;
  by: Position;
  /** The maps left and reached, in a served world. */
  fromMap?: string;
  toMap?: string;
  /** Takes the place of `by`, for a move that also turns. */
  place?(point: Point): Position;
  /** Radians by which such a move turns. */
  turn?: number;
}

/** A body whose order's target is on another level, because one of the two is on a ship. Points are the world's. */
export interface Apart {
  readonly here: Position;
  readonly target: Point;
  /** Whether the body is on a deck. If not, its order is still running. */
  readonly aboard: boolean;
  /** Each of these keeps to the body's own level. */
  walkTowards(point: Position): void;
  turnTo(yaw: number): void;
  halt(): void;
}

/** A place on the deck of the ship with this id. */
export interface Pin extends Position {
  ship: number;
}

/** A point that an order leads to. */
export type Stop = Point & { pin?: Pin };

/** For an order that leads from stop to stop, on decks and on the ground. While a ship is in its way, it is walked for. */
export interface DeckRule<Record extends OrderRecord> {
  /** Ties the stops of a new order to the decks that they lie on. */
  pin(record: Record, pinAt: (point: Point) => Pin | undefined): void;
  /** The one that it is heading for. It is the same object until it is reached. */
  stopOf(record: Record): Stop;
  /** Whether that or a later one is pinned. */
  leadsAboard(record: Record): boolean;
  isPaused(record: Record): boolean;
  /** The ship has taken the stop to a point of the world. */
  moveStop(record: Record, to: Position): void;
  /** A walk on deck to the stop has ended. */
  onWalked(slot: number, record: Record, reason: EndReason): void;
  /** No gangway leads to the stop. Ends the order, or returns true to go as near as may be. */
  makesDo(slot: number, record: Record): boolean;
}

export function shiftPoint(point: Point, { by, place }: Shift): void {
  if (place) {
    const { x, y, z } = place(point);
    Object.assign(point, { x, y }, point.z !== undefined && { z });
    return;
  }
  point.x += by.x;
  point.y += by.y;
  if (point.z !== undefined) point.z += by.z;
}

/** How one type of order is carried out. */
export interface OrderHandler<Record extends OrderRecord> {
  readonly type: Record["type"];
  /** It goes on while its entity sleeps. */
  readonly runsAsleep?: boolean;
  /** It keeps a watch of its own on progress, and so never hears `onTrailBlocked`. */
  readonly outwaitsCrowds?: boolean;
  /** Whether a solid may be moved out of another's way while it stands. By default it may. */
  mayStepAside?(record: Record): boolean;
  /** Moves the record's places along with the carrier that its entity is aboard. The order is not running meanwhile. */
  shift(record: Record, shift: Shift): void;
  /** Whether a body on the ground goes aboard after its `target`. By default the order runs on where it is. */
  readonly boards?: boolean;
  /** Does what the order can without crossing to its target's level, twice a second. Returns whether to cross, as by default. */
  whileApart?(slot: number, record: Record, apart: Apart): boolean;
  /** Without it, a rider's order is shifted onto its deck whole, and carried out there. */
  readonly onDecks?: DeckRule<Record>;
  /** The entity has come out of a portal at `at`, where places measured from its old ground mean nothing. The order is not running. */
  emerge?(record: Record, at: Position): void;
  /** Begins the order, or takes it up again after sleep, a push or a restore. Only a restore leaves it a trail. */
  start(slot: number, record: Record): void;
  /** Lets go of what `start` took. The timer, the trail and a waiting creature search are cleared anyway. */
  stop?(slot: number, record: Record): void;
  /** The timer set with `Orders.wakeAt`. */
  onTimer?(slot: number, record: Record): void;
  /** A trail that continues is nearly walked. This repeats until it is extended or replaced. */
  onTrailShort?(slot: number, record: Record): void;
  onTrailEnd?(slot: number, record: Record): void;
  /** The trail was dropped, because the ground changed or the body was moved off it. */
  onTrailBroken?(slot: number, record: Record): void;
  /** A solid came as near the end of its trail as those who stand there allow. By default that is its end. */
  onTrailCrowded?(slot: number, record: Record): void;
  /** A solid gave up its trail, because others would not let it by. By default the order ends as "stuck". */
  onTrailBlocked?(slot: number, record: Record): void;
}
