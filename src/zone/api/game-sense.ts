import type { Box, Point } from "../../base/point.ts";
import { requireArray, requireFunction, requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import { chunkOf } from "../../sim/entities/population.ts";
import type { Sense } from "../../sim/entities/vicinity.ts";
import { CHUNK_SIZE } from "../../terrain/chunk.ts";
import type { Simulation } from "../simulation.ts";
import type { Entity } from "./entity.ts";

/** For `zone.addSense`. */
export interface SenseOptions<Body = Entity> {
  /** Metres, rounded up to whole 32 m chunks on each side of the entity's own. At most 512. */
  radius: number;
  /** The kinds that have the sense. Default: all. */
  kinds?: readonly string[];
  /** Told of the chunks that came into an entity's cover, as it appears or crosses a chunk's border. */
  onNear?(entity: Body, chunks: Box[]): void;
}

/** What `zone.addSense` gives. */
export interface GameSense<Body = Entity> {
  /** Exactly the entities whose cover holds the point: those to tell of a change there. */
  covering(point: Point): Body[];
  /** Ends the sense. */
  remove(): void;
}

export function addGameSense(zone: Simulation, options: SenseOptions): GameSense {
  const { population, vicinity, bodies, callbacks } = zone;
  const { radius, kinds, onNear } = requireObject("options", options);
  const kindIndexes = kinds && new Set(requireArray("kinds", kinds).map((name) => bodies.kindNamed(name).index));
  if (onNear) requireFunction("onNear", onNear);
  const sense: Sense = {
    reach: Math.ceil(requireNumber("radius", radius, { min: 0, max: 512 }) / CHUNK_SIZE),
    concerns: (slot) => kindIndexes?.has(population.table.kind[slot]) ?? true,
    onNear: (slot, chunks) => {
      const entity = bodies.handleOf(slot);
      const boxes = chunks.map(({ x, y }) => ({
        x: x * CHUNK_SIZE,
        y: y * CHUNK_SIZE,
        width: CHUNK_SIZE,
        height: CHUNK_SIZE,
      }));
      callbacks.defer(() => entity.removed || onNear?.(entity, boxes));
    },
  };
  return {
    covering: (point) => {
      const { x, y } = requirePoint("point", point);
      return vicinity.covering(sense, { x: chunkOf(x), y: chunkOf(y) }).map((slot) => bodies.handleOf(slot));
    },
    remove: onNear ? vicinity.add(sense) : () => {},
  };
}
