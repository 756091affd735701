// What the viewer's inspector asks of a zone, and what it is told.
import { z } from "zod";
import { WayfareError } from "../../../base/errors.ts";
import type { Overlay } from "../../../zone/api/overlays.ts";
import type { Explanation } from "../../../zone/debug/explanation.ts";

/** Metres a side. The zone's thread looks at each cell of the ground's overlays between two ticks. */
const MAX_GROUND_BOX = 128;
const MAX_WIDE_BOX = 4096;
const MAX_OVERLAYS = 6;

const point = z.object({ x: z.number(), y: z.number(), z: z.number().optional() });
const boxUpTo = (most: number) =>
  z.object({ x: z.number(), y: z.number(), width: z.number().min(1).max(most), height: z.number().min(1).max(most) });
const ground = { box: boxUpTo(MAX_GROUND_BOX), kind: z.string() };

const request = z.object({
  /** The id of the creature to explain. */
  entity: z.number().int().optional(),
  overlays: z
    .array(
      z.discriminatedUnion("show", [
        z.object({ show: z.literal("walkable"), ...ground }),
        z.object({ show: z.literal("reachable"), ...ground, from: point }),
        /** "believed" is the roads as `entity` believes them to be. */
        z.object({ show: z.enum(["roads", "believed", "held", "sleepers"]), box: boxUpTo(MAX_WIDE_BOX) }),
      ]),
    )
    .max(MAX_OVERLAYS),
});

/** What the inspector asks of a zone. */
export type InspectionRequest = z.infer<typeof request>;

/** A figure of the last ticks, oldest first, and its limit in each, which an overloaded zone lowers. */
export interface Graph {
  /** One for each tick, oldest first. */
  values: number[];
  /** The limit in each of those ticks, where there is one. */
  limits?: number[];
}

/** What the inspector is told of a zone, between two ticks. */
export interface Inspection {
  /** The zone's tick when it answered. */
  tick: number;
  /** World time, by which beliefs expire. */
  timeMs: number;
  /** The names of the zone's kinds. */
  kinds: string[];
  /** Null if the entity is not in the zone. */
  explanation: Explanation | null;
  /** In the order of the request. */
  overlays: Overlay[];
  /** The time and work of the last ticks. */
  graphs: Record<"tickMs" | "searchNodes" | "journeyNodes" | "indexNodes" | "waiting" | "walking", Graph>;
}

/** Checks the body of an HTTP request. */
export function readBody<Shape>(schema: z.ZodType<Shape>, body: unknown): Shape {
  const { data, error } = schema.safeParse(body);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw new WayfareError("invalid-argument", `${["body", ...path].join(".")}: ${message}.`);
}

export function readInspectionRequest(body: unknown): InspectionRequest {
  return readBody(request, body);
}
