import { connect, type SocketClient } from "wayfare/client";
import type { ViewerGame } from "wayfare/server";
import { idleGuests, isGuest, playAsGuest } from "./guests.ts";
import { type Lag, laggingWebSocket } from "./lag.ts";
import { givenToken, keepToken, keptToken } from "./token.ts";

export type Game = SocketClient<ViewerGame>;

/** This tab's own, those of the guests that played here before, and last the link's or none, which may make a new guest. */
async function* tokensToTry(): AsyncGenerator<string | undefined> {
  const kept = givenToken ? undefined : keptToken();
  if (kept) yield kept;
  for await (const token of idleGuests(givenToken)) if (token !== kept) yield token;
  yield givenToken;
}

function keepTokensOf(game: Game, joinedWith: string | undefined): Game {
  // The server gives a token only to a guest.
  const asGuest = joinedWith === undefined || game.token !== joinedWith || isGuest(joinedWith);
  let before = joinedWith;
  const keep = (): void => {
    keepToken(game.token);
    if (asGuest && game.token) playAsGuest(game.token, before, givenToken);
    before = game.token;
  };
  keep();
  game.on("token", keep);
  return game;
}

/** Joins the server that served the page. */
export async function join(lag: Lag): Promise<Game> {
  const attempt = (token?: string): Promise<Game> =>
    connect<ViewerGame>(new URL(".", location.href).href, { token, WebSocket: laggingWebSocket(lag) });
  let refusal: unknown;
  for await (const token of tokensToTry()) {
    try {
      return keepTokensOf(await attempt(token), token);
    } catch (error) {
      if ((error as { code?: string }).code !== "unauthorized") throw error;
      refusal = error;
    }
  }
  throw refusal;
}
