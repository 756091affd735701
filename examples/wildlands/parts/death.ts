// The fallen get up again: players and pets in the capital, wolves at their den. The barrow's dead stay dead.
import { type Part, tellOwner } from "../part.ts";

const OWNED_RISE_MS = 4000;
const WOLVES_RISE_MS = 60_000;

export const death: Part = {
  start(stage) {
    stage.zone.on("died", ({ entity }) => {
      if (entity.kind === "wolf") entity.setTimer("rise", WOLVES_RISE_MS);
      if (entity.owner === undefined) return;
      entity.setTimer("rise", OWNED_RISE_MS);
      tellOwner(stage, entity, `Your ${entity.kind} has fallen, and will wake in town`);
    });
    stage.zone.on("timer", ({ name, entity }) => {
      if (name !== "rise" || !entity) return;
      if (entity.owner === undefined) entity.teleport(entity.home);
      entity.set("health", entity.get("maxHealth"));
      entity.revive();
      if (entity.owner !== undefined) void entity.transfer({ map: "wildlands" }, { followers: true });
    });
  },
};
