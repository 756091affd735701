import type { IncomingMessage, ServerResponse } from "node:http";
import type { FastifyBaseLogger, FastifyInstance, RawServerDefault } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import type { ZodType } from "zod";
import type { AdmissionRules } from "../../../access/admission.ts";
import type { Platform } from "../../../cluster/platform.ts";
import type { NotebookStore } from "../../../store/notebook-store.ts";
import type { Notebooks } from "../notebook/notebooks.ts";
import type { WorldAccess } from "../world-access.ts";
import type { ChartCache } from "./chart-cache.ts";
import type { ApiLimits, CompanionRules } from "./companion-options.ts";

export type Rate = Exclude<keyof ApiLimits, "streams">;

declare module "fastify" {
  interface FastifyRequest {
    /** Whose request it is. Empty on a route that needs no token. */
    account: string;
  }
  interface FastifyContextConfig {
    /** Default "requestsPerMinute". */
    rate?: Rate;
    /** For the OpenAPI document, where the handler checks the body itself. */
    documentedBody?: ZodType;
  }
}

export type Api = FastifyInstance<
  RawServerDefault,
  IncomingMessage,
  ServerResponse,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** What the API needs of the server. */
export interface ApiParts {
  platform: Platform;
  notebookStore: NotebookStore;
  access: WorldAccess;
  rules: AdmissionRules;
}

/** What each group of routes is given. */
export interface ApiContext extends ApiParts, CompanionRules {
  notebooks: Notebooks;
  charts: ChartCache;
}
