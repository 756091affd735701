import type { ValueOf } from "../protocol/value-type.ts";

const SPOT = { record: { x: "number", y: "number" } } as const;

const GUIDE_STEP = {
  record: {
    title: "text",
    text: "text",
    /** A button that sends the entity `send` to `at`, or without `send` knocks down or mends the bridge there. */
    action: { optional: { record: { label: "text", at: SPOT, send: { optional: "integer" } } } },
    /** Has the camera follow an entity of the player's, `from` so many metres, with `towards` in the picture too. */
    watch: { optional: { record: { entity: "integer", towards: { optional: SPOT }, from: { optional: "number" } } } },
  },
} as const;

/** A piece of advice for a newcomer, which the viewer shows on a card. */
export type GuideStep = ValueOf<typeof GUIDE_STEP>;

export const VIEWER_PREFIX = "viewer/";

/** What the viewer and a served world say to each other. Other clients never ask, and so pay nothing for it. */
export const VIEWER_MESSAGES = {
  toServer: {
    /** Centres the view on a spot, on an entity of the player's, or else on the driven one. The first one subscribes. */
    "viewer/look": { record: { at: { optional: SPOT }, entity: { optional: "integer" } } },
    "viewer/wall": { record: { from: SPOT, to: SPOT, build: "boolean" } },
    "viewer/bridge": SPOT,
  },
  toClient: {
    "viewer/welcome": { record: { title: "text", mayBuild: "boolean", hasBridges: "boolean" } },
    "viewer/status": { record: { tickMs: "number" } },
    "viewer/places": { listOf: { record: { name: "text", x: "number", y: "number" } } },
    "viewer/notice": "text",
    "viewer/guide": { optional: GUIDE_STEP },
  },
} as const;

/** Any served world as the viewer sees it, for `connect<ViewerGame>`. */
export interface ViewerGame {
  kinds: Record<string, object>;
  replication: { messages: typeof VIEWER_MESSAGES };
}
