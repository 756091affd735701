import type { IncomingMessage } from "node:http";
import type { ErrorCode } from "../../base/error-codes.ts";
import { show } from "../../base/errors.ts";
import { tokenIn } from "../../protocol/socket.ts";
import type { Dismissal, Visitor } from "../cluster/messages.ts";
import { errorOf, failureOf } from "../platform/log.ts";
import { isAllowedOrigin, isLoopback } from "./provenance.ts";
import { isGuest, newGuestAccount, requireAccount, type Tokens } from "./tokens.ts";

/** Who gets something: everyone, nobody, or only those who connect straight from this machine. */
export type Audience = boolean | "loopback";

/** Names the account that a request belongs to, or gives undefined to leave it to Wayfare's own tokens and guests. */
export type Authenticate = (
  token: string | undefined,
  request: IncomingMessage,
) => string | undefined | Promise<string | undefined>;

export interface AdmissionRules {
  tokens: Tokens;
  guests: Audience;
  build: Audience;
  origins: readonly string[];
  /** Reverse proxies in front of the server. */
  proxies: number;
  authenticate: Authenticate | undefined;
}

export type Verdict = { visitor: Visitor; guestToken?: string } | { refusal: Dismissal };

export function isAmong(audience: Audience, request: IncomingMessage): boolean {
  return audience === "loopback" ? isLoopback(request) : audience;
}

function refuse(code: ErrorCode, message: string): Verdict {
  return { refusal: { code, message, retry: false } };
}

/** Asks the game's own sign-in. What that throws is logged, so the token is taken out of it. */
export async function vouch(
  { authenticate }: AdmissionRules,
  token: string | undefined,
  request: IncomingMessage,
): Promise<string | undefined> {
  try {
    const account = await authenticate?.(token, request);
    return account === undefined ? account : requireAccount(account);
  } catch (error) {
    const { code, message, stack } = failureOf(error);
    if (!token || !`${message}${stack}`.includes(token)) throw error;
    throw errorOf({ code, message: message.replaceAll(token, "[token]"), stack: stack?.replaceAll(token, "[token]") });
  }
}

/** Decides who a socket is from, and whether they come in. */
export async function admit(request: IncomingMessage, rules: AdmissionRules): Promise<Verdict> {
  const token = tokenIn(request.headers["sec-websocket-protocol"]);
  if (!isAllowedOrigin(request, rules.origins)) {
    const cause = `A page from ${show(request.headers.origin)} may not join this server`;
    return refuse("forbidden-origin", `${cause}. Allow it with --origin, or the origins option.`);
  }
  const mayBuild = isAmong(rules.build, request);
  const vouchedFor = await vouch(rules, token, request);
  if (vouchedFor !== undefined) return { visitor: { account: vouchedFor, mayBuild } };

  const account = token === undefined ? newGuestAccount() : await rules.tokens.accountOf(token);
  if (account === undefined) return refuse("unauthorized", "The token has expired, or is not from this server.");
  if (!isGuest(account)) return { visitor: { account, mayBuild } };
  if (isAmong(rules.guests, request))
    return { visitor: { account, mayBuild }, guestToken: await rules.tokens.issue(account) };
  const whom = rules.guests === "loopback" ? "guests only from its own machine" : "no guests";
  return refuse("unauthorized", `This server takes ${whom}. Join with a token, or start it with --guests.`);
}
