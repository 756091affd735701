// A castle is a carrier: an entity that brings its own terrain. Its guards are its parts, and go wherever it goes.
import type { Point } from "wayfare";
import { offset } from "../geometry.ts";
import { CASTLE_PLAN, findSite } from "../maps/castle-plan.ts";
import type { Body, Gamer, Part } from "../part.ts";

/** The ground that is kept for an account's castle, and the isle that this last set off for. */
type Plot = Point & { account: string; isle?: string };

function plotsOf({ zone }: Gamer): Plot[] {
  return (zone.data.plots ?? []) as Plot[];
}

export function plotOf(player: Gamer): Plot | undefined {
  return plotsOf(player).find(({ account }) => account === player.account);
}

export function castleOf({ zone, account }: Gamer): Body | undefined {
  return zone.ownedBy(account).find(({ kind }) => kind === "castle");
}

function raise(player: Gamer): void {
  const { zone, ground, account, character, viewer } = player;
  const at = findSite(ground, character, plotsOf(player));
  viewer.notify(at ? "Your castle stands. Step inside, and it can fly" : "There is no level ground near here");
  if (!at) return;
  const castle = zone.spawn("castle", { at, owner: account, carries: CASTLE_PLAN, data: { home: at } });
  for (const south of [-7, 7]) {
    const beat = [offset(at, -3, south), offset(at, 3, south)];
    zone.spawn("castle-guard", { at: beat[0], partOf: castle }).patrol(beat, { pauseMs: 1500 });
  }
  zone.data.plots = [...plotsOf(player), { ...at, account }];
  character.travelTo(offset(at, 1, 2));
}

export const castle: Part = {
  actions(player) {
    if (player.zone.map !== "wildlands" || plotOf(player)) return [];
    return [{ label: "Raise a castle", hint: "On the nearest level ground", run: () => raise(player) }];
  },
};
