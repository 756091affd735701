// A castle flies to an isle that is generated as it lands, with its guards and all who stand inside.
import type { Point } from "wayfare";
import { isOneOf, PETS } from "../kinds.ts";
import type { Body, Gamer, Part } from "../part.ts";
import { castleOf, plotOf } from "./castle.ts";

/** Longer than a relocation can take, so that a second press never changes the plot's note of where the castle went. */
const COOLDOWN_MS = 12_000;

function isInside(castle: Body, { x, y }: Body): boolean {
  return Math.max(Math.abs(castle.x - x), Math.abs(castle.y - y)) <= 6;
}

/** Followers come by themselves. On an isle, so does every other pet whose owner is not seen to stay, or it would be stranded. */
function fetchPets({ zone, character }: Gamer, castle: Body): void {
  const staying = zone.entities("wayfarer").filter((wayfarer) => !isInside(castle, wayfarer));
  for (const pet of zone.entities().filter((entity) => isOneOf(PETS, entity)))
    if (staying.every(({ owner }) => owner !== pet.owner)) pet.teleport(character);
}

async function fly(player: Gamer, castle: Body): Promise<void> {
  const { zone, viewer } = player;
  const plot = plotOf(player);
  if (plot) plot.isle = `isle:${Math.floor(zone.random() * 1e9)}`;
  else fetchPets(player, castle);
  castle.setTimer("flight", COOLDOWN_MS);
  viewer.notify("The castle rises…");
  const result = await castle.relocate(
    plot ? { map: plot.isle } : { map: "wildlands", ...(castle.data.home as Point) },
  );
  if (result.moved) return;
  const isTaken = result.reason === "occupied" || result.reason === "no-room";
  viewer.notify(`The castle cannot land ${isTaken ? "there: something is in the way" : "just now. Try again soon"}.`);
}

export const flight: Part = {
  join({ zone, ground, character, viewer }) {
    if (!zone.map?.startsWith("isle:")) return;
    if (zone.entities("castle").some((castle) => isInside(castle, character))) character.data.flew = true;
    viewer.notify(`A new land, with the town of ${ground.places?.[0].name}`);
  },
  actions(player) {
    const { character } = player;
    const [castle, plot] = [castleOf(player), plotOf(player)];
    const map = plot?.isle;
    if (!castle)
      return map ? [{ label: "Go to your castle", run: () => character.transfer({ map }, { followers: true }) }] : [];
    if (!isInside(castle, character)) return [];
    const label = plot ? "Fly to a new land" : "Fly home";
    return [{ label, waitMs: castle.timerLeftMs("flight"), run: () => fly(player, castle) }];
  },
  journal(player) {
    return [{ text: "Raise a castle, and fly it", done: player.character.data.flew === true, at: castleOf(player) }];
  },
};
