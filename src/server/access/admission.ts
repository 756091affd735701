import type { IncomingMessage } from "node:http";
import type { ErrorCode } from "../../base/error-codes.ts";
import { show, WayfareError } from "../../base/errors.ts";
import { tokenIn } from "../../protocol/socket.ts";
import { bannedBy, type Dismissal, type Visitor } from "../cluster/messages.ts";
import { hasCode } from "../cluster/requests.ts";
import type { Caller } from "../game/addon-server.ts";
import type { Claims } from "../game/operations.ts";
import { systemClock, within } from "../platform/clock.ts";
import type { AccountBars } from "../store/operator-store.ts";
import type { Store } from "../store/store.ts";
import { addressOf, isAllowedOrigin, isLoopback, isTrustedOrigin } from "./provenance.ts";
import type { RefusalLimit } from "./refusals.ts";
import { type Authenticate, signIn } from "./sign-in.ts";
import { isGuest, newGuestAccount, type TokenContents, type Tokens } from "./tokens.ts";

/**
 * Who gets something: everyone, nobody, or only those who connect straight from this machine.
 *
 * A request is from "this machine" only if it comes from a loopback address, asks for a loopback name and has no
 * proxy's headers (`Forwarded`, `Via`, `X-Forwarded-*`, `X-Real-IP` and the like). One in HTTP/1.0 or from another
 * site's page is not either. A proxy that adds no header can still pass for it, so set `--proxies` behind any proxy.
 */
export type Audience = boolean | "loopback";

/** Who is an admin: whoever has the owner's link, these accounts, or whoever connects straight from this machine. */
export type Admins = "owner" | readonly string[] | "loopback";

export interface AdmissionRules {
  tokens: Tokens;
  store: Pick<Store, "readStanding">;
  refusals: RefusalLimit;
  guests: Audience;
  build: Audience | "admins";
  admins: Admins;
  origins: readonly string[];
  /** Reverse proxies in front of the server. */
  proxies: number;
  authenticate: Authenticate | undefined;
}

export type AdmissionVerdict = { visitor: Visitor; guestToken?: string } | { refusal: Dismissal };

function isAmong(audience: Audience, request: IncomingMessage): boolean {
  return audience === "loopback" ? isLoopback(request) : audience;
}

function refuse(code: ErrorCode, message: string): KeptOut {
  return { refusal: { code, message, retry: false } };
}

const SIGNED_IN_GUEST_DAYS = 365_000;
const STORE_PATIENCE_MS = 1000;
const BAD_TOKEN = "The token has expired, or is not from this server.";

interface Identity extends Caller {
  /** Whether it is in only as far as guests are welcome. */
  needsWelcome: boolean;
  ownerUntil?: number;
  claims?: Claims;
  tokensFromMs?: number;
  /** What its token says, if that is Wayfare's own and names this account. */
  held?: TokenContents;
}

/** What `identify` gives for a request that is known, and is kept out. */
interface KeptOut {
  refusal: Dismissal;
}

function unauthorized(message: string): KeptOut {
  return refuse("unauthorized", message);
}

/** Asks the game, and then goes by Wayfare's own token. The owner's secret is never shown to the game. */
async function vouch(
  request: IncomingMessage,
  token: string | undefined,
  contents: TokenContents | undefined,
  rules: AdmissionRules,
): Promise<Identity | KeptOut | undefined> {
  const { admins, tokens, authenticate, origins } = rules;
  const { ownerUntil, account: named, issuedAt = 0, paired = false } = contents ?? {};
  if (ownerUntil !== undefined && admins === "owner")
    return { account: named ?? newGuestAccount(), isAdmin: true, isOwner: true, needsWelcome: false, ownerUntil };
  // A browser sends a host's cookies from pages on any of its ports. Such a page gets only what it proves by itself.
  if (!isTrustedOrigin(request, origins)) delete request.headers.cookie;
  const known = named === undefined ? named : { account: named, issuedAtMs: Math.round(issuedAt * 1000), paired };
  const said = ownerUntil === undefined ? await signIn(authenticate, token, request, known) : undefined;
  if (said && "refuse" in said) return unauthorized(said.refuse);
  const account = said?.account ?? named;
  if (account === undefined) {
    // A tab that was left open while another world took the address has nothing here to lose.
    return token === undefined || (await tokens.isStrangersGuest(token)) ? undefined : unauthorized(BAD_TOKEN);
  }
  // A game may give a guest a sign-in of its own, which outlasts every token.
  if (said) await tokens.keepAccount(account, SIGNED_IN_GUEST_DAYS);
  const needsWelcome = !said && isGuest(account);
  return { account, claims: said?.claims, isAdmin: isAdmin(account, request, rules), isOwner: false, needsWelcome };
}

/** Undefined for one that comes through a proxy which is not declared: its players cannot be told apart. */
function guesserOf(request: IncomingMessage, { proxies }: AdmissionRules): string | undefined {
  return addressOf(request, proxies) ?? (isLoopback(request) ? "this machine" : undefined);
}

