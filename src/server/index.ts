export type { Limits } from "./gateway/limits.ts";
export { type Server, type ServerOptions, startServer } from "./start-server.ts";
export type { GuideStep, ViewerGame } from "./viewer-messages.ts";
export {
  defineWorld,
  type Ground,
  type LoadContext,
  type MapDefinition,
  type Player,
  type World,
  type WorldDefinition,
} from "./world.ts";
