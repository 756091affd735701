// The overlays that can be switched on, what each asks of the server, and their colours.
import type { Box, Overlay, Point } from "wayfare";
import type { InspectionRequest } from "wayfare/server";

/** Metres a side of what is asked for: of the ground round the camera, and of the plan. */
const GROUND_SPAN = 96;
export const MINIMAP_SPAN = 1536;
/** Boxes move in steps of so many metres, so that most answers are the same as the last. */
const BOX_STEP = 8;

type Request = InspectionRequest["overlays"][number];
export type LayerName = Request["show"];
export type Shown = Partial<Record<LayerName, Overlay>>;

interface Layer {
  title: string;
  /** By the label of a patch, line or dot: its colour, and its name in the legend. */
  key: Record<string, [colour: string, meaning: string]>;
  needsCreature?: boolean;
}

export const LAYERS: Record<LayerName, Layer> = {
  walkable: { title: "Walkable", key: { walkable: ["#27e0c8", "open"], dear: ["#ff9d2e", "dear"] } },
  reachable: {
    title: "Reachable",
    key: { reachable: ["#4d9fff", "in reach"], "cut-off": ["#ff4d5e", "cut off"] },
    needsCreature: true,
  },
  roads: { title: "Roads", key: { open: ["#f6f1e4", "open"], blocked: ["#ff4d5e", "blocked"] } },
  believed: {
    title: "As believed",
    key: { open: ["#2f7dff", "open"], blocked: ["#ffe14d", "blocked"] },
    needsCreature: true,
  },
  held: { title: "Held chunks", key: { held: ["#7be08a", "held"] } },
  sleepers: { title: "Sleepers", key: { asleep: ["#c49bff", "asleep"] } },
};
export const LAYER_NAMES = Object.keys(LAYERS) as LayerName[];
export const LEG_COLOUR = "#ff4fd8";
export const COURSE_COLOUR = "#ffb3ee";

export function colourOf(layer: LayerName, label: string): string {
  return LAYERS[layer].key[label][0];
}

export function boxRound({ x, y }: Point, span: number): Box {
  const corner = (middle: number): number => Math.round(middle / BOX_STEP) * BOX_STEP - span / 2;
  return { x: corner(x), y: corner(y), width: span, height: span };
}

/** Undefined while what it needs is not known. */
export function requestFor(
  show: LayerName,
  focus: Point,
  kind: string | undefined,
  creature: Point | undefined,
): Request | undefined {
  if (show !== "walkable" && show !== "reachable") return { show, box: boxRound(focus, MINIMAP_SPAN) };
  if (kind === undefined) return undefined;
  if (show === "walkable") return { show, kind, box: boxRound(focus, GROUND_SPAN) };
  return creature && { show, kind, box: boxRound(creature, GROUND_SPAN), from: creature };
}