/** Undefined if there is no token or only a guest's from another world, and the game names no account. Throws "rate-limit" at an address that is guessing. */
async function identify(
  request: IncomingMessage,
  token: string | undefined,
  rules: AdmissionRules,
): Promise<Identity | KeptOut | undefined> {
  const { tokens, refusals, store, guests } = rules;
  const contents = token === undefined ? undefined : await tokens.read(token);
  const credential = token ?? (guests === false ? request.headers.cookie : undefined);
  // What this server has signed is no guess.
  const guesser = contents || credential === undefined ? undefined : guesserOf(request, rules);
  if (guesser !== undefined) refusals.check(guesser);
  const identity = await vouch(request, token, contents, rules);
  // Again, or guesses that were all sent at once would all be answered.
  if (guesser !== undefined) refusals.check(guesser);
  if (!identity || "refusal" in identity) {
    if (guesser !== undefined) refusals.note(guesser, credential as string);
    return identity;
  }
  // The owner's secret names no account, and so works while the store is away.
  if (identity.isOwner && contents?.account === undefined) return identity;
  const { ban, tokensFromMs = 0, deleting } = await store.readStanding(identity.account);
  if (ban) return { refusal: bannedBy(ban) };
  const held = contents?.account === identity.account ? contents : undefined;
  if (held && Math.round(held.issuedAt * 1000) < tokensFromMs) return unauthorized("The token has been revoked.");
  if (!deleting) return { ...identity, tokensFromMs, held };
  return { refusal: { code: "unavailable", message: "This account is being deleted. Try again soon.", retry: true } };
}

function isAdmin(account: string, request: IncomingMessage, { admins }: AdmissionRules): boolean {
  return typeof admins === "string" ? admins === "loopback" && isLoopback(request) : admins.includes(account);
}

function forbiddenOrigin({ headers }: IncomingMessage): string {
  // Any site can make a frame with this origin, so it cannot be allowed.
  if (headers.origin === "null" || headers.origin?.startsWith("file:")) {
    return 'A page that was opened as a file (file://) may not use this server. Serve its folder, as with "npx serve", and open it at http://localhost.';
  }
  return `A page from ${show(headers.origin)} may not use this server. Allow it with --origin, or the origins option.`;
}

/** Decides who a socket is from, and whether they come in. */
export async function admit(request: IncomingMessage, rules: AdmissionRules): Promise<AdmissionVerdict> {
  const { guests, build, tokens } = rules;
  const token = tokenIn(request.headers["sec-websocket-protocol"]);
  if (!isAllowedOrigin(request, rules.origins)) return refuse("forbidden-origin", forbiddenOrigin(request));
  let identity = await identify(request, token, rules).catch((error: Error): KeptOut => {
    if (!hasCode(error, "rate-limit")) throw error;
    return { refusal: { code: "rate-limit", message: error.message, retry: true } };
  });
  if (identity && "refusal" in identity) return identity;
  if (!identity) {
    const account = newGuestAccount();
    identity = { account, isAdmin: isAdmin(account, request, rules), isOwner: false, needsWelcome: true };
  }
  const { account, needsWelcome, ownerUntil, claims, held, tokensFromMs = 0 } = identity;
  if (needsWelcome && !isAmong(guests, request)) {
    const whom = guests === "loopback" ? "guests only from its own machine" : "no guests";
    return refuse("unauthorized", `This server takes ${whom}. Join with a token, or start it with --guests.`);
  }
  const visitor = {
    account,
    ...(claims && { claims }),
    tokensFromMs,
    mayBuild: build === "admins" ? identity.isAdmin : isAmong(build, request),
  };
  if (!needsWelcome && ownerUntil === undefined) return { visitor };
  // A renewed token is as old as the one that it renews, so that it cannot slip past a revocation under way.
  const terms = { ownerUntil, issuedAt: held?.issuedAt, paired: held?.paired || undefined };
  return { visitor, guestToken: await tokens.issue(account, undefined, terms) };
}

export function bearerTokenOf({ headers }: IncomingMessage): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
}

export function requireOrigin(request: IncomingMessage, { origins }: AdmissionRules): void {
  if (!isAllowedOrigin(request, origins)) throw new WayfareError("forbidden-origin", forbiddenOrigin(request));
}

/** Who an HTTP request is from. A guest's token holds from any address, unlike on the socket, so that a guest can pair a phone. */
export async function callerOf(request: IncomingMessage, rules: AdmissionRules): Promise<Caller> {
  requireOrigin(request, rules);
  const token = bearerTokenOf(request);
  const identity = await identify(request, token, rules);
  if (!identity) throw new WayfareError("unauthorized", 'Send a token, as in "Authorization: Bearer TOKEN".');
  if ("refusal" in identity) throw new WayfareError(identity.refusal.code, identity.refusal.message);
  if (identity.needsWelcome && rules.guests === false)
    throw new WayfareError("unauthorized", "This server takes no guests.");
  return { account: identity.account, isAdmin: identity.isAdmin, isOwner: identity.isOwner };
}

/** Whether a request is from among `audience`, or bears an admin's token. It is for reading health, so it needs no store. */
export async function isAmongOrAdmin(
  audience: Audience,
  request: IncomingMessage,
  rules: AdmissionRules,
): Promise<boolean> {
  if (isAmong(audience, request)) return true;
  if (bearerTokenOf(request) === undefined) return false;
  const readStanding = async (account: string): Promise<AccountBars> =>
    (await within(systemClock, STORE_PATIENCE_MS, rules.store.readStanding(account)).catch(() => undefined)) ?? {};
  return callerOf(request, { ...rules, store: { readStanding } }).then(
    ({ isAdmin }) => isAdmin,
    () => false,
  );
}
