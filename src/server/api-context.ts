import type { IncomingMessage } from "node:http";
import type { Visitor } from "./messages.ts";
import type { OpenStore } from "./store/open-store.ts";
import type { Surroundings } from "./surroundings.ts";
import type { Tokens } from "./tokens.ts";
import type { WorldAccess } from "./world-access.ts";

/** What the routes of the HTTP API are handed. `world` is the game's definition. */
export interface ApiContext extends Surroundings {
  store: OpenStore;
  access: WorldAccess;
  tokens: Tokens;
  /** Other sites whose pages may call. */
  origins: readonly string[];
  /** Rejects with "unauthorized" or "forbidden-origin". */
  authenticate(request: IncomingMessage): Promise<Visitor>;
}
