import { connect, type SocketClient } from "wayfare/client";
import type { ViewerGame } from "wayfare/server";
import { idleGuests, playAsGuest } from "./guests.ts";
import { type Lag, laggingWebSocket } from "./lag.ts";
import { givenToken, keepToken, keptToken } from "./token.ts";
import { factsOf } from "./token-facts.ts";

export type Game = SocketClient<ViewerGame>;

function isGuest(token: string | undefined): boolean {
  return factsOf(token).account?.startsWith("guest:") ?? false;
}

async function askWorldId(): Promise<string> {
  try {
    return (await (await fetch("world-id")).json()).id;
  } catch (cause) {
    throw Object.assign(new Error("The server does not answer.", { cause }), { code: "unreachable" });
  }
}

/** This tab's own, then those of the guests that played in this world before. */
async function* earlierTokens(): AsyncGenerator<string> {
  const [kept, world] = [keptToken(), await askWorldId()];
  const { account, world: keptIn = world } = factsOf(kept);
  if (kept && (keptIn === world || !isGuest(kept))) yield kept;
  for await (const token of idleGuests(world)) if (factsOf(token).account !== account) yield token;
}

/** The last may make a new guest. The owner's secret lends its power to the guest whose token follows it. */
async function* tokensToTry(): AsyncGenerator<string | undefined> {
  const { isOwner, account } = factsOf(givenToken);
  if (!givenToken) yield* earlierTokens();
  else if (isOwner && account === undefined)
    for await (const token of earlierTokens()) if (isGuest(token)) yield `${givenToken}~${token}`;
  yield givenToken;
}

function keepTokensOf(game: Game): Game {
  const keep = (token: string | undefined): void => {
    keepToken(token);
    playAsGuest(isGuest(token) ? token : undefined);
  };
  keep(game.token);
  game.on("token", async (token) => {
    const { world } = factsOf(token);
    // Another world has taken the address, and has made a new guest for want of the one that it knows.
    const known = world === factsOf(keptToken()).world ? undefined : (await idleGuests(world).next()).value;
    keep(known ?? token);
    if (known) location.reload();
  });
  return game;
}

/** Joins the server that served the page. */
export async function join(lag: Lag): Promise<Game> {
  const attempt = (token?: string): Promise<Game> =>
    connect<ViewerGame>(new URL(".", location.href).href, { token, WebSocket: laggingWebSocket(lag) });
  let refusal: unknown;
  for await (const token of tokensToTry()) {
    try {
      return keepTokensOf(await attempt(token));
    } catch (error) {
      const { code } = error as { code?: string };
      // A ban on one guest does not keep the owner out.
      if (code !== "unauthorized" && !(code === "banned" && givenToken)) throw error;
      refusal = error;
    }
  }
  throw refusal;
}
