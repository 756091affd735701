import { z } from "zod";
import { WayfareError } from "../../../../base/errors.ts";
import type { JourneyOrder as GivenOrder, JourneyEnd, Route } from "../../../../companion/api-types.ts";
import { ProblemError } from "../../../../companion/problem-error.ts";
import * as schemas from "../../../../companion/schemas.ts";
import type { JourneyOrder } from "../../../game/owned-entities.ts";
import type { StoredJourneyEnd } from "../../../store/store.ts";
import { wrongFields } from "../notebook/refusals.ts";
import type { Api, ApiContext } from "./api-context.ts";
import { pageLimit, repeatable, requestIdOf, whole } from "./parameters.ts";

const tags = ["Journeys"];
const params = z.object({ id: whole(0) });

export function publicEnd({ owner: _, ...end }: StoredJourneyEnd): JourneyEnd {
  return end;
}

/** The zone's refusal of a waypoint is about the body, and starts with the field's name. */
function blameWaypoint(error: unknown): never {
  const [field] = (error instanceof WayfareError && /^waypoints\[\d+\](\.\w+)?/.exec(error.message)) || [];
  if (field === undefined) throw error;
  const { code, message } = error as WayfareError;
  throw new ProblemError(400, code, message, { errors: [{ field, detail: message }] });
}

export function addJourneyRoutes(api: Api, { entities, notebooks }: ApiContext): void {
  /** A saved route is looked up here, so that no tick reads the store. */
  async function resolve(account: string, { waypoints = [], ...order }: GivenOrder): Promise<JourneyOrder> {
    if (order.route === undefined) return { ...order, waypoints };
    const saved = (await notebooks.read(account, "routes", order.route)).value as Route;
    return { ...order, waypoints: saved.waypoints, name: order.name ?? saved.name };
  }

  api.get(
    "/entities",
    {
      schema: {
        tags,
        summary: "The account's entities, by id",
        querystring: z.object({ cursor: whole(0).optional(), limit: pageLimit }),
        response: { 200: schemas.entityPage },
      },
    },
    async ({ account, query: { cursor, limit } }) => {
      const found = await entities.entitiesOf(account, { after: cursor, limit: limit + 1 });
      return { entities: found.slice(0, limit), cursor: found[limit] && String(found[limit - 1].id) };
    },
  );

  api.get(
    "/entities/:id",
    { schema: { tags, summary: "One entity", params, response: { 200: schemas.entity } } },
    ({ account, params }) => entities.entity(account, params.id),
  );

  api.get(
    "/entities/:id/journey",
    {
      schema: {
        tags,
        summary: "An entity's journey, with the way ahead and the time left",
        params,
        response: { 200: schemas.entity.pick({ journey: true }) },
      },
    },
    ({ account, params }) => entities.entity(account, params.id),
  );

  api.put(
    "/entities/:id/journey",
    {
      schema: {
        tags,
        summary: "Send an entity on a journey",
        params,
        headers: repeatable,
        body: schemas.order,
        response: { 200: schemas.entity },
      },
    },
    async (request) => {
      const { account, params, body } = request;
      const key = requestIdOf(request);
      if (body.append && key === undefined)
        throw wrongFields("append", [{ message: "It needs an Idempotency-Key header, or a repeat would add twice" }]);
      return entities.order(account, params.id, await resolve(account, body), key).catch(blameWaypoint);
    },
  );

  api.delete(
    "/entities/:id/journey",
    { schema: { tags, summary: "Stop an entity", params, headers: repeatable, response: { 200: schemas.entity } } },
    (request) => entities.stop(request.account, request.params.id, requestIdOf(request)),
  );

  api.post(
    "/entities/:id/preview",
    {
      config: { rate: "previewsPerMinute" },
      schema: {
        tags,
        summary: "The way that an order would take, by what the account believes",
        params,
        body: schemas.order,
        response: { 200: schemas.preview },
      },
    },
    async ({ account, params, body }, reply) => {
      const gone = new AbortController();
      reply.raw.once("close", () => gone.abort());
      return entities.preview(account, params.id, await resolve(account, body), gone.signal).catch(blameWaypoint);
    },
  );

  api.get(
    "/journey-ends",
    {
      schema: {
        tags,
        summary: "The account's latest journey ends, oldest first",
        querystring: z.object({ after: whole(0).default(0) }),
        response: { 200: z.object({ ends: z.array(schemas.journeyEnd) }) },
      },
    },
    async ({ account, query }) => ({
      ends: (await entities.journeyEndsOf(account, query.after)).map(publicEnd),
    }),
  );
}
