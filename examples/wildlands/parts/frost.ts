// An aura that slows the wild and a duel's rival. Each chill is a timer, so it wears off wherever the creature goes.
import type { Body, Part, Wilds } from "../part.ts";
import { setPace } from "./pace.ts";

const AURA = { radius: 7, lastsMs: 6000, cooldownMs: 12_000 };
const CHILL_MS = 1000;

function chillAround(zone: Wilds, caster: Body): void {
  for (const other of zone.within(caster, AURA.radius)) {
    if (other.owner !== undefined && other.id !== caster.get("rival")) continue;
    other.setTimer("chill", CHILL_MS);
    setPace(other);
  }
}

export const frost: Part = {
  start({ zone }) {
    zone.every(250, () => {
      for (const caster of zone.entities("wayfarer")) if (caster.get("aura") > 0) chillAround(zone, caster);
    });
    zone.on("timer", ({ name, entity }) => {
      if (name === "aura") entity?.set("aura", 0);
      if (name === "chill" && entity) setPace(entity);
    });
  },
  actions: ({ character }) => [
    {
      label: "Frost",
      key: "E",
      hint: "Slows the creatures round you for six seconds",
      waitMs: character.timerLeftMs("frost-cooldown"),
      run() {
        character.set("aura", AURA.radius);
        character.setTimer("aura", AURA.lastsMs);
        character.setTimer("frost-cooldown", AURA.cooldownMs);
      },
    },
  ],
};
