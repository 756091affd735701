// What a zone knows, as plain geometry that any renderer can draw.

import { type Box, contains, type Point, type Position, scaleBox } from "../../base/point.ts";
import { boxesOverlap } from "../../base/shapes.ts";
import { requireChoice, requireNumber, requireObject, requirePoint, requireText } from "../../base/validation.ts";
import { ASLEEP } from "../../sim/entities/entity-table.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import { chunkOf } from "../../sim/entities/population.ts";
import { knowerOf } from "../../sim/journeys/beliefs.ts";
import { CHUNK_SIZE, chunkXOf, chunkYOf } from "../../terrain/chunk.ts";
import type { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { DIRECTION_X, DIRECTION_Y } from "../../terrain/walk/walk-chunk.ts";
import { NO_LAYER } from "../../terrain/walk/walk-graph.ts";
import type { AnyEntity } from "../core/outside.ts";
import type { EntityParts } from "./entity.ts";
import { Entity } from "./entity.ts";

/** Cells a side. Overlays of the ground look at every cell. */
const MAX_BOX_SIZE = 512;
/** Metres that a box may have however fine the cells are. */
const MAX_FINE_BOX_SIZE = 128;

/**
 * What `overlayOf` should show, and within which box of metres.
 *
 * | `show` | Also takes | Gives | Largest `box` |
 * |---|---|---|---|
 * | `walkable` | `kind` | Patches: `walkable`, or `dear` where the cost is above 1 | 512 m |
 * | `reachable` | `kind`, `from` | Patches: `reachable` without leaving the box, or `cut-off` | 512 m |
 * | `roads` | `believedBy?`: an owner or a creature | Lines with their `edge`: `open` or `blocked` | 8,192 m |
 * | `held` | | Patches: chunks `held` by views and anchors | 8,192 m |
 * | `sleepers` | | Dots with their `id`: `asleep` | 8,192 m |
 */
export type OverlayRequest = {
  /** The ground to cover, in metres. */
  box: Box;
} & (
  | { show: "walkable"; kind: string }
  /** What can be walked to from a point without leaving the box. */
  | { show: "reachable"; kind: string; from: Point }
  /** As they are, or as an owner or creature believes them to be. */
  | { show: "roads"; believedBy?: string | AnyEntity }
  | { show: "held" }
  | { show: "sleepers" }
);

/** In metres. Each `label` names what to colour it by. A patch without `z` follows the ground. */
export interface Overlay {
  /** Rectangles of ground. "dear" ones cost more than ordinary ground, and "held" ones are kept in memory. */
  patches: (Box & { z?: number; label: "walkable" | "dear" | "reachable" | "cut-off" | "held" })[];
  /** Road edges. */
  lines: { points: Point[]; label: "open" | "blocked"; edge: string }[];
  /** Sleeping entities. */
  dots: (Position & { label: "asleep"; id: number })[];
}

type Patch = Overlay["patches"][number];

/** A patch for each run of open nodes in a row that share a label and a level. `box` is in cells. */
function patchesOf(
  agent: NavAgent,
  box: Box,
  labelOf: (x: number, y: number, layer: number) => Patch["label"],
): Patch[] {
  const { walk, cellSize } = agent;
  const patches: Patch[] = [];
  for (let y = box.y; y < box.y + box.height; y++) {
    const runs: Patch[] = [];
    for (let x = box.x; x < box.x + box.width; x++) {
      for (let layer = 0; layer < walk.layersAt(x, y); layer++) {
        if (!walk.isOpen(x, y, layer)) continue;
        const patch = {
          x: (x + walk.offset) * cellSize,
          y: (y + walk.offset) * cellSize,
          width: cellSize,
          height: cellSize,
          z: walk.levelAt(x, y, layer),
          label: labelOf(x, y, layer),
        };
        const run = runs[layer];
        if (run && run.x + run.width === patch.x && run.z === patch.z && run.label === patch.label)
          run.width += cellSize;
        else runs[layer] = patches[patches.push(patch) - 1];
      }
    }
  }
  return patches;
}

function reachablePatches(agent: NavAgent, box: Box, from: Point): Patch[] {
  const { walk } = agent;
  const keyOf = (x: number, y: number, layer: number): number =>
    (layer * box.height + y - box.y) * box.width + x - box.x;
  const reached = new Map<number, [x: number, y: number, layer: number]>();
  const reach = (x: number, y: number, layer: number): void => {
    if (layer !== NO_LAYER && contains(box, x, y) && !reached.has(keyOf(x, y, layer)))
      reached.set(keyOf(x, y, layer), [x, y, layer]);
  };
  reach(agent.nodeOf(from.x), agent.nodeOf(from.y), agent.layerOf(from));
  for (const [x, y, layer] of reached.values()) {
    for (let way = 0; way < 4; way++)
      reach(x + DIRECTION_X[way], y + DIRECTION_Y[way], walk.stepLayer(x, y, layer, way));
    for (const leap of walk.leapsAt(x, y, layer)) reach(leap.x, leap.y, leap.layer);
  }
  return patchesOf(agent, box, (x, y, layer) => (reached.has(keyOf(x, y, layer)) ? "reachable" : "cut-off"));
}

function roadLines(zone: EntityParts, box: Box, believedBy: string | AnyEntity | undefined): Overlay["lines"] {
  const { roadTravel, population } = zone;
  if (!roadTravel) return [];
  const knower =
    typeof believedBy === "object"
      ? knowerOf(population.table, Entity.slotIn(zone, "believedBy", believedBy))
      : believedBy === undefined
        ? undefined
        : requireText("believedBy", believedBy, MAX_NAME_LENGTH);
  const blocked = knower === undefined ? new Set(roadTravel.truth.blocked()) : roadTravel.beliefs.blockedFor(knower);
  const edges = new Set<number>();
  for (let y = chunkOf(box.y); y <= chunkOf(box.y + box.height - 1); y++) {
    for (let x = chunkOf(box.x); x <= chunkOf(box.x + box.width - 1); x++)
      for (const edge of roadTravel.graph.edgesInChunk(x, y)) edges.add(edge);
  }
  return [...edges].map((edge) => {
    const line = roadTravel.graph.polylineOf(edge);
    const points = Array.from({ length: line.length / 2 }, (_, i) => ({ x: line[2 * i], y: line[2 * i + 1] }));
    return { points, label: blocked.has(edge) ? "blocked" : "open", edge: roadTravel.graph.idOf(edge) };
  });
}

function heldPatches({ residency }: EntityParts, box: Box): Patch[] {
  const patchOf = (key: number): Patch => ({
    x: chunkXOf(key) * CHUNK_SIZE,
    y: chunkYOf(key) * CHUNK_SIZE,
    width: CHUNK_SIZE,
    height: CHUNK_SIZE,
    label: "held",
  });
  return Array.from(residency.held.keys(), patchOf).filter((patch) => boxesOverlap(patch, box));
}

function sleeperDots({ population }: EntityParts, box: Box): Overlay["dots"] {
  const { table } = population;
  const around = population.within(box.x + box.width / 2, box.y + box.height / 2, box.width + box.height);
  const sleepers = around.filter((slot) => table.has(slot, ASLEEP) && contains(box, table.x[slot], table.y[slot]));
  return sleepers.map((slot) => ({ ...population.positionOf(slot), label: "asleep", id: table.id[slot] }));
}

export function drawOverlay(zone: EntityParts, request: OverlayRequest): Overlay {
  const show = requireChoice("show", requireObject("request", request).show, [
    "walkable",
    "reachable",
    "roads",
    "held",
    "sleepers",
  ] as const);
  const corner = requirePoint("box", request.box);
  const { cellSize } = zone.terrain;
  const size = {
    min: 1,
    max:
      show === "walkable" || show === "reachable"
        ? Math.max(MAX_FINE_BOX_SIZE, MAX_BOX_SIZE * cellSize)
        : 16 * MAX_BOX_SIZE,
  };
  const [width, height] = (["width", "height"] as const).map((side) =>
    Math.ceil(requireNumber(`box.${side}`, request.box[side], size)),
  );
  const box = { x: Math.floor(corner.x), y: Math.floor(corner.y), width, height };
  const overlay: Overlay = { patches: [], lines: [], dots: [] };
  if (!boxesOverlap(box, zone.terrain.bounds)) return overlay;
  if (request.show === "roads") return { ...overlay, lines: roadLines(zone, box, request.believedBy) };
  if (request.show === "held") return { ...overlay, patches: heldPatches(zone, box) };
  if (request.show === "sleepers") return { ...overlay, dots: sleeperDots(zone, box) };
  const { agent } = zone.population.kindNamed(request.kind);
  const cells = scaleBox(box, 1 / cellSize);
  if (request.show === "reachable")
    return { ...overlay, patches: reachablePatches(agent, cells, requirePoint("from", request.from)) };
  return {
    ...overlay,
    patches: patchesOf(agent, cells, (x, y, layer) => (agent.walk.costAt(x, y, layer) > 1 ? "dear" : "walkable")),
  };
}
