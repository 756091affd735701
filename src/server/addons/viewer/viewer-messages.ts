import { GUIDE_STEP, JOURNAL_LINE, SPOT } from "../../game/viewer-values.ts";

const BUTTON = {
  record: { label: "text", hint: { optional: "text" }, key: { optional: "text" }, waitSeconds: "integer" },
} as const;

const DECK_BLOCK = {
  record: {
    x: "number",
    y: "number",
    length: "number",
    width: "number",
    bottom: "number",
    top: "number",
    look: "text",
  },
} as const;

/** Characters. The rest of a longer line is cut off. */
export const MAX_CHAT_LINE = 240;

/** What the viewer and a served world say to each other. Other clients never ask, and so pay nothing for it. */
export const VIEWER_MESSAGES = {
  toServer: {
    /** Centres the view on a spot, on an entity of the player's, or else on the driven one. The first one subscribes. */
    "viewer/look": { record: { at: { optional: SPOT }, entity: { optional: "integer" } } },
    "viewer/wall": { record: { from: SPOT, to: SPOT, build: "boolean" } },
    "viewer/bridge": SPOT,
    /** The label of an action. */
    "viewer/act": "text",
    "viewer/say": "text",
  },
  toClient: {
    "viewer/welcome": {
      record: {
        title: "text",
        map: "text",
        hasArt: "boolean",
        mayBuild: "boolean",
        hasBridges: "boolean",
        hasChat: "boolean",
        dark: "boolean",
      },
    },
    "viewer/status": { record: { tickMs: "number" } },
    "viewer/places": {
      listOf: { record: { name: "text", x: "number", y: "number", z: { optional: "number" }, isDoor: "boolean" } },
    },
    /** See built.ts. */
    "viewer/built": { listOf: "number" },
    /** How a ship in view looks, in metres from the corner of its plan. With no blocks, it is forgotten. */
    "viewer/deck": { record: { ship: "integer", blocks: { listOf: DECK_BLOCK } } },
    "viewer/notice": "text",
    "viewer/guide": { optional: GUIDE_STEP },
    "viewer/actions": { listOf: BUTTON },
    "viewer/journal": { listOf: JOURNAL_LINE },
    /** The receipt for a "viewer/say". */
    "viewer/heard": "text",
    "viewer/chat": { record: { from: "text", text: "text", channel: { optional: "text" } } },
  },
} as const;

/** Any served world as the viewer sees it, for `connect<ViewerGame>`. */
export interface ViewerGame {
  /** Any kinds at all. */
  kinds: Record<string, object>;
  /** The viewer's own messages. */
  replication: { messages: typeof VIEWER_MESSAGES };
}
