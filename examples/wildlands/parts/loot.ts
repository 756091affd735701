// Monsters drop a chest. Its timer is stored with it, so it is cleared away even across a restart.
import { isOneOf, MONSTERS } from "../kinds.ts";
import { type Part, tellOwner } from "../part.ts";

const LASTS_MS = 45_000;

export const loot: Part = {
  start(stage) {
    const { zone } = stage;
    zone.on("died", ({ entity }) => {
      if (!isOneOf(MONSTERS, entity)) return;
      const gold = Math.ceil((0.2 + 0.3 * zone.random()) * entity.get("maxHealth"));
      zone.spawn("loot", { at: entity, data: { gold } }).setTimer("decay", LASTS_MS);
    });
    zone.on("timer", ({ name, entity }) => name === "decay" && entity?.remove());
    zone.onNear({ kinds: ["wayfarer"], of: ["loot"], within: 1.2 }, ({ entity, other: chest, near }) => {
      // Two players may reach it in one tick.
      if (!near || chest.removed || entity.dead) return;
      entity.set("gold", entity.get("gold") + Number(chest.data.gold));
      tellOwner(stage, entity, `You find ${chest.data.gold} gold`);
      chest.remove();
    });
  },
  journal: ({ character }) => [{ text: `${character.get("gold")} gold` }],
};
