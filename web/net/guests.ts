// The guests that this browser has played as. A new tab takes one that no other tab is playing, so a player who comes
// back is the same character, and two tabs side by side are still two players.

const KEY = `wayfare-guests:${new URL(".", location.href).pathname}`;
const MOST_GUESTS = 8;
const LINK_END = 8;
/** A tab that was killed could not say that it left, and is taken for gone after this silence. */
const ANSWER_MS = 2500;

interface Guest {
  token: string;
  playing: boolean;
  /** The end of the owner's link that made it, which is too little to sign in with. */
  link?: string;
}

/** A tab posts a token to ask whether it is in use, and its player answers. Web Locks would need HTTPS. */
const tabs = new BroadcastChannel(KEY);
let own: string | undefined;

/** The latest first. */
function guests(): Guest[] {
  return JSON.parse(localStorage.getItem(KEY) ?? "[]");
}

function note(token: string, playing: boolean, replaced = token, madeBy?: string): void {
  const link = guests().find((guest) => guest.token === replaced)?.link ?? madeBy?.slice(-LINK_END);
  const others = guests().filter((guest) => guest.token !== token && guest.token !== replaced);
  localStorage.setItem(KEY, JSON.stringify([{ token, playing, link }, ...others].slice(0, MOST_GUESTS)));
}

function isAnsweredFor(token: string): Promise<boolean> {
  return new Promise((resolve) => {
    tabs.addEventListener("message", ({ data }) => data.playing === token && resolve(true));
    tabs.postMessage({ asked: token });
    setTimeout(resolve, ANSWER_MS, false);
  });
}

/** The tokens of the guests that no tab is playing, the latest first. With a link's token, only those that it made. */
export async function* idleGuests(madeBy: string | undefined): AsyncGenerator<string> {
  const known = guests()
    .filter(({ link }) => !madeBy || link === madeBy.slice(-LINK_END))
    .map(({ token, playing }) => ({ token, busy: playing && isAnsweredFor(token) }));
  for (const { token, busy } of known) if (!(await busy)) yield token;
}

export function isGuest(token: string): boolean {
  return guests().some((guest) => guest.token === token);
}

/** Notes that this tab plays as a guest, whose token was `before` until the server renewed it. */
export function playAsGuest(token: string, before: string | undefined, madeBy: string | undefined): void {
  own = token;
  note(token, true, before, madeBy);
}

tabs.addEventListener("message", ({ data }) => own && data.asked === own && tabs.postMessage({ playing: own }));
addEventListener("pagehide", () => own && note(own, false));
addEventListener("pageshow", () => own && note(own, true));
