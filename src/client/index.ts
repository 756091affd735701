export type { ErrorCode } from "../base/error-codes.ts";
export { WayfareError } from "../base/errors.ts";
export type { Point, Waypoint } from "../base/point.ts";
export type { AheadPoint, JourneyView } from "../protocol/journey-view.ts";
export type { OrderEnd } from "../protocol/order-end.ts";
export type { GameTypes } from "../protocol/values/game-types.ts";
export type { Action } from "../protocol/values/value-type.ts";
export type {
  ChunkChange,
  Client,
  ClientEntity,
  ClientEvents,
  ClientKind,
  ClientOptions,
  ClientTerrain,
  ClientTravelOptions,
  Controls,
  DrawingOptions,
  DrawnEntity,
  Facing4,
  Facing8,
  Gait,
} from "./client-types.ts";
export { type ConnectionStatus, type ConnectOptions, connect, type SocketClient, type SocketLike } from "./connect.ts";
export { createClient } from "./game-client.ts";
