import { distance, type Point } from "../../base/point.ts";
import { requireFunction, requireObject } from "../../base/validation.ts";
import { type Behaviour, condition, leaf, selector, sequence, signatureOf, wait } from "../../sim/ai/tree.ts";
import type { JourneyOptions } from "../../sim/journeys/journey-record.ts";
import type { FleeOptions } from "../../sim/orders/flee.ts";
import type { FollowOptions } from "../../sim/orders/follow.ts";
import type { OrderOptions } from "../../sim/orders/order.ts";
import type { PatrolOptions } from "../../sim/orders/patrol.ts";
import type { WanderOptions } from "../../sim/orders/wander.ts";
import type { Entity } from "./entity.ts";

/** A behaviour tree for a kind's `mind`, built with `behaviour`. */
export type Mind = Behaviour<Entity>;

/** A value, or a function that picks one when the leaf starts. Picking nothing fails the leaf. */
type Picked<Value> = Value | ((entity: Entity) => Value | undefined);
type PickEntity = (entity: Entity) => Entity | undefined;

/** Runs while its order does, and succeeds if that ends as "arrived" or "nearest". */
function orderLeaf<Value>(order: unknown[], picked: Picked<Value>, give: (entity: Entity, value: Value) => void): Mind {
  return leaf(signatureOf(...order, picked), (thought, node) => {
    const start = (): void => {
      const value =
        typeof picked === "function" ? (picked as (entity: Entity) => Value | undefined)(thought.actor) : picked;
      if (value !== undefined) give(thought.actor, value);
    };
    return thought.lease(node, start, false);
  });
}

/** Picks again at every thought, and gives a new order when the choice changes. */
function targetLeaf(order: unknown[], pick: PickEntity, give: (entity: Entity, target: Entity) => void): Mind {
  requireFunction("pick", pick);
  return leaf(signatureOf(...order), (thought, node) => {
    const target = pick(thought.actor);
    if (!target || target.removed) return "failure";
    thought.keep(node, target.id);
    return thought.lease(node, () => give(thought.actor, target), thought.recall(node) !== target.id);
  });
}

function chase(entity: Entity, target: Entity, options: FollowOptions & OrderOptions): void {
  const { within, to, leash = Infinity, leashFrom = entity.home } = requireObject("options", options);
  // How far a footprint reaches is for the order to say.
  const isBeyond = leash > 0 && distance(target, leashFrom) > leash + within;
  if (!isBeyond || (to === "edge" && distance(entity, leashFrom) < leash / 2))
    entity.follow(target, { ...options, leashFrom });
}

/** The parts of behaviour trees, for a kind's `mind`. An order leaf drops its order when the tree moves on. */
export const behaviour = Object.freeze({
  /** Runs its children in turn until one fails. Conditions among them are asked again while a later child runs. */
  sequence: (...children: Mind[]): Mind => sequence(children),
  /** Runs the first child that does not fail, trying them all afresh at every thought. */
  selector: (...children: Mind[]): Mind => selector(children),
  /** Succeeds if `holds` gives a true value. */
  condition: (holds: (entity: Entity) => unknown): Mind => condition(holds),
  /** Runs for that many milliseconds, and then succeeds. */
  wait: (ms: number): Mind => wait(ms),
  /** Runs the game's own code. It succeeds unless that returns false. */
  act: (action: (entity: Entity) => unknown): Mind => {
    requireFunction("action", action);
    return leaf("act", ({ actor }) => (action(actor) === false ? "failure" : "success"));
  },
  /** A journey. `to` may be a function of the entity, which is asked when the leaf starts. */
  travel: (to: Picked<Point | readonly Point[]>, options?: JourneyOptions): Mind =>
    orderLeaf(["travel", options], to, (entity, waypoints) => entity.travelTo(waypoints, options)),
  /** Round the creature's home, unless a centre is given. */
  wander: (options: WanderOptions & OrderOptions): Mind =>
    orderLeaf(["wander"], options, (entity) => entity.wander({ centre: entity.home, ...options })),
  /** A patrol. `points` may be a function of the entity, which is asked when the leaf starts. */
  patrol: (points: Picked<readonly Point[]>, options?: PatrolOptions & OrderOptions): Mind =>
    orderLeaf(["patrol", options], points, (entity, route) => entity.patrol(route, options)),
  /**
   * Follows whom `pick` gives. It is asked at every thought, and the leaf fails if it gives nobody.
   * A `leash` is measured from the creature's home, and it starts no chase that would have to end beyond it.
   */
  follow: (pick: PickEntity, options: FollowOptions & OrderOptions): Mind =>
    targetLeaf(["follow", options], pick, (entity, target) => chase(entity, target, options)),
  /** Runs from whom `pick` gives, and fails if it gives nobody. */
  flee: (pick: PickEntity, options: FleeOptions & OrderOptions): Mind =>
    targetLeaf(["flee", options], pick, (entity, threat) => entity.flee(threat, options)),
  /** Keeps facing whom `pick` gives, and fails if it gives nobody. */
  face: (pick: PickEntity): Mind => targetLeaf(["face"], pick, (entity, target) => entity.face(target)),
});
