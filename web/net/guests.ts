// The guests that this browser has played as. A new tab takes one that no other tab is playing, so a player who comes
// back is the same character, and two tabs side by side are still two players.

const KEY = `wayfare-guests:${new URL(".", location.href).pathname}`;
const MOST_GUESTS = 8;
/** A tab that was killed could not say that it left, and is taken for gone after this silence. */
const ANSWER_MS = 2500;

interface Guest {
  token: string;
  playing: boolean;
}

/** A tab posts a token to ask whether it is in use, and its player answers. Web Locks would need HTTPS. */
const tabs = new BroadcastChannel(KEY);
let own: string | undefined;

/** The latest first. */
function guests(): Guest[] {
  return JSON.parse(localStorage.getItem(KEY) ?? "[]");
}

function note(token: string, playing: boolean, replaced = token): void {
  const others = guests().filter((guest) => guest.token !== token && guest.token !== replaced);
  localStorage.setItem(KEY, JSON.stringify([{ token, playing }, ...others].slice(0, MOST_GUESTS)));
}

function isAnsweredFor(token: string): Promise<boolean> {
  return new Promise((resolve) => {
    tabs.addEventListener("message", ({ data }) => data.playing === token && resolve(true));
    tabs.postMessage({ asked: token });
    setTimeout(resolve, ANSWER_MS, false);
  });
}

/** The tokens of the guests that no tab is playing, the latest first. */
export async function* idleGuests(): AsyncGenerator<string> {
  const known = guests().map(({ token, playing }) => ({ token, busy: playing && isAnsweredFor(token) }));
  for (const { token, busy } of known) if (!(await busy)) yield token;
}

export function isGuest(token: string): boolean {
  return guests().some((guest) => guest.token === token);
}

/** Notes that this tab plays as a guest, whose token was `before` until the server renewed it. */
export function playAsGuest(token: string, before: string | undefined): void {
  own = token;
  note(token, true, before);
}

tabs.addEventListener("message", ({ data }) => own && data.asked === own && tabs.postMessage({ playing: own }));
addEventListener("pagehide", () => own && note(own, false));
addEventListener("pageshow", () => own && note(own, true));
