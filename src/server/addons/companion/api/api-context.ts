import type { IncomingMessage, ServerResponse } from "node:http";
import type { FastifyBaseLogger, FastifyInstance, RawServerDefault } from "fastify";
import type { ZodTypeProvider } from "fastify-type-provider-zod";
import type { ZodType } from "zod";
import type { AddonServerContext } from "../../../game/addon-server.ts";
import type { ApiLimits } from "../../../game/companion-options.ts";
import type { MapAccess } from "../map-access.ts";
import type { Notebooks } from "../notebook/notebooks.ts";
import type { ChartCache } from "./chart-cache.ts";
import type { CompanionRules } from "./companion-options.ts";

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

/** What each group of routes is given. */
export interface ApiContext extends Pick<AddonServerContext, "gate" | "entities" | "news">, CompanionRules {
  title: string;
  stationaryKinds: string[];
  maps: MapAccess;
  notebookStore: AddonServerContext["notebooks"];
  notebooks: Notebooks;
  charts: ChartCache;
}
