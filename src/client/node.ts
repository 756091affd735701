// Node 20 has no WebSocket of its own.
import { WebSocket } from "ws";
import type { GameTypes } from "../protocol/values/game-types.ts";
import { type ConnectOptions, connect as connectWith, type SocketClient } from "./connect.ts";

export * from "./index.ts";

export function connect<Game extends GameTypes = GameTypes>(
  url: string,
  options: ConnectOptions = {},
): Promise<SocketClient<Game>> {
  return connectWith<Game>(url, { ...options, WebSocket: options?.WebSocket ?? WebSocket });
}
