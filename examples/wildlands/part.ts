import type { EntityOf, Zone } from "wayfare";
import type { JournalLine, Player, ViewerAction } from "wayfare/server";
import type { kinds } from "./kinds.ts";

export type Wilds = Zone<typeof kinds>;
export type Body = EntityOf<typeof kinds>;
export type Gamer = Player<typeof kinds>;
/** A running zone with all that is round it. A player is one too. */
export type Stage = Pick<Gamer, "zone" | "ground" | "players" | "realm">;

/** One rule of the game. `game.ts` runs each on every map. */
export interface Part {
  start?(stage: Stage): void;
  join?(player: Gamer): unknown;
  /** Asked only of the living. */
  actions?(player: Gamer): ViewerAction[];
  journal?(player: Gamer): JournalLine[];
}

export function tellOwner({ players }: Stage, { owner = "" }: Body, text: string): void {
  players.get(owner)?.viewer.notify(text);
}
