// A new tab takes a guest that no other tab is playing, so a player who comes back is the same character, and two tabs
// side by side are still two players.
import { GUESTS_KEY, guests, keepGuests } from "./guest-list.ts";
import { keepToken, keptToken } from "./token.ts";
import { factsOf } from "./token-facts.ts";

/** Of one world. */
const MOST_GUESTS = 8;
/** A tab that was killed could not say that it left, and is taken for gone after this silence. */
const ANSWER_MS = 2500;

/** A tab posts an account to ask whether it is in use, and its player answers. Web Locks would need HTTPS. */
const tabs = new BroadcastChannel(GUESTS_KEY);
let own: string | undefined;

function note(token: string, playing: boolean): void {
  const { world, account } = factsOf(token);
  const others = guests().filter((guest) => factsOf(guest.token).account !== account);
  const surplus = others.filter((guest) => factsOf(guest.token).world === world).slice(MOST_GUESTS - 1);
  const kept = others.filter((guest) => !surplus.includes(guest));
  keepGuests([{ token, playing }, ...kept]);
}

function isAnsweredFor(account: string | undefined): Promise<boolean> {
  return new Promise((resolve) => {
    tabs.addEventListener("message", ({ data }) => data.playing === account && resolve(true));
    tabs.postMessage({ asked: account });
    setTimeout(resolve, ANSWER_MS, false);
  });
}

/** The tokens of a world's guests that no tab is playing, the latest first. */
export async function* idleGuests(world: string | undefined): AsyncGenerator<string> {
  const known = guests()
    .filter(({ token }) => factsOf(token).world === world)
    .map(({ token, playing }) => ({ token, busy: playing && isAnsweredFor(factsOf(token).account) }));
  for (const { token, busy } of known) if (!(await busy)) yield token;
}

/** Notes that this tab plays as a guest, or with undefined that it has stopped. */
export function playAsGuest(token: string | undefined): void {
  if (own) note(own, false);
  own = token;
  if (own) note(own, true);
}

function dropOwner(world: string | undefined): boolean {
  const isOwners = (token?: string): boolean => factsOf(token).isOwner && factsOf(token).world === world;
  keepGuests(guests().filter(({ token }) => !isOwners(token)));
  if (!isOwners(keptToken())) return false;
  own = undefined;
  keepToken(undefined);
  return true;
}

/** Forgets every guest with the owner's power over this world, in all tabs, and joins again. */
export function signOutOwner(): void {
  const { world } = factsOf(keptToken());
  dropOwner(world);
  tabs.postMessage({ signedOut: world });
  location.reload();
}

tabs.addEventListener("message", ({ data }) => {
  if (own && data.asked === factsOf(own).account) tabs.postMessage({ playing: data.asked });
  if (data.signedOut && dropOwner(data.signedOut)) location.reload();
});
addEventListener("pagehide", () => own && note(own, false));
addEventListener("pageshow", () => own && note(own, true));
