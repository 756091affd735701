// Each player has a stag and a hound. The viewer sends them on journeys, and their kinds say how they meet an attack.
import { offset } from "../geometry.ts";
import { isOneOf, PETS } from "../kinds.ts";
import { type Body, type Part, tellOwner, type Wilds } from "../part.ts";

const QUIET_MS = 15_000;

export function petsOf(zone: Wilds, { owner = "" }: Body): Body[] {
  return zone.ownedBy(owner).filter((entity) => isOneOf(PETS, entity) && !entity.dead);
}

export const pets: Part = {
  start(stage) {
    stage.zone.on("attacked", ({ entity, attacker }) => {
      if (!isOneOf(PETS, entity) || entity.timerLeftMs("cried") > 0) return;
      entity.setTimer("cried", QUIET_MS);
      tellOwner(stage, entity, `A ${attacker.kind} is attacking your ${entity.kind}`);
    });
  },
  join({ zone, account, character, isNew }) {
    if (!isNew) return;
    zone.spawn("stag", { at: offset(character, 3, 0), owner: account });
    zone.spawn("hound", { at: offset(character, -2, 1), owner: account });
  },
  actions({ zone, character }) {
    const own = petsOf(zone, character);
    if (own.length === 0) return [];
    const heeling = own.every((pet) => pet.target?.id === character.id);
    const run = (): void => {
      for (const [place, pet] of own.entries()) heeling ? pet.stop() : pet.follow(character, { within: 2.5 + place });
    };
    return [{ label: heeling ? "Stay" : "Heel", key: "H", hint: "Has your pets follow you, or stop", run }];
  },
};
