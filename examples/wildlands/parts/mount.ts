// A ridden stag is plain data inside its rider, so it goes through portals and logouts, and comes back with its own id.
import type { EntityRecord } from "wayfare";
import { distance, offset } from "../geometry.ts";
import type { Body, Gamer, Part } from "../part.ts";
import { setPace } from "./pace.ts";
import { petsOf } from "./pets.ts";

/** Metres. */
const REACH = 8;

function ride({ character }: Gamer, stag: Body): void {
  stag.stop();
  character.data.mount = stag.withdraw();
  character.set("riding", stag.kind);
  setPace(character);
}

function dismount({ zone, character }: Gamer): void {
  zone.admit(character.data.mount as EntityRecord, { at: offset(character, 1.5, 0) });
  delete character.data.mount;
  character.set("riding", "");
  setPace(character);
}

export const mount: Part = {
  actions(player) {
    const { zone, character } = player;
    // A stag left in the barrow would be out of reach once its owner had joined another group.
    if (zone.instance !== undefined) return [];
    if (character.get("riding")) return [{ label: "Dismount", key: "X", run: () => dismount(player) }];
    const stag = petsOf(zone, character).find((pet) => pet.kind === "stag" && distance(pet, character) < REACH);
    return stag ? [{ label: "Ride", key: "X", hint: "Twice as fast on your stag", run: () => ride(player, stag) }] : [];
  },
};
