// The game's own sign-in.
import type { IncomingMessage } from "node:http";
import { copyData, encodeData, requirePlainData } from "../../base/plain-data.ts";
import { invalid, requireObject, requireText } from "../../base/validation.ts";
import type { Claims } from "../game/operations.ts";
import { errorOf, failureOf } from "../platform/log.ts";
import { requireAccount } from "./tokens.ts";

const MAX_CLAIMS_BYTES = 4096;
const MAX_REFUSAL_LENGTH = 500;

/** What a valid token of Wayfare's own says. */
export interface KnownToken {
  /** Whose it is. */
  account: string;
  /** In milliseconds since 1970. A guest's stays as it is renewed. 0 for a token from Wayfare 0.1, which does not say. */
  issuedAtMs: number;
  /** Whether a device got it for a pairing code. */
  paired: boolean;
}

/** Lets a request in. */
export interface SignIn {
  /** Whose it is. */
  account: string;
  /** The game reads them as `player.claims`. Default: none. */
  claims?: Claims;
}

/** Keeps a request out, whatever token it has. */
export interface SignInRefusal {
  /** The message of the client's "unauthorized" error. Up to 500 characters. */
  refuse: string;
}

/** An account's name is short for `{ account }`. Undefined leaves the request to Wayfare's own tokens and guests. */
export type SignInResult = string | SignIn | SignInRefusal | undefined;

/** Decides whose a request is. `known` is set if the token is a valid one of Wayfare's own, such as a paired phone's. */
export type Authenticate = (
  token: string | undefined,
  request: IncomingMessage,
  known: KnownToken | undefined,
) => SignInResult | Promise<SignInResult>;

function readResult(result: SignInResult): SignIn | SignInRefusal | undefined {
  if (result === undefined) return result;
  if (typeof result !== "object" || result === null) return { account: requireAccount(result) };
  if ("refuse" in result && result.refuse !== undefined)
    return { refuse: requireText("refuse", result.refuse, Infinity).slice(0, MAX_REFUSAL_LENGTH) };
  const { account, claims } = result as SignIn;
  if (claims === undefined) return { account: requireAccount(account) };
  requirePlainData("claims", requireObject("claims", claims));
  const { length } = encodeData(claims);
  if (length > MAX_CLAIMS_BYTES) throw invalid("The size of claims", `at most ${MAX_CLAIMS_BYTES} bytes`, length);
  return { account: requireAccount(account), claims: copyData(claims) as Claims };
}

/** Asks the game. What that throws is logged, so the token is taken out of it. */
export async function signIn(
  authenticate: Authenticate | undefined,
  ...[token, request, known]: Parameters<Authenticate>
): Promise<SignIn | SignInRefusal | undefined> {
  try {
    return readResult(await authenticate?.(token, request, known));
  } catch (error) {
    const { code, message, stack } = failureOf(error);
    if (!token || !`${message}${stack}`.includes(token)) throw error;
    throw errorOf({ code, message: message.replaceAll(token, "[token]"), stack: stack?.replaceAll(token, "[token]") });
  }
}
