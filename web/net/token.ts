// A token may come after the # of the address, which a browser never sends. It is wiped from there at once.
const KEY = "wayfare-token";

/** Each tab keeps its own token, so a reload resumes. */
export function keptToken(): string | undefined {
  return sessionStorage.getItem(KEY) || undefined;
}

export function keepToken(token: string | undefined): void {
  sessionStorage.setItem(KEY, token ?? "");
}

function tokenInAddress(): string | undefined {
  return new URLSearchParams(location.hash.slice(1)).get("token") || undefined;
}

export const givenToken = tokenInAddress();
if (givenToken) history.replaceState(null, "", location.pathname + location.search);

// A link that is pasted over the open page changes only what follows the #.
addEventListener("hashchange", () => tokenInAddress() && location.reload());
