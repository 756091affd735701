// Whoever has a foe within reach strikes at it. A shield takes blows first, and wounds heal after a while.
import { distance } from "../geometry.ts";
import type { Body, Part, Wilds } from "../part.ts";

const DAMAGE = { wayfarer: 10, stag: 3, hound: 5, champion: 6, wolf: 2, wight: 2, king: 5 };
type Fighter = keyof typeof DAMAGE;
/** Metres. */
const REACH = 3;
/** The share of beats at which a blow lands. */
const AIM = 0.3;
const HEALS_AFTER_MS = 5000;
const SHIELD = { points: 40, lastsMs: 10_000, cooldownMs: 20_000 };

function strike(attacker: Body, victim: Body): void {
  const damage = DAMAGE[attacker.kind as Fighter];
  const absorbed = Math.min(damage, victim.get("shield"));
  victim.set("shield", victim.get("shield") - absorbed);
  victim.set("health", Math.max(0, victim.get("health") - damage + absorbed));
  victim.setTimer("hurt", HEALS_AFTER_MS);
  if (victim.get("health") === 0) victim.kill();
  else victim.attackedBy(attacker);
}

function beat(zone: Wilds, fighter: Body): void {
  if (fighter.dead || fighter.asleep) return;
  const foe = zone.entity(fighter.get("rival")) ?? (fighter.enemy as Body | undefined);
  if (foe && distance(fighter, foe) <= REACH && zone.random() < AIM) strike(fighter, foe);
  const hurt = fighter.get("health") < fighter.get("maxHealth");
  if (hurt && fighter.timerLeftMs("hurt") === 0) fighter.set("health", fighter.get("health") + 1);
}

export const combat: Part = {
  start({ zone }) {
    zone.every(250, () => {
      for (const fighter of zone.entities(...(Object.keys(DAMAGE) as Fighter[]))) beat(zone, fighter);
    });
    zone.on("timer", ({ name, entity }) => name === "shield" && entity?.set("shield", 0));
  },
  actions: ({ character }) => [
    {
      label: "Shield",
      key: "Q",
      hint: `Takes the next ${SHIELD.points} points of damage`,
      waitMs: character.timerLeftMs("shield-cooldown"),
      run() {
        character.set("shield", SHIELD.points);
        character.setTimer("shield", SHIELD.lastsMs);
        character.setTimer("shield-cooldown", SHIELD.cooldownMs);
      },
    },
  ],
};
