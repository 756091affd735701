import { kinds } from "../kinds.ts";
import type { Body } from "../part.ts";

/** Speed is worked out afresh from all that bears on it, so that effects can end in any order. */
export function setPace(entity: Body): void {
  const mounted = entity.kind === "wayfarer" && entity.get("riding") !== "";
  const chilled = entity.timerLeftMs("chill") > 0;
  entity.setSpeed(kinds[entity.kind as keyof typeof kinds].speed * (mounted ? 2 : 1) * (chilled ? 0.3 : 1));
}
