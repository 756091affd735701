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

/** For a stag that is bound for the far bank. */
function adviceOnTheWay({ zone, account, mayBuild }: Gamer, stag: Body, { bridge }: Land): GuideStep {
  const fallen = zone.isEdgeBlocked(bridge.id);
  const believedFallen = zone.beliefsOf(account).some(({ edge }) => edge === bridge.id);
  const at = { x: bridge.x, y: bridge.y };
  const follow = { entity: stag.id, from: 95 };
  const watch = { entity: stag.id, towards: at, from: 170 };
  if (stag.journey?.etaMs === null) return { title: "Held up", text: "The stag finds no way on just now." };
  if (believedFallen && fallen) {
    const text =
      "Now all your creatures know that the bridge is down, and the stag makes for the next one. Each caravan still has to find out for itself.";
    return { title: "It has seen, and turns back", text, watch: follow };
  }
  if (believedFallen) {
    const text = "The bridge stands again, but your creatures will not know until one of them sees it.";
    return { title: "The long way round", text, watch: follow };
  }
  const text = "The dots are the way that it means to go.";
  if (!headsOver(stag, bridge)) return { title: "On its way", text, watch: follow };
  if (fallen)
    return { title: "3. Watch", text: "The stag goes by what it knows, and it has not seen the bridge yet.", watch };
  if (!mayBuild) return { title: "On its way", text, watch };
  const action = { label: "Knock it down", at };
  return {
    title: "2. Knock down the bridge",
    text: `${text} Take the bridge away before it gets there.`,
    action,
    watch,
  };
}

function adviceFor(player: Gamer, land: Land): GuideStep | undefined {
  const { zone, account, character, mayBuild } = player;
  const { capital, bridge } = land;
  const stag = zone.ownedBy(account).find(({ kind }) => kind === "stag");
  if (!stag || stag.dead || character.dead) return undefined;
  const goal = stag.journey?.waypoints.at(-1);
  if (goal && distance(goal, bridge.beyond) < 1) {
    if (!character.data.sentStag) character.data.sentStag = true;
    return adviceOnTheWay(player, stag, land);
  }
  // A player who has set out, or has other plans for the stag, has no more need of it.
  if (goal || distance(character, capital) > capital.radius / 2) return undefined;

  if (!character.data.sentStag) {
    return {
      title: "1. Cross the river",
      text: `Welcome to ${capital.name}. Your stag can find its own way anywhere in the land. Send it to the far bank.`,
      action: { label: "Send the stag", at: bridge.beyond, send: stag.id },
      watch: { entity: character.id, from: 70 },
    };
  }
  const title = "The land is yours";
  const text =
    "Try the tasks on the right, or click a town's name to travel there. A journey goes on after you close the page.";
  if (mayBuild && zone.isEdgeBlocked(bridge.id))
    return { title, text, action: { label: "Mend the bridge", at: { x: bridge.x, y: bridge.y } } };
  if (distance(stag, capital) > capital.radius / 2)
    return { title, text, action: { label: "Call the stag home", at: { x: capital.x, y: capital.y }, send: stag.id } };
  return { title, text, action: { label: "Send the stag again", at: bridge.beyond, send: stag.id } };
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
