export type { CompanionOptions } from "./api/companion-options.ts";
export type { Limits } from "./gateway/limits.ts";
export type { Inspection, InspectionRequest } from "./inspector/inspection.ts";
export type { ReplayChunk, ReplayControl, ReplayScene } from "./recording/scene.ts";
export type { Logger, ServerOptions } from "./server-options.ts";
export {
  defineService,
  defineTracker,
  type ServiceContext,
  type ServiceDefinition,
  type TrackerContext,
  type TrackerDefinition,
} from "./service.ts";
export { startServer } from "./start-on-demand.ts";
export type { Server } from "./start-server.ts";
export type { GuideStep, JournalLine, ViewerAction, ViewerGame } from "./viewer-messages.ts";
export {
  defineWorld,
  type Ground,
  type Instancing,
  type LoadContext,
  type MapDefinition,
  type Player,
  type Portal,
  type Realm,
  type ViewerHooks,
  type World,
  type WorldDefinition,
} from "./world.ts";
