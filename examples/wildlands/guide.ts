// A newcomer's first minute. The advice is worked out from the world as it is, so it cannot fall out of step.
import type { Entity } from "wayfare";
import type { GuideStep, Player } from "wayfare/server";
import { distance } from "./geometry.ts";
import type { kinds } from "./kinds.ts";
import type { Land } from "./land.ts";

/** Whether the way ahead of a traveller leads over the bridge. */
function headsOver(traveller: Entity, bridge: Land["bridge"]): boolean {
  const way = [traveller, ...(traveller.journey?.ahead ?? [])];
  const detourBy = (leg: number): number =>
    distance(way[leg], bridge) + distance(bridge, way[leg + 1]) - distance(way[leg], way[leg + 1]);
  return way.slice(1).some((_, leg) => detourBy(leg) < 2);
}

export function adviceFor(player: Player<typeof kinds>, { capital, bridge }: Land): GuideStep | undefined {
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
      "Click a town's name to travel there: a journey goes on after you close the page. Mind the wolves near their dens.";
    return { title: believedFallen ? "The land is yours" : "The bridge is down", text, action: mend };
  }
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
