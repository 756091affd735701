// What an operator has one zone do to an account, at the start of a tick.
import type { Entity } from "../../zone/api/entity.ts";
import type { Exchanges, Question } from "../cluster/messages.ts";
import type { ZoneRuntime } from "../hosted/zone-runtime.ts";
import type { Characters } from "../players/characters.ts";
import type { Players } from "../players/players.ts";

interface Parts {
  runtime: ZoneRuntime;
  characters: Characters;
  players: Players;
}

/** The promise is wrapped, so that the account's turn does not wait for the destination. */
export interface StartedMove {
  outcome: Promise<Exchanges["move"]["answer"]>;
}

/** Logs out a character that is in the zone only because it was moved. */
export function restUnlessPlayed({ characters, players }: Parts, account: string): null {
  if (!players.byAccount.has(account)) characters.logOut(account);
  return null;
}

export function startMove(parts: Parts, character: Entity, { account, to }: Question<"move">): StartedMove {
  const { runtime, characters, players } = parts;
  const attended = players.byAccount.has(account);
  // Or it could be logged out before the destination has answered.
  if (!attended) characters.expect(character.id);
  // Its journey would take it back.
  if (runtime.zone.host.ownJourneyOf(character)) character.stop();
  const outcome = character.transfer({ ...to, map: to.map ?? runtime.name.map }).then((result) => {
    if (!attended && !character.removed) restUnlessPlayed(parts, account);
    return { result, attended };
  });
  return { outcome };
}

/** The account has been sent away already. */
export function erase({ runtime: { zone }, characters }: Parts, account: string): null {
  for (const entity of zone.ownedBy(account)) entity.remove();
  characters.forget(account);
  zone.host.forgetOwner(account);
  return null;
}
