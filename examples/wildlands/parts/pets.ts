// Each player has a stag and a hound. The hound follows from the start, and a follower goes through portals and aboard
// castles with its leader. The viewer sends pets on journeys, and their kinds say how they meet an attack.
import { offset } from "../geometry.ts";
import { isOneOf, PETS } from "../kinds.ts";
import { type Body, type Part, tellOwner, type Wilds } from "../part.ts";

const QUIET_MS = 15_000;

export function petsOf(zone: Wilds, { owner = "" }: Body): Body[] {
  return zone.ownedBy(owner).filter((entity) => isOneOf(PETS, entity) && !entity.dead);
}

/** An order to follow ends when the master logs out or the pet falls, so the wish is kept in the pet's data. */
function callPets(zone: Wilds, master: Body): void {
  for (const [place, pet] of petsOf(zone, master).entries()) {
    if (pet.data.heels && pet.journey) pet.data.heels = false;
    if (pet.data.heels && pet.target?.id !== master.id) pet.follow(master, { within: 2.5 + place });
  }
}

export const pets: Part = {
  start(stage) {
    const { zone } = stage;
    zone.every(500, () => {
      for (const master of zone.entities("wayfarer")) callPets(zone, master);
    });
    zone.on("attacked", ({ entity, attacker }) => {
      if (!isOneOf(PETS, entity) || entity.timerLeftMs("cried") > 0) return;
      entity.setTimer("cried", QUIET_MS);
      tellOwner(stage, entity, `A ${attacker.kind} is attacking your ${entity.kind}`);
    });
  },
  join({ zone, account, character, isNew }) {
    if (isNew) {
      zone.spawn("stag", { at: offset(character, 3, 0), owner: account });
      zone.spawn("hound", { at: offset(character, -2, 1), owner: account, data: { heels: true } });
    }
    callPets(zone, character);
  },
  actions({ zone, character }) {
    const own = petsOf(zone, character);
    // A pet left in the barrow would be out of reach once its owner had joined another group.
    if (own.length === 0 || zone.instance !== undefined) return [];
    const heeling = own.every((pet) => pet.data.heels);
    const run = (): void => {
      for (const pet of own) {
        pet.data.heels = !heeling;
        pet.stop();
      }
      callPets(zone, character);
    };
    return [{ label: heeling ? "Stay" : "Heel", key: "H", hint: "Has your pets follow you, or stop", run }];
  },
};
