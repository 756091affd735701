import type { MessageTypes } from "../../../protocol/values/game-types.ts";
import type { ValueOf } from "../../../protocol/values/value-type.ts";
import type { Kinds } from "../../../zone/options.ts";
import type { Player } from "../../game/player.ts";

declare module "../../game/player.ts" {
  interface Player<GameKinds, Messages> {
    /** Talks to the built-in viewer. A player with another client is sent nothing. */
    readonly viewer: {
      notify(text: string): void;
      /** Shows a card of advice until the next call. Repeating a step costs nothing. */
      guide(step: GuideStep | undefined): void;
    };
  }
}

declare module "../../game/world.ts" {
  interface WorldDefinition<GameKinds, Messages, Grounds> {
    /** Actions, a journal and chat in the built-in viewer. Default: none. */
    viewer?: NoInfer<ViewerHooks<GameKinds, Messages>>;
  }
}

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

const JOURNAL_LINE = {
  record: {
    text: "text",
    /** Makes it a task, which is ticked once this is true. */
    done: { optional: "boolean" },
    /** A click on the line travels there. */
    at: { optional: SPOT },
  },
} as const;

/** A line of the journal in the built-in viewer. */
export type JournalLine = ValueOf<typeof JOURNAL_LINE>;

/** Something that a player can do just now, which the viewer shows as a button. */
export interface ViewerAction {
  /** It also tells the action from the others on offer. */
  label: string;
  /** More words about what it does. */
  hint?: string;
  /** A letter that presses the button. W, A, S, D, F, I and M are taken. */
  key?: string;
  /** While this is above 0, the button counts down and does nothing. */
  waitMs?: number;
  /** Runs within the tick when the button is pressed. */
  run(): unknown;
}

const BUTTON = {
  record: { label: "text", hint: { optional: "text" }, key: { optional: "text" }, waitSeconds: "integer" },
} as const;

/** Characters. The rest of a longer line is cut off. */
export const MAX_CHAT_LINE = 240;

/** What the built-in viewer offers of a game. The lists are asked for four times a second, so they must change nothing. */
export interface ViewerHooks<GameKinds extends Kinds = Kinds, Messages = MessageTypes> {
  /** Asked again when one is pressed, so an action runs only while it is on offer. */
  actions?(player: Player<GameKinds, Messages>): readonly ViewerAction[];
  /** The lines of the player's journal. */
  journal?(player: Player<GameKinds, Messages>): readonly JournalLine[];
  /** Gives the viewer a chat box. It shows the "viewer/chat" messages that a service sends. */
  onChat?(player: Player<GameKinds, Messages>, text: string): unknown;
}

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
      record: { title: "text", mayBuild: "boolean", hasBridges: "boolean", hasChat: "boolean", dark: "boolean" },
    },
    "viewer/status": { record: { tickMs: "number" } },
    "viewer/places": { listOf: { record: { name: "text", x: "number", y: "number" } } },
    "viewer/notice": "text",
    "viewer/guide": { optional: GUIDE_STEP },
    "viewer/actions": { listOf: BUTTON },
    "viewer/journal": { listOf: JOURNAL_LINE },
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
