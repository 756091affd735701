import type { Box, Point } from "../../base/point.ts";
import { requireArray, requireFunction, requireNumber, requireObject, requirePoint } from "../../base/validation.ts";
import { chunkOf } from "../../sim/entities/population.ts";
import type { Sense, Vicinity } from "../../sim/entities/vicinity.ts";
import { CHUNK_SIZE } from "../../terrain/chunk.ts";
import type { Handles, ZoneContext } from "../core/context.ts";
import type { EventsOf } from "../core/events.ts";
import type { Entity } from "./entity.ts";

/** What a zone tells its game, by the name of the event. */
export type ZoneEvents<Body = Entity> = EventsOf<Body>;

/** A named part of the map, as `zone.addArea` gives it. */
export interface Area<Body = Entity> {
  /** What its events carry as `area`. */
  readonly name: string;
  /** Those inside, as of the last tick. */
  entities(): Body[];
  /** Nobody is told that they have left. */
  remove(): void;
}

/** Two entities came within the distance, or are a tenth further apart again. */
export interface NearEvent<Body = Entity> {
  /** The one of `kinds`. */
  entity: Body;
  /** The one of `of`. */
  other: Body;
  /** False when they part again, or one leaves the zone. */
  near: boolean;
}

interface SenseParts extends ZoneContext {
  readonly handles: Handles<Entity>;
  readonly vicinity: Vicinity;
}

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

export function addGameSense(zone: SenseParts, options: SenseOptions): GameSense {
  const { population, vicinity, handles, callbacks } = zone;
  const { radius, kinds, onNear } = requireObject("options", options);
  const kindIndexes = kinds && new Set(requireArray("kinds", kinds).map((name) => population.kindNamed(name).index));
  if (onNear) requireFunction("onNear", onNear);
  const sense: Sense = {
    reach: Math.ceil(requireNumber("radius", radius, { min: 0, max: 512 }) / CHUNK_SIZE),
    concerns: (slot) => kindIndexes?.has(population.table.kind[slot]) ?? true,
    onNear: (slot, chunks) => {
      const entity = handles.of(slot);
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
      return vicinity.covering(sense, { x: chunkOf(x), y: chunkOf(y) }).map((slot) => handles.of(slot));
    },
    remove: onNear ? vicinity.add(sense) : () => {},
  };
}
