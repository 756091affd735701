import { type Account, type CompanionClient, createCompanion } from "wayfare/companion";
import { guests } from "../net/guest-list.ts";
import { factsOf } from "../net/token-facts.ts";

const TOKEN_KEY = "wayfare-companion-token";
const SERVER = new URL(".", location.href).href;

export interface Session extends Account {
  api: CompanionClient;
}

/** The owner's link names no account, so here it stands for the guest that this browser last played as in that world. */
function withAccount(token: string | undefined): string | undefined {
  const { isOwner, account, world } = factsOf(token);
  if (!isOwner || account !== undefined) return token;
  return guests().find((guest) => factsOf(guest.token).world === world)?.token ?? token;
}

/** Uses the token given, or one that the address holds or earns, or the last one. With none, the server may know a cookie. */
export async function signIn(typed?: string): Promise<Session> {
  const given = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, "", location.pathname + location.search);
  const code = given.get("code");
  const paired = code === null ? undefined : (await createCompanion(SERVER).redeemPairing(code)).token;
  // A code works only once, so what it earned is kept before anything else can fail.
  if (paired) localStorage.setItem(TOKEN_KEY, paired);
  const token = withAccount(typed ?? given.get("token") ?? localStorage.getItem(TOKEN_KEY) ?? undefined);
  const api = createCompanion(SERVER, { token });
  const account = await api.account();
  if (token) localStorage.setItem(TOKEN_KEY, token);
  return { ...account, api };
}

export function hasToken(): boolean {
  return localStorage.getItem(TOKEN_KEY) !== null;
}

export function signOut(): void {
  localStorage.removeItem(TOKEN_KEY);
  location.reload();
}
