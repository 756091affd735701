import { maxHeaderSize } from "node:http";
import createFastify from "fastify";
import { serializerCompiler, type ZodTypeProvider } from "fastify-type-provider-zod";
import { API_PATH } from "../../../../companion/limits.ts";
import { encodeNotice } from "../../../../protocol/notices.ts";
import { hasCode } from "../../../cluster/requests.ts";
import type { AddonServerContext } from "../../../game/addon-server.ts";
import { findMap, zoneNameOf } from "../../../game/units.ts";
import type { WorldDefinition } from "../../../game/world.ts";
import { MapAccess } from "../map-access.ts";
import { Notebooks } from "../notebook/notebooks.ts";
import { addAccountRoutes } from "./account-routes.ts";
import type { ApiContext } from "./api-context.ts";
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

function contextOf(world: WorldDefinition, server: AddonServerContext): ApiContext {
  const { gate, entities, news, notebooks: notebookStore } = server;
  const options = readCompanionOptions(world.companion);
  const maps = new MapAccess(world, server);
  const charts = new ChartCache(maps);
  const notebooks = new Notebooks({
    store: notebookStore,
    collections: options.collections,
    announce(account, written) {
      // As text, because a bus need not carry every key that JSON can hold.
      const change = JSON.stringify(written);
      news.publish(account, change);
      news.sendNotice(account, encodeNotice({ type: "notebook", change }));
    },
    hasMap: (map) => findMap(world, map) !== undefined,
    async placesOn(account, given) {
      const map = given ?? zoneNameOf(await server.zoneOf(account)).map;
      // A route may lead to a map that the account cannot see yet. That end goes by its coordinates.
      return charts.chart(account, map).then(
        ({ places }) => places,
        (error: unknown) => (hasCode(error, "unknown-map") ? [] : Promise.reject(error)),
      );
    },
  });
  const stationaryKinds = Object.entries(world.kinds).flatMap(([name, { speed, maxSpeed = speed }]) =>
    maxSpeed === 0 ? [name] : [],
  );
  const title = world.title ?? "Wayfare";
  return { ...options, title, stationaryKinds, gate, entities, news, notebookStore, maps, charts, notebooks };
}

/** Adds the phone's page, and the HTTP API under /api/v1. It keeps nothing that matters, so any gateway can serve any request. */
export async function mountApi(world: WorldDefinition, server: AddonServerContext): Promise<void> {
  const context = contextOf(world, server);
  // The routes' own schemas refuse a long parameter, and say why.
  const app = createFastify({ routerOptions: { maxParamLength: maxHeaderSize } });
  server.onClose(() => app.close());
  await app.register(
    async (scope) => {
      const api = scope.withTypeProvider<ZodTypeProvider>();
      api.setSerializerCompiler(serializerCompiler);
      readJsonBodies(api);
      answerWithProblems(api, server.log);
      await guard(api, context);
      await describeApi(api, context.title);
      for (const add of [addAccountRoutes, addJourneyRoutes, addNotebookRoutes, addMapRoutes, addEventRoutes])
        add(api, context);
    },
    { prefix: API_PATH },
  );
  await app.ready();
  server.mount(API_PATH, (request, response) => app.routing(request, response));
  server.page("/companion", "companion.html");
}
