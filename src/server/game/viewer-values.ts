// What a game can show in the built-in viewer. The viewer's add-on carries it there.
import type { ValueOf } from "../../protocol/values/value-type.ts";

export const SPOT = { record: { x: "number", y: "number" } } as const;

export const GUIDE_STEP = {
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

export const JOURNAL_LINE = {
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
  /** A letter that presses the button. W, A, S, D, F, G, I and M are taken. */
  key?: string;
  /** While this is above 0, the button counts down and does nothing. */
  waitMs?: number;
  /** Runs within the tick when the button is pressed. */
  run(): unknown;
}

/** One player's built-in viewer. */
export interface PlayerViewer {
  /** Shows a line of text for a few seconds. */
  notify(text: string): void;
  /** Shows a card of advice until the next call. Repeating a step costs nothing. */
  guide(step: GuideStep | undefined): void;
}
