import type { ServerOptions } from "./server-options.ts";
import type { Server } from "./start-server.ts";

/** Loads a game, runs it, and serves it with the viewer. Resolves once players can join. */
export async function startServer(options: ServerOptions): Promise<Server> {
  // Every worker imports this entry point for `defineWorld`, and would start far later if HTTP came with it.
  return (await import("./start-server.ts")).startServer(options);
}
