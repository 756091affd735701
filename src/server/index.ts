export type { Admins, Audience } from "./access/admission.ts";
export type { Authenticate, KnownToken, SignIn, SignInRefusal, SignInResult } from "./access/sign-in.ts";
export type { ApiLimits, CompanionOptions } from "./addons/companion/api/companion-options.ts";
export type {
  CollectionOptions,
  SchemaIssue,
  ValueSchema,
  Verdict as SchemaVerdict,
} from "./addons/companion/notebook/collections.ts";
export type { Graph as InspectionGraph, Inspection, InspectionRequest } from "./addons/inspector/inspection.ts";
export type { ReplayChunk, ReplayControl, ReplayFrame } from "./addons/recording/replay-frame.ts";
export type { GuideStep, JournalLine, ViewerAction, ViewerGame, ViewerHooks } from "./addons/viewer/viewer-messages.ts";
export { defineWorld } from "./define-world.ts";
export type {
  Addon,
  AddonClient,
  AddonHandlers,
  AddonLog,
  AddonRequest,
  AddonRoute,
  AddonServerContext,
  AddonSession,
  AddonZoneContext,
  AddonZoneHooks,
  Observer,
  ObserverContext,
} from "./game/addon.ts";
export type {
  MigratedCall,
  MigratedEntity,
  MigratedService,
  MigratedTimer,
  MigratedTracker,
  MigratedZone,
  Migration,
  Renamed,
} from "./game/migration.ts";
export type {
  AccountExport,
  Administration,
  AuditEntry,
  Ban,
  BanOptions,
  Claims,
  ExportedEntity,
  Fault,
  NodeStatus,
  OnlinePlayer,
  Operations,
  TickSample,
  UnitStatus,
  Whereabouts,
  WorldStatus,
} from "./game/operations.ts";
export type { Ground, Player, Realm, ResetResult } from "./game/player.ts";
export {
  defineService,
  defineTracker,
  type ServiceContext,
  type ServiceDefinition,
  type TrackerContext,
  type TrackerDefinition,
} from "./game/service.ts";
export type {
  CallContext,
  CallHandler,
  Instancing,
  LoadContext,
  MapDefinition,
  Portal,
  World,
  WorldDefinition,
} from "./game/world.ts";
export type { Limits } from "./gateway/limits.ts";
export type { Logger, ServerOptions } from "./server-options.ts";
export { startServer } from "./start-on-demand.ts";
export type { Server } from "./start-server.ts";
