export type { Admins, Audience, Authenticate, Caller } from "./access/admission.ts";
export type { ApiLimits, CompanionOptions } from "./addons/companion/api/companion-options.ts";
export type {
  CollectionOptions,
  SchemaIssue,
  ValueSchema,
  Verdict as SchemaVerdict,
} from "./addons/companion/notebook/collections.ts";
export type { Graph as InspectionGraph, Inspection, InspectionRequest } from "./addons/inspector/inspection.ts";
export type { ReplayChunk, ReplayControl, ReplayScene } from "./addons/recording/scene.ts";
export type { GuideStep, JournalLine, ViewerAction, ViewerGame } from "./addons/viewer/viewer-messages.ts";
export {
  defineService,
  defineTracker,
  type ServiceContext,
  type ServiceDefinition,
  type TrackerContext,
  type TrackerDefinition,
} from "./game/service.ts";
export {
  type CallContext,
  type CallHandler,
  defineWorld,
  type Ground,
  type Instancing,
  type LoadContext,
  type MapDefinition,
  type Player,
  type Portal,
  type Realm,
  type ResetResult,
  type ViewerHooks,
  type World,
  type WorldDefinition,
} from "./game/world.ts";
export type { Limits } from "./gateway/limits.ts";
export type { Logger, ServerOptions } from "./server-options.ts";
export { startServer } from "./start-on-demand.ts";
export type { Server } from "./start-server.ts";
