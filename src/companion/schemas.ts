// The shapes of the HTTP API. The server checks requests and answers with them, and makes its OpenAPI document of them.
import { z } from "zod";
import { MAX_WAYPOINTS } from "../protocol/journey-view.ts";
import { MAX_KEY_LENGTH, MAX_NAME_LENGTH } from "./limits.ts";

const MAX_METRES = 1e9;

const metres = z.number().min(-MAX_METRES).max(MAX_METRES);
const count = z.int().min(0);
const name = z.string().max(MAX_NAME_LENGTH);
const point = z.object({ x: z.number(), y: z.number(), z: z.number().optional() });
const place = z.object({ name: z.string(), kind: z.string().optional(), x: z.number(), y: z.number() });
const cursor = z.string().optional().describe("Present when more follow. Pass it back to get them.");
const nearest = z.boolean().optional().describe("Goes as near as it can to a waypoint that cannot be reached.");

/** The name of a notebook's entry. */
export const key = z
  .string()
  .min(1)
  .max(MAX_KEY_LENGTH)
  .refine((text) => text !== "." && text !== "..", 'An address cannot hold "." or ".." as a key');

/** A point in metres, perhaps on another map. */
export const waypoint = z.object({
  x: metres,
  y: metres,
  z: metres.optional(),
  map: name.min(1).optional().describe("Default: the map that the traveller is on."),
});
const waypoints = z.array(waypoint).min(1).max(MAX_WAYPOINTS);

/** A value of the collection "routes". */
export const route = z.strictObject({
  name: name.optional().describe("Without one, or with a blank one, it is called after the places at its ends."),
  waypoints,
});
/** A value of the collection "marks". */
export const mark = z.strictObject({ name: name.optional(), at: waypoint });

const aheadPoint = point.extend({
  via: z
    .literal("portal")
    .optional()
    .describe("Set where the traveller gets here through a portal, so that no line leads to it."),
  map: z.string().optional().describe("Set on every point beyond the first portal."),
});

/** A journey under way. */
export const journey = z.object({
  waypoints: z.array(point.extend({ map: z.string().optional() })),
  next: count.describe("The index of the waypoint that the traveller is heading for."),
  ahead: z
    .array(aheadPoint)
    .describe("The way ahead, through portals and across maps. It is straight where nothing is planned yet."),
  etaMs: z
    .number()
    .nullable()
    .describe("The time left. Null while it is held up: it finds no way on, has no speed, or its map is not running."),
  paused: z.boolean(),
  name: z.string().optional(),
  route: z.string().optional(),
});

/** An owned entity, with its place and journey. */
export const entity = z.object({
  id: z.int(),
  kind: z.string(),
  name: z.string().optional(),
  map: z.string(),
  instance: z.string().optional(),
  x: z.number(),
  y: z.number(),
  z: z.number(),
  journey: journey.nullable(),
});
/** One page of an account's entities. */
export const entityPage = z.object({ entities: z.array(entity), cursor });

/** The body of a request that starts a journey. */
export const order = z
  .strictObject({
    waypoints: waypoints.optional(),
    route: key.optional().describe("The key of a saved route, in place of waypoints."),
    name: name.optional().describe("Default: the route's."),
    nearest,
    append: z.boolean().optional().describe("Adds to the journey under way. It needs an Idempotency-Key."),
  })
  .refine((given) => (given.waypoints === undefined) !== (given.route === undefined), {
    path: ["waypoints"],
    message: "Give either waypoints or route",
  });

/** The way that a journey would take. */
export const preview = z.object({
  status: z.enum(["found", "no-route", "partial"]),
  points: z.array(aheadPoint).describe("From where the entity stands, as far as a way is known."),
  length: z.number(),
  etaMs: z.number().nullable(),
});

/** How, where and when a journey ended. */
export const journeyEnd = z.object({
  number: z.int().describe("1 for the account's first, and one more for each after it."),
  entity: z.int(),
  reason: z.string(),
  map: z.string(),
  at: point,
  endedAtMs: z.number().describe("Milliseconds since 1970."),
  name: z.string().optional(),
  route: z.string().optional(),
});

/** A road edge that the account believes blocked. */
export const blockage = z.object({
  map: z.string(),
  instance: z.string().optional(),
  edge: z.string().describe("The id of one of the map's road edges."),
  learnedBy: z.enum(["sight", "failure"]),
});

/** A map's named places. */
export const places = z.object({ places: z.array(place) });
/** A map's bounds, places and roads. */
export const chart = places.extend({
  bounds: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }),
  roads: z.array(z.object({ id: z.string(), kind: z.string(), points: z.array(point).describe("Ends included.") })),
});

/** Who a token stands for. */
export const account = z.object({
  account: z.string(),
  title: z.string().describe("The game's."),
  maps: z.array(z.string()).describe("Those open to all. An account also sees any map where it has an entity."),
  stationaryKinds: z.array(z.string()).describe("The kinds that have no speed, and so cannot be sent on a journey."),
});

/** One value in a collection, with its key and revision. */
export const entry = z.object({
  key: z.string(),
  value: z.unknown(),
  revision: count.describe("The number of the write that last changed it."),
});
/** One page of a collection. */
export const entryPage = z.object({
  revision: count.describe("The number of the collection's last write."),
  entries: z.array(entry),
  cursor,
});
/** One write to a notebook. */
export const change = z.object({
  collection: z.string(),
  key: z.string(),
  revision: count,
  value: z.unknown().optional().describe("Absent when the entry was deleted."),
});
/** The answer to a write. */
export const receipt = change.extend({
  changed: z.boolean().describe("False when it was so already, as after a repeat. No number was taken then."),
});
/** The revision of each collection. */
export const revisions = z.object({ collections: z.array(z.object({ name: z.string(), revision: count })) });

/** A code with which another device can sign in. */
export const pairing = z.object({
  code: z.string(),
  expiresInMs: z.number(),
  origin: z.string().optional().describe("Where other devices reach a server that was asked on loopback."),
});
/** An account, and a token for it. */
export const grant = z.object({ account: z.string(), token: z.string() });

/** RFC 9457. */
export const problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  code: z.string().describe("Stable across releases."),
  errors: z.array(z.object({ field: z.string(), detail: z.string() })).optional(),
  limit: z.object({ name: z.string(), value: z.number() }).optional(),
  revision: count.optional().describe("In a conflict: the entry's, or 0 if there is none."),
});
