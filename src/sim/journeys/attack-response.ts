import { fleeOrder } from "../orders/flee.ts";
import { type FollowRecord, followOrder } from "../orders/follow.ts";
import type { OrderContext } from "../orders/order-context.ts";
import { asJourney } from "./journey-record.ts";
import type { TravelRules } from "./travel-options.ts";

/** Has a traveller answer an attack as its order or kind says. Its journey waits, and then goes on. */
export function answerAttack(
  { population, orders, clock }: OrderContext,
  rules: TravelRules,
  slot: number,
  attacker: number,
): void {
  const journey = asJourney(orders.recordOf(slot));
  if (!journey) return;
  const kind = population.kindOf(slot);
  const response = journey.whenAttacked ?? kind.whenAttacked;
  const fightsUntil = clock.after(rules.calmAfterMs);
  if (response === "flee" && journey.interlude?.target !== attacker) {
    orders.setInterlude(slot, fleeOrder(attacker, { distance: rules.skirmishRange }));
  } else if (response === "fight" && journey.interlude?.type === "follow") {
    // It keeps to its first opponent.
    (journey.interlude as FollowRecord).fightsUntil = fightsUntil;
  } else if (response === "fight") {
    const chase = followOrder(
      attacker,
      { within: kind.reach, leash: rules.skirmishRange },
      population.positionOf(slot),
    );
    const fight: FollowRecord = { ...chase, fightsUntil };
    orders.setInterlude(slot, fight);
  }
}
