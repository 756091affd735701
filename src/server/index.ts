export type { Preview as JourneyPreview } from "../sim/journeys/previews.ts";
export type { Admins, Audience } from "./access/admission.ts";
export type { Authenticate, KnownToken, SignIn, SignInRefusal, SignInResult } from "./access/sign-in.ts";
export type { Graph as InspectionGraph, Inspection, InspectionRequest } from "./addons/inspector/inspection.ts";
export type { ReplayChunk, ReplayControl, ReplayFrame } from "./addons/recording/replay-frame.ts";
export type { ViewerGame } from "./addons/viewer/viewer-messages.ts";
export { defineWorld } from "./define-world.ts";
export type {
  Addon,
  AddonClient,
  AddonHandlers,
  AddonSession,
  AddonZoneContext,
  AddonZoneHooks,
  Observer,
  ObserverContext,
} from "./game/addon.ts";
export type {
  AccountNews,
  AddonLog,
  AddonRequest,
  AddonRoute,
  AddonServerContext,
  Caller,
  Gate,
} from "./game/addon-server.ts";
export type {
  ApiLimits,
  CollectionOptions,
  CompanionOptions,
  SchemaIssue,
  ValueSchema,
  Verdict as SchemaVerdict,
} from "./game/companion-options.ts";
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
export type {
  JourneyNews,
  JourneyOrder as EntityOrder,
  OwnedEntities,
  OwnedEntity as EntityView,
} from "./game/owned-entities.ts";
export type { Ground, Player, Realm, ResetResult } from "./game/player.ts";
export {
  defineService,
  defineTracker,
  type ServiceContext,
  type ServiceDefinition,
  type TrackerContext,
  type TrackerDefinition,
} from "./game/service.ts";
export type { GuideStep, JournalLine, PlayerViewer, ViewerAction } from "./game/viewer-values.ts";
export type {
  CallContext,
  CallHandler,
  Instancing,
  LoadContext,
  MapDefinition,
  Portal,
  ViewerHooks,
  World,
  WorldDefinition,
} from "./game/world.ts";
export type { Limits } from "./gateway/limits.ts";
export type { Logger, ServerOptions } from "./server-options.ts";
export { startServer } from "./start-on-demand.ts";
export type { Server } from "./start-server.ts";
export type {
  EntryDeletion,
  EntryWrite,
  NotebookEntry,
  NotebookPage,
  NotebookResult,
  NotebookStore,
} from "./store/notebook-store.ts";
export type { StoredJourneyEnd } from "./store/store.ts";
