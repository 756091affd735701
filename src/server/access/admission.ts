import type { IncomingMessage } from "node:http";
import type { ErrorCode } from "../../base/error-codes.ts";
import { show, WayfareError } from "../../base/errors.ts";
import { tokenIn } from "../../protocol/socket.ts";
import type { Dismissal, Visitor } from "../cluster/messages.ts";
import { errorOf, failureOf } from "../platform/log.ts";
import { isAllowedOrigin, isLoopback, isTrustedOrigin } from "./provenance.ts";
import { isGuest, newGuestAccount, requireAccount, type Tokens } from "./tokens.ts";

/** Who gets something: everyone, nobody, or only those who connect straight from this machine. */
export type Audience = boolean | "loopback";

/** Names the account that a request belongs to, or gives undefined to leave it to Wayfare's own tokens and guests. */
export type Authenticate = (
  token: string | undefined,
  request: IncomingMessage,
) => string | undefined | Promise<string | undefined>;

/** Who is an admin: whoever has the owner's link, these accounts, or whoever connects straight from this machine. */
export type Admins = "owner" | readonly string[] | "loopback";

/** Whose request it is. */
export interface Caller {
  /** The name that its token or the game's `authenticate` gave. */
  account: string;
  /** Whether it came with the owner's secret, or from an account among `admins`. */
  isAdmin: boolean;
}

export interface AdmissionRules {
  tokens: Tokens;
  guests: Audience;
  build: Audience | "admins";
  admins: Admins;
  origins: readonly string[];
  /** Reverse proxies in front of the server. */
  proxies: number;
  authenticate: Authenticate | undefined;
}

export type Verdict = { visitor: Visitor; guestToken?: string } | { refusal: Dismissal };

function isAmong(audience: Audience, request: IncomingMessage): boolean {
  return audience === "loopback" ? isLoopback(request) : audience;
}

function refuse(code: ErrorCode, message: string): Verdict {
  return { refusal: { code, message, retry: false } };
}

/** Asks the game's own sign-in. What that throws is logged, so the token is taken out of it. */
async function vouch(
  { authenticate, origins }: AdmissionRules,
  token: string | undefined,
  request: IncomingMessage,
): Promise<string | undefined> {
  // A browser sends a host's cookies from pages on any of its ports. Such a page gets only what it proves by itself.
  if (!isTrustedOrigin(request, origins)) delete request.headers.cookie;
  try {
    const account = await authenticate?.(token, request);
    return account === undefined ? account : requireAccount(account);
  } catch (error) {
    const { code, message, stack } = failureOf(error);
    if (!token || !`${message}${stack}`.includes(token)) throw error;
    throw errorOf({ code, message: message.replaceAll(token, "[token]"), stack: stack?.replaceAll(token, "[token]") });
  }
}

const SIGNED_IN_GUEST_DAYS = 365_000;
const BAD_TOKEN = "The token has expired, or is not from this server.";

interface Identity extends Caller {
  /** Whether it is in only as far as guests are welcome. */
  needsWelcome: boolean;
  ownerUntil?: number;
}

/** Undefined if neither the token nor the game names an account. The owner's secret is never shown to the game. */
async function identify(
  request: IncomingMessage,
  token: string | undefined,
  rules: AdmissionRules,
): Promise<Identity | undefined> {
  const { admins, tokens } = rules;
  const claims = token === undefined ? undefined : await tokens.read(token);
  const { ownerUntil } = claims ?? {};
  if (ownerUntil !== undefined && admins === "owner")
    return { account: claims?.account ?? newGuestAccount(), isAdmin: true, needsWelcome: false, ownerUntil };
  const vouchedFor = ownerUntil === undefined ? await vouch(rules, token, request) : undefined;
  // A game may give a guest a sign-in of its own, which outlasts every token.
  if (vouchedFor !== undefined) await tokens.keepAccount(vouchedFor, SIGNED_IN_GUEST_DAYS);
  const account = vouchedFor ?? claims?.account;
  if (account === undefined) return undefined;
  const needsWelcome = vouchedFor === undefined && isGuest(account);
  return { account, isAdmin: isAdmin(account, request, rules), needsWelcome };
}

function isAdmin(account: string, request: IncomingMessage, { admins }: AdmissionRules): boolean {
  return typeof admins === "string" ? admins === "loopback" && isLoopback(request) : admins.includes(account);
}

function forbiddenOrigin({ headers }: IncomingMessage): string {
  return `A page from ${show(headers.origin)} may not use this server. Allow it with --origin, or the origins option.`;
}

/** Decides who a socket is from, and whether they come in. */
export async function admit(request: IncomingMessage, rules: AdmissionRules): Promise<Verdict> {
  const { guests, build, tokens } = rules;
  const token = tokenIn(request.headers["sec-websocket-protocol"]);
  if (!isAllowedOrigin(request, rules.origins)) return refuse("forbidden-origin", forbiddenOrigin(request));
  let identity = await identify(request, token, rules);
  if (!identity && token !== undefined) return refuse("unauthorized", BAD_TOKEN);
  if (!identity) {
    const account = newGuestAccount();
    identity = { account, isAdmin: isAdmin(account, request, rules), needsWelcome: true };
  }
  const { account, needsWelcome, ownerUntil } = identity;
  if (needsWelcome && !isAmong(guests, request)) {
    const whom = guests === "loopback" ? "guests only from its own machine" : "no guests";
    return refuse("unauthorized", `This server takes ${whom}. Join with a token, or start it with --guests.`);
  }
  const visitor = { account, mayBuild: build === "admins" ? identity.isAdmin : isAmong(build, request) };
  if (!needsWelcome && ownerUntil === undefined) return { visitor };
  return { visitor, guestToken: await tokens.issue(account, undefined, undefined, ownerUntil) };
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
  const unnamed = token === undefined ? 'Send a token, as in "Authorization: Bearer TOKEN".' : BAD_TOKEN;
  if (!identity) throw new WayfareError("unauthorized", unnamed);
  if (identity.needsWelcome && rules.guests === false)
    throw new WayfareError("unauthorized", "This server takes no guests.");
  return { account: identity.account, isAdmin: identity.isAdmin };
}

/** Whether a request is from among `audience`, or bears an admin's token. */
export async function isAmongOrAdmin(
  audience: Audience,
  request: IncomingMessage,
  rules: AdmissionRules,
): Promise<boolean> {
  if (isAmong(audience, request)) return true;
  if (bearerTokenOf(request) === undefined) return false;
  return callerOf(request, rules).then(
    ({ isAdmin }) => isAdmin,
    () => false,
  );
}
