// A spell that takes a player back to the capital from any map, unless they move while casting it.
import { type Part, tellOwner } from "../part.ts";
import { petsOf } from "./pets.ts";

const CAST_MS = 3000;

export const recall: Part = {
  start(stage) {
    const { zone } = stage;
    zone.on("moved", ({ entity }) => {
      if (!entity.clearTimer("recall")) return;
      entity.set("doing", undefined);
      tellOwner(stage, entity, "You moved, and the spell is broken");
    });
    zone.on("timer", ({ name, entity }) => {
      if (name !== "recall" || !entity) return;
      entity.set("doing", undefined);
      if (entity.dead) return;
      void entity.transfer({ map: "wildlands" }, { followers: true });
      for (const pet of zone.map === "wildlands" ? [] : petsOf(zone, entity))
        if (!pet.data.heels) void pet.transfer({ map: "wildlands" });
    });
  },
  actions: ({ zone, character }) => [
    {
      label: "Recall",
      key: "R",
      hint: "Stand still for three seconds to return to town",
      waitMs: character.timerLeftMs("recall"),
      run() {
        character.stop();
        character.set("doing", { name: "Recalling…", startTick: zone.tick });
        character.setTimer("recall", CAST_MS);
      },
    },
  ],
};
