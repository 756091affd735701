// An achievement for distance. Zones report what they saw, and the account's tracker adds it up across maps.
import { defineTracker } from "wayfare/server";
import type { Body, Part, Stage } from "../part.ts";

const GOAL = 500;

export const mileageTracker = defineTracker({
  state: () => ({ metres: 0 }),
  on: {
    walked({ state, account, send }, metres: number) {
      const reachesGoal = state.metres < GOAL && state.metres + metres >= GOAL;
      if (reachesGoal) send(account, "viewer/notice", `Achievement: Rambler, for ${GOAL} m on the road`);
      state.metres += metres;
      return state.metres;
    },
  },
});

async function report({ realm }: Stage, walker: Body, metres: number): Promise<void> {
  const total = (await realm.track(walker.owner as string, "walked", metres)) as number;
  if (!walker.removed) walker.set("walked", Math.floor(total));
}

export const mileage: Part = {
  start(stage) {
    const unreported = new Map<Body, number>();
    stage.zone.on("moved", ({ entity, metres, teleported }) => {
      if (entity.kind === "wayfarer" && !teleported) unreported.set(entity, (unreported.get(entity) ?? 0) + metres);
    });
    stage.zone.every(3000, () => {
      const reports = Array.from(unreported, ([walker, metres]) => report(stage, walker, metres));
      unreported.clear();
      // The server logs a call that fails, and a few metres are no loss.
      void Promise.allSettled(reports);
    });
  },
  join: (player) => (player.isNew ? undefined : report(player, player.character, 0)),
  journal({ character }) {
    const metres = character.get("walked");
    return [
      { text: metres < GOAL ? `Travel ${GOAL} m: ${metres} so far` : `Rambler: ${metres} m`, done: metres >= GOAL },
    ];
  },
};
