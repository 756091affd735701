import { wrapAngle } from "../../base/angles.ts";
import type { Point, Position } from "../../base/point.ts";
import { requireBoolean, requireChoice, requireNumber, requireObject } from "../../base/validation.ts";
import type { OrderRecord } from "../orders/order-handler.ts";
import { FORMATIONS, type Formation, type Offset } from "./formation.ts";

export const MAX_GROUP_SIZE = 1024;

/** For `zone.moveGroup`. */
export interface GroupOptions {
  /** Default "block". A line stands abreast, a column two by two, and "as-they-stand" keeps the present offsets. */
  formation?: Formation;
  /** Metres between neighbours' centres, at most 64. Default: the widest member's width and 0.7. */
  spacing?: number;
  /** Where the group faces at its goal, in radians from +x towards +y. Default: the way that it came. */
  facing?: number;
  /** Goes as near as it can to a goal that cannot be reached, and ends as "nearest". Default false. */
  nearest?: boolean;
}

/** One member's order. The members find each other again by `party`, `givenAt`, `goal` and `crossings`. */
export interface GroupRecord extends OrderRecord, GroupOptions {
  readonly type: "group";
  /** The id of the first member, and the tick. */
  readonly party: number;
  readonly givenAt: number;
  readonly goal: Point;
  readonly formation: Formation;
  /** The pads that it has been through. */
  crossings?: number;
  /** The spot in a pad that it is heading for. */
  pad?: Point;
  /** Set once the route is known. */
  role?: Role;
}

export interface Role extends Offset {
  /** Where it stands at the goal, and how it faces there. */
  readonly place: Position;
  readonly yaw: number;
  /** Whether that is only as near the goal as the group can get. */
  readonly fallsShort: boolean;
}

export function groupOrder(party: number, givenAt: number, goal: Point, options: GroupOptions): GroupRecord {
  const { formation = "block", spacing, facing, nearest = false } = requireObject("options", options);
  return {
    type: "group",
    party,
    givenAt,
    goal: { ...goal },
    formation: requireChoice("formation", formation, FORMATIONS),
    spacing: spacing === undefined ? spacing : requireNumber("spacing", spacing, { above: 0, max: 64 }),
    facing: facing === undefined ? facing : wrapAngle(requireNumber("facing", facing)),
    nearest: requireBoolean("nearest", nearest),
  };
}
