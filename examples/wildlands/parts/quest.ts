// A quest to visit a place is an area and a listener.
import { landOf } from "../maps/land.ts";
import { type Part, tellOwner } from "../part.ts";

const REWARD = 50;

export const quest: Part = {
  start(stage) {
    const hollow = landOf(stage)?.hollow;
    if (!hollow) return;
    stage.zone.addArea({ ...hollow, kinds: ["wayfarer"] });
    stage.zone.on("area-enter", ({ entity, area }) => {
      if (area !== hollow.name || entity.data.scouted) return;
      entity.data.scouted = true;
      entity.set("gold", entity.get("gold") + REWARD);
      tellOwner(stage, entity, `You have scouted ${hollow.name}, and earn ${REWARD} gold`);
    });
  },
  journal(player) {
    const hollow = landOf(player)?.hollow;
    return hollow ? [{ text: `Scout ${hollow.name}`, done: player.character.data.scouted === true, at: hollow }] : [];
  },
};
