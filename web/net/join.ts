import { connect, type SocketClient } from "wayfare/client";
import type { ViewerGame } from "wayfare/server";
import { type Lag, laggingWebSocket } from "./lag.ts";

export type Game = SocketClient<ViewerGame>;

const TOKEN_KEY = "wayfare-token";

/** A token may come after the # of the address, which a browser never sends. It is wiped from there at once. */
function takeGivenToken(): string | undefined {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) history.replaceState(null, "", location.pathname + location.search);
  return token ?? undefined;
}

/** Joins the server that served the page. Each tab keeps its own token, so a reload resumes and a new tab is a new guest. */
export async function join(lag: Lag): Promise<Game> {
  const attempt = (token?: string): Promise<Game> =>
    connect<ViewerGame>(new URL(".", location.href).href, { token, WebSocket: laggingWebSocket(lag) });
  const given = takeGivenToken();
  const kept = sessionStorage.getItem(TOKEN_KEY) || undefined;
  const game = await attempt(given ?? kept).catch((error: { code?: string }) => {
    if (given || !kept || error.code !== "unauthorized") throw error;
    return attempt();
  });
  const keep = (): void => sessionStorage.setItem(TOKEN_KEY, game.token ?? "");
  keep();
  game.on("token", keep);
  return game;
}
