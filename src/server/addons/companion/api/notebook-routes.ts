import { z } from "zod";
import * as schemas from "../../../../companion/schemas.ts";
import type { EntryDeletion } from "../../../store/notebook-store.ts";
import type { Api, ApiContext } from "./api-context.ts";
import { pageLimit, type RepeatableRequest, repeatable, requestIdOf, whole } from "./parameters.ts";

const tags = ["Notebook"];
const params = z.object({ collection: schemas.key, key: schemas.key });
const querystring = z.object({
  revision: whole(0).optional().describe("The revision that the entry must have, or 0 if there must be none."),
});
const writing = { tags, params, querystring, headers: repeatable, response: { 200: schemas.receipt } };
const anyValue = z
  .union([schemas.route, schemas.mark, z.unknown()])
  .describe("A route, a mark, any JSON for a preference, or what the game's own collection takes.");

interface Write extends RepeatableRequest {
  params: z.infer<typeof params>;
  query: z.infer<typeof querystring>;
}

function targetOf(request: Write): EntryDeletion {
  const { account, params, query } = request;
  return { account, ...params, expectedRevision: query.revision, requestId: requestIdOf(request) };
}

export function addNotebookRoutes(api: Api, { notebooks }: ApiContext): void {
  api.get(
    "/notebook",
    { schema: { tags, summary: "The collections, and each one's last number", response: { 200: schemas.revisions } } },
    ({ account }) => notebooks.revisions(account),
  );

  api.get(
    "/notebook/:collection",
    {
      schema: {
        tags,
        summary: "A collection's entries, by key",
        params: params.pick({ collection: true }),
        querystring: z.object({ cursor: schemas.key.optional(), limit: pageLimit }),
        response: { 200: schemas.entryPage },
      },
    },
    async ({ account, params, query: { cursor, limit } }) => {
      const { revision, entries, more } = await notebooks.list(account, params.collection, { after: cursor, limit });
      return { revision, entries, cursor: more ? entries.at(-1)?.key : undefined };
    },
  );

  api.get(
    "/notebook/:collection/:key",
    { schema: { tags, summary: "One entry", params, response: { 200: schemas.entry } } },
    ({ account, params }) => notebooks.read(account, params.collection, params.key),
  );

  api.put(
    "/notebook/:collection/:key",
    {
      schema: { ...writing, summary: "Keep a value" },
      // The body is checked by its collection's schema, which the address chooses.
      config: { documentedBody: anyValue },
    },
    (request) => notebooks.put(targetOf(request), request.body),
  );

  api.delete("/notebook/:collection/:key", { schema: { ...writing, summary: "Forget an entry" } }, (request) =>
    notebooks.delete(targetOf(request)),
  );
}
