// A newcomer's first minute. The advice is worked out from the world as it is, so it cannot fall out of step.
import type { GuideStep } from "wayfare/server";
import { distance } from "../geometry.ts";
import { type Land, landOf } from "../maps/land.ts";
import type { Body, Gamer, Part } from "../part.ts";

/** Whether the way ahead of a traveller leads over the bridge. */
function headsOver(traveller: Body, bridge: Land["bridge"]): boolean {
  const way = [traveller, ...(traveller.journey?.ahead ?? [])];
  const detourBy = (leg: number): number =>
    distance(way[leg], bridge) + distance(bridge, way[leg + 1]) - distance(way[leg], way[leg + 1]);
  return way.slice(1).some((_, leg) => detourBy(leg) < 2);
}

function adviceFor(player: Gamer, { capital, bridge }: Land): GuideStep | undefined {
  const { zone, account, mayBuild } = player;
  const stag = zone.ownedBy(account).find(({ kind }) => kind === "stag");
  if (!stag || !mayBuild) return undefined;
  const fallen = zone.isEdgeBlocked(bridge.id);
  const believedFallen = zone.beliefsOf(account).some(({ edge }) => edge === bridge.id);
  const atBridge = { x: bridge.x, y: bridge.y };
  const mend = { label: "Mend the bridge", at: atBridge };
  const send = { label: "Send the stag", at: bridge.beyond, send: stag.id };

  if (believedFallen && stag.journey) {
    return {
      title: "It has seen, and turns back",
      text: "Now all your creatures know that the bridge is down, and the stag makes for the next one. Each caravan still has to find out for itself.",
      watch: { entity: stag.id, from: 95 },
    };
  }
  if (headsOver(stag, bridge)) {
    const watch = { entity: stag.id, towards: atBridge, from: 170 };
    const text = "The dots are the way that it means to go. Take the bridge away before it gets there.";
    if (!fallen)
      return { title: "2. Knock down the bridge", text, action: { label: "Knock it down", at: atBridge }, watch };
    return { title: "3. Watch", text: "The stag goes by what it knows, and it has not seen the bridge yet.", watch };
  }
  if (stag.journey) return undefined;
  if (fallen) {
    const text =
      "Try the tasks on the right, or click a town's name to travel there. A journey goes on after you close the page.";
    return { title: believedFallen ? "The land is yours" : "The bridge is down", text, action: mend };
  }
  // A player who has set out has no more need of it.
  if (distance(player.character, capital) > capital.radius / 2) return undefined;
  if (distance(stag, capital) > capital.radius / 2) {
    const action = { label: "Call the stag home", at: { x: capital.x, y: capital.y }, send: stag.id };
    return { title: "Once more?", text: "From the square, the bridge is out of sight.", action };
  }
  return {
    title: "1. Cross the river",
    text: `Welcome to ${capital.name}. Your stag can find its own way anywhere in the land. Send it to the far bank.`,
    action: send,
    watch: { entity: player.character.id, from: 70 },
  };
}

export const guide: Part = {
  start(stage) {
    const land = landOf(stage);
    if (!land) return;
    stage.zone.every(200, () => {
      for (const player of stage.players.values()) player.viewer.guide(adviceFor(player, land));
    });
  },
};
