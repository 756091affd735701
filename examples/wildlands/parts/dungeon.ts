// Whoever sees the Barrow King fall is locked to that instance, so no other group's king is theirs for a while.
import type { GuideStep } from "wayfare/server";
import { distance, offset } from "../geometry.ts";
import { BARROW_LASTS_MS, throne } from "../maps/barrow.ts";
import { landOf } from "../maps/land.ts";
import type { Gamer, Part } from "../part.ts";

const ANSWERS = {
  reset: "The dead of the barrow stir again",
  occupied: "Somebody is still in the barrow",
  locked: "The barrow stays as it is for ten minutes after its king falls",
};

async function resetBarrow({ realm, character, account, viewer }: Gamer): Promise<void> {
  viewer.notify(ANSWERS[await realm.reset("barrow", character.get("group") || account)]);
}

function adviceFor({ zone, character }: Gamer): GuideStep | undefined {
  if (character.dead) return undefined;
  if ([...zone.entities("king")].every(({ dead }) => dead))
    return { title: "The king has fallen", text: "Take what he left. The way out is where you came in." };
  const whose = zone.instance === character.owner ? "yours alone" : `${zone.instance}'s alone`;
  const text = `This barrow is ${whose}. You strike whatever comes near. Raise your shield, and find the king.`;
  return { title: "The Barrow", text, watch: { entity: character.id, from: 42 } };
}

export const dungeon: Part = {
  start(stage) {
    const { zone, players, realm } = stage;
    const mouth = landOf(stage)?.barrow;
    if (mouth) zone.addArea({ name: "barrow-steps", ...offset(mouth, 0, 5), radius: 1, kinds: ["wayfarer"] });
    if (zone.map === "barrow") {
      zone.every(500, () => {
        for (const player of players.values()) player.viewer.guide(adviceFor(player));
      });
    }
    zone.on("died", ({ entity }) => {
      for (const { account, character, viewer } of entity.kind === "king" ? players.values() : []) {
        character.data.slewKing = true;
        void realm.lockOut(account, BARROW_LASTS_MS);
        viewer.notify("The king has fallen. You are bound to this barrow for ten minutes");
      }
    });
  },
  actions(player) {
    const mouth = landOf(player)?.barrow;
    const isNear = mouth && distance(mouth, player.character) < 10;
    return isNear ? [{ label: "Reset the barrow", run: () => resetBarrow(player) }] : [];
  },
  journal(player) {
    const at = player.zone.map === "barrow" ? throne : landOf(player)?.barrow;
    return [{ text: "Slay the Barrow King", done: player.character.data.slewKing === true, at }];
  },
};
