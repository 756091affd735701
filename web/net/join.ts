import { connect, type SocketClient } from "wayfare/client";
import type { ViewerGame } from "wayfare/server";
import { type Lag, laggingWebSocket } from "./lag.ts";
import { givenToken, keepToken, keptToken } from "./token.ts";

export type Game = SocketClient<ViewerGame>;

/** Joins the server that served the page. */
export async function join(lag: Lag): Promise<Game> {
  const attempt = (token?: string): Promise<Game> =>
    connect<ViewerGame>(new URL(".", location.href).href, { token, WebSocket: laggingWebSocket(lag) });
  const kept = keptToken();
  const game = await attempt(givenToken ?? kept).catch((error: { code?: string }) => {
    if (givenToken || !kept || error.code !== "unauthorized") throw error;
    return attempt();
  });
  const keep = (): void => keepToken(game.token);
  keep();
  game.on("token", keep);
  return game;
}
