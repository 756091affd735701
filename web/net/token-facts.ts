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
