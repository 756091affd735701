import type { FastifyInstance } from "fastify";
import { serializerCompiler, type ZodTypeProvider } from "fastify-type-provider-zod";
import { API_PATH } from "../../../../companion/limits.ts";
import { type AccountEvent, subjects } from "../../../cluster/messages.ts";
import { hasCode } from "../../../cluster/requests.ts";
import { findMap, zoneNameOf } from "../../../game/units.ts";
import { Notebooks } from "../notebook/notebooks.ts";
import { addAccountRoutes } from "./account-routes.ts";
import type { ApiContext, ApiParts } from "./api-context.ts";
import { ChartCache } from "./chart-cache.ts";
import { readCompanionOptions } from "./companion-options.ts";
import { addEventRoutes } from "./event-routes.ts";
import { guard } from "./guards.ts";
import { addJourneyRoutes } from "./journey-routes.ts";
import { readJsonBodies } from "./json-body.ts";
import { addMapRoutes } from "./map-routes.ts";
import { addNotebookRoutes } from "./notebook-routes.ts";
import { describeApi } from "./open-api.ts";
import { answerWithProblems } from "./problems.ts";

function contextOf(parts: ApiParts): ApiContext {
  const { platform, access, notebookStore } = parts;
  const { world, clock, bus } = platform;
  const options = readCompanionOptions(world.companion);
  const charts = new ChartCache(access, clock);
  const notebooks = new Notebooks({
    store: notebookStore,
    collections: options.collections,
    announce(account, change) {
      // As text, because a bus need not carry every key that JSON can hold.
      const event: AccountEvent = { type: "notebook", change: JSON.stringify(change) };
      bus.publish(subjects.account(account), event);
    },
    hasMap: (map) => findMap(world, map) !== undefined,
    async placesOn(account, given) {
      const [first] = given === undefined ? await platform.store.entitiesOf(account, 0, 1) : [];
      const map = given ?? (first ? zoneNameOf(first.zone).map : world.newAccount.map);
      // A route may lead to a map that the account cannot see yet. That end goes by its coordinates.
      return charts.chart(account, map).then(
        ({ places }) => places,
        (error: unknown) => (hasCode(error, "unknown-map") ? [] : Promise.reject(error)),
      );
    },
  });
  return { ...parts, ...options, charts, notebooks };
}

/** Adds the phone's page, and the HTTP API under /api/v1. It keeps nothing that matters, so any gateway can serve any request. */
export async function mountApi(site: FastifyInstance, parts: ApiParts): Promise<void> {
  const context = contextOf(parts);
  const { world, log } = parts.platform;
  site.get("/companion", (_request, reply) => reply.sendFile("companion.html"));
  // The page's files are named relative to it.
  site.get("/companion/", (_request, reply) => reply.redirect("../companion", 308));
  await site.register(
    async (scope) => {
      const api = scope.withTypeProvider<ZodTypeProvider>();
      api.setSerializerCompiler(serializerCompiler);
      readJsonBodies(api);
      answerWithProblems(api, log);
      await guard(api, context);
      await describeApi(api, world.title ?? "Wayfare");
      for (const add of [addAccountRoutes, addJourneyRoutes, addNotebookRoutes, addMapRoutes, addEventRoutes])
        add(api, context);
    },
    { prefix: API_PATH },
  );
}
