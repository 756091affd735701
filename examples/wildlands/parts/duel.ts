// Two players who have both asked for it, or a player and the town's champion, fight until one yields or walks away.
import { distance } from "../geometry.ts";
import { type Body, type Gamer, type Part, type Stage, tellOwner } from "../part.ts";

/** Metres apart at which a duel can begin, and at which it is over. */
const CHALLENGE = 12;
const RING = 16;
/** More than any one blow takes, so nobody dies of a duel. */
const YIELDS_AT = 20;

function challenge(player: Gamer, other: Body): void {
  const { character } = player;
  if (other.kind === "wayfarer" && other.data.challenged !== character.id) {
    character.data.challenged = other.id;
    tellOwner(player, other, `${character.get("name")} challenges you to a duel`);
    player.viewer.notify(`You challenge ${other.get("name")}`);
    return;
  }
  for (const [one, rival] of [
    [character, other],
    [other, character],
  ]) {
    delete one.data.challenged;
    one.set("rival", rival.id);
    tellOwner(player, one, `A duel with ${rival.get("name")}! Walk away to end it`);
  }
  // Only as far as the rival stood, or nobody could walk away.
  character.follow(other, { within: 2, once: true, leash: distance(character, other) + 1 });
}

function finish(stage: Stage, one: Body, verdict: string): void {
  one.set("rival", 0);
  tellOwner(stage, one, verdict);
}

/** The rival may have left the zone, or have moved on while this one was logged out. */
function judge(stage: Stage, one: Body): void {
  const rival = stage.zone.entity(one.get("rival"));
  const sides = rival?.get("rival") === one.id ? [one, rival] : [one];
  if (sides.length === 1 || distance(one, sides[1]) > RING) {
    for (const side of sides) finish(stage, side, "The duel is off: one of you walked away");
  } else if (one.get("health") <= YIELDS_AT) {
    finish(stage, one, `You yield to ${sides[1].get("name")}`);
    finish(stage, sides[1], `${one.get("name")} yields to you`);
  }
}

const canDuel = (one: Body): boolean =>
  /wayfarer|champion/.test(one.kind) && one.get("rival") === 0 && one.get("health") > YIELDS_AT;

export const duel: Part = {
  start(stage) {
    stage.zone.every(250, () => {
      for (const one of stage.zone.entities("wayfarer", "champion")) if (one.get("rival") !== 0) judge(stage, one);
    });
  },
  actions(player) {
    const { zone, character } = player;
    const near = canDuel(character) ? zone.within(character, CHALLENGE) : [];
    return near
      .filter((other) => other !== character && canDuel(other))
      .slice(0, 2)
      .map((other) => ({ label: `Duel ${other.get("name")}`, run: () => challenge(player, other) }));
  },
};
