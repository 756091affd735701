// Points that take blows before health does, for a while. A cooldown is just a timer.
import type { Part } from "../part.ts";

const POINTS = 40;
const LASTS_MS = 10_000;
const COOLDOWN_MS = 20_000;

export const shield: Part = {
  start({ zone }) {
    zone.on("timer", ({ name, entity }) => name === "shield" && entity?.set("shield", 0));
  },
  actions: ({ character }) => [
    {
      label: "Shield",
      key: "Q",
      hint: `Takes the next ${POINTS} points of damage`,
      waitMs: character.timerLeftMs("shield-cooldown"),
      run() {
        character.set("shield", POINTS);
        character.setTimer("shield", LASTS_MS);
        character.setTimer("shield-cooldown", COOLDOWN_MS);
      },
    },
  ],
};
