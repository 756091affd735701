// Ships on the wire, and places on their decks.
import { cosine, sine } from "../base/angles.ts";
import type { Point, Position } from "../base/point.ts";
import type { Mover } from "../terrain/walk/mover.ts";

/** Metres a side. */
export const MAX_CARRIER_SIZE = 256;

/** A ship's size, and how it moves unlike others of its kind. */
export interface Hull {
  /** Of its plan, in whole metres: from stern to bow, and across. */
  readonly length: number;
  readonly beam: number;
  /** Radians a second. */
  readonly turnRate: number;
  /** Metres. */
  readonly radius: number;
  readonly height: number;
  /** For one that keeps to water: the metres that it needs, and by which it lies below the surface. */
  readonly draught?: number | undefined;
}

/** What an entry says of a rider or a ship. */
export const SHIPPING = {
  optional: {
    record: {
      aboard: { optional: "integer" },
      hull: {
        optional: {
          record: {
            length: "integer",
            beam: "integer",
            turnRate: "number",
            radius: "number",
            height: "number",
            draught: { optional: "number" },
          },
        },
      },
    },
  },
} as const;

export function moverOf<Rules extends Mover>(kind: Rules, { radius, height, draught }: Hull): Rules {
  return { ...kind, radius, height, ...(draught !== undefined && { swims: "only", wade: draught }) };
}

/** Where a ship is, and where its bow points. */
export interface Berth extends Position {
  yaw: number;
}

/** A place on a deck counts from the corner of its plan, whose middle cell is at the ship. */
export function fromDeck({ length, beam }: Hull, ship: Berth, { x, y, z = 0 }: Point): Position {
  const [ahead, across] = [x - (length >> 1) - 0.5, y - (beam >> 1) - 0.5];
  const [cos, sin] = [cosine(ship.yaw), sine(ship.yaw)];
  return { x: ship.x + ahead * cos - across * sin, y: ship.y + ahead * sin + across * cos, z: ship.z + z };
}

export function toDeck({ length, beam }: Hull, ship: Berth, { x, y, z = ship.z }: Point): Position {
  const [dx, dy] = [x - ship.x, y - ship.y];
  const [cos, sin] = [cosine(ship.yaw), sine(ship.yaw)];
  return { x: dx * cos + dy * sin + (length >> 1) + 0.5, y: dy * cos - dx * sin + (beam >> 1) + 0.5, z: z - ship.z };
}
