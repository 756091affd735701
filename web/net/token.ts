// A token may come after the # of the address, which a browser never sends. It is wiped from there at once.
const KEY = "wayfare-token";

/** Each tab keeps its own token, so a reload resumes. */
export function keptToken(): string | undefined {
  return sessionStorage.getItem(KEY) || undefined;
}

export function keepToken(token: string | undefined): void {
  sessionStorage.setItem(KEY, token ?? "");
}

/** What one of Wayfare's tokens says of itself. Only the server can tell whether that is true. */
export interface TokenFacts {
  world?: string;
  account?: string;
  /** In milliseconds since 1970. */
  expiresAtMs: number;
  isOwner: boolean;
}

/** A game's own token may be any text, and then says nothing. */
export function factsOf(token = ""): TokenFacts {
  try {
    const read = (part: string): string => atob(part.replaceAll("-", "+").replaceAll("_", "/"));
    const [{ kid }, { sub, exp, owner }] = token.split(".", 2).map((part) => JSON.parse(read(part)));
    return { world: kid, account: sub, expiresAtMs: exp * 1000, isOwner: owner * 1000 > Date.now() };
  } catch {
    return { expiresAtMs: 0, isOwner: false };
  }
}

function tokenInAddress(): string | undefined {
  return new URLSearchParams(location.hash.slice(1)).get("token") || undefined;
}

export const givenToken = tokenInAddress();
if (givenToken) history.replaceState(null, "", location.pathname + location.search);

// A link that is pasted over the open page changes only what follows the #.
addEventListener("hashchange", () => tokenInAddress() && location.reload());
