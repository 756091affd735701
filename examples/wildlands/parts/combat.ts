// Whoever has a foe within reach strikes at it. A shield takes blows first, and wounds heal after a while.
import { distance } from "../geometry.ts";
import { hostile, isOneOf, MONSTERS } from "../kinds.ts";
import type { Body, Part, Wilds } from "../part.ts";

const DAMAGE = { wayfarer: 10, stag: 3, hound: 5, champion: 6, wolf: 2, wight: 2, king: 5 };
type Fighter = keyof typeof DAMAGE;
/** Metres. */
const REACH = 3;
/** The share of beats at which a blow lands. */
const AIM = 0.3;
const HEALS_AFTER_MS = 5000;

function strike(attacker: Body, victim: Body): void {
  const damage = DAMAGE[attacker.kind as Fighter];
  const absorbed = Math.min(damage, victim.get("shield"));
  victim.set("shield", victim.get("shield") - absorbed);
  victim.set("health", Math.max(0, victim.get("health") - damage + absorbed));
  victim.setTimer("hurt", HEALS_AFTER_MS);
  if (victim.get("health") === 0) victim.kill();
  else victim.attackedBy(attacker);
}

/** Only monsters look round, so a crowd of players in a town costs no searching. */
function pairUp(zone: Wilds, fighters: Body[]): Map<Body, Body> {
  const foes = new Map<Body, Body>();
  for (const monster of fighters.filter((fighter) => isOneOf(MONSTERS, fighter))) {
    for (const other of zone.within(monster, REACH).filter((near) => !near.dead && hostile(monster, near))) {
      if (!foes.has(monster)) foes.set(monster, other);
      if (!foes.has(other)) foes.set(other, monster);
    }
  }
  for (const fighter of fighters) {
    const rival = zone.entity(fighter.get("rival"));
    if (rival && distance(fighter, rival) <= REACH) foes.set(fighter, rival);
  }
  return foes;
}

function beat(zone: Wilds): void {
  const fighters = zone.entities(...(Object.keys(DAMAGE) as Fighter[])).filter(({ dead, asleep }) => !dead && !asleep);
  for (const fighter of fighters) {
    const hurt = fighter.get("health") < fighter.get("maxHealth");
    if (hurt && fighter.timerLeftMs("hurt") === 0) fighter.set("health", fighter.get("health") + 1);
  }
  for (const [fighter, foe] of pairUp(zone, fighters))
    if (!fighter.dead && !foe.dead && zone.random() < AIM) strike(fighter, foe);
}

export const combat: Part = {
  start({ zone }) {
    zone.every(250, () => beat(zone));
  },
};
