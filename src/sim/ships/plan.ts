// A ship's plan: the floors that it carries, and the body that they give it.
import { type Box, type Point, scaleBox } from "../../base/point.ts";
import { requireNumber } from "../../base/validation.ts";
import { type Hull, MAX_CARRIER_SIZE, moverOf } from "../../protocol/decks.ts";
import type { ColumnEdit } from "../../terrain/chunk-store.ts";
import { loadEdits, type SavedEdits, saveEdits } from "../../terrain/saved-edits.ts";
import { requireTerrain, Terrain } from "../../terrain/terrain.ts";
import { MAX_RADIUS } from "../../terrain/walk/mover.ts";
import { NavAgent } from "../../terrain/walk/nav-agent.ts";
import { Sweep } from "../../terrain/walk/sweep.ts";
import type { KindRules } from "../entities/kind.ts";

/** Metres over its highest floor that a ship needs under a bridge, for those who stand there. */
const HEADROOM = 1.8;
/** Radians a second. */
const SLOWEST_TURN = 0.2;
/** Further north than any terrain reaches. */
const ROLL_Y = -(2 ** 32);

/** A ship's floors as plain data. They count from its corner, with the bow towards +x. */
export interface Plan {
  length: number;
  beam: number;
  floors: SavedEdits;
}

export function planOf(terrain: Terrain): Plan {
  const { bounds, store, cellSize } = requireTerrain(terrain);
  requireNumber("A carrier's size in metres", Math.max(bounds.width, bounds.height), { max: MAX_CARRIER_SIZE });
  const { x: left, y: top, width, height } = scaleBox(bounds, 1 / cellSize);
  const columns = Array.from({ length: width * height }, (_, i): ColumnEdit => {
    const [x, y] = [i % width, Math.floor(i / width)];
    return { x, y, floors: store.floorsAt(left + x, top + y) };
  });
  return { length: bounds.width, beam: bounds.height, floors: saveEdits(columns, cellSize) };
}

export function terrainOf({ length, beam, floors }: Plan): Terrain {
  const { cellSize = 1 } = floors;
  const terrain = Terrain.fromFunction({ x: 0, y: 0, width: length, height: beam }, () => ({}), { cellSize });
  terrain.store.setColumns(loadEdits(floors, cellSize));
  return terrain;
}

/**
 * It finds its way as a body that reaches to its further side, and its helm sees to its length. By default it turns so
 * that its bow swings at its own speed.
 */
function hullOf({ mover, speed, turnRate, draught }: KindRules, { length, beam, floors }: Plan): Hull {
  const top = floors.columns.flat().reduce((most, { height, blocked }) => Math.max(most, blocked ? 0 : height), 0);
  return {
    length,
    beam,
    turnRate: turnRate ?? Math.max(SLOWEST_TURN, (2 * speed) / length),
    radius: Math.max(mover.radius, Math.min(MAX_RADIUS, (beam >> 1) + 0.5)),
    height: Math.max(mover.height, top + HEADROOM),
    draught: mover.swims && !mover.flies ? draught : undefined,
  };
}

/** The rules of one ship, which differ from its kind's by its size. */
export function shipRules(kind: KindRules, plan: Plan, terrain: Terrain): KindRules {
  const hull = hullOf(kind, plan);
  return { ...boundTo(terrain, { ...kind, mover: moverOf(kind.mover, hull) }), hull, wakes: "always" };
}

/** The same kind on another terrain. */
export function boundTo(terrain: Terrain, kind: KindRules): KindRules {
  const mover = terrain.cellSize === 1 ? kind.mover : { ...kind.mover, movement: "free" as const };
  const agent = new NavAgent(terrain, mover);
  return { ...kind, mover, agent, sweep: new Sweep(agent) };
}

/**
 * Where a store files those who logged out aboard a ship: a square of its own outside every terrain. They then change
 * maps with it as those inside a castle do, and its sailing costs no writes.
 */
export function rollOf(ship: number): Box {
  return { x: ship, y: ROLL_Y, width: 1, height: 1 };
}

export function isOnRoll({ y }: Point): boolean {
  return y === ROLL_Y;
}
