import { z } from "zod";
import { MAX_DRAWING_FILES, MAX_NAME_LENGTH, MAX_TILE_LEVEL } from "../../../../companion/limits.ts";
import * as schemas from "../../../../companion/schemas.ts";
import type { Api, ApiContext } from "./api-context.ts";
import { whole } from "./parameters.ts";

const MAX_TILE_INDEX = 2 ** 24;

const tags = ["Maps"];
const params = z.object({ map: z.string().max(MAX_NAME_LENGTH) });
const index = whole(-MAX_TILE_INDEX, MAX_TILE_INDEX);
const picture = z.instanceof(Buffer).meta({ type: "string", contentMediaType: "image/png" });
const FORM = "multipart/form-data";
const form = z.instanceof(Buffer).meta({ type: "string", contentMediaType: FORM });

export function addMapRoutes(api: Api, { charts, entities }: ApiContext): void {
  api.get(
    "/maps/:map",
    { schema: { tags, summary: "A map's bounds, places and roads", params, response: { 200: schemas.chart } } },
    ({ account, params }) => charts.chart(account, params.map),
  );

  api.get(
    "/maps/:map/places",
    { schema: { tags, summary: "A map's named places", params, response: { 200: schemas.places } } },
    ({ account, params }) => charts.chart(account, params.map),
  );

  api.get(
    "/maps/:map/tiles/:level/:x/:y",
    {
      config: { rate: "tilesPerMinute" },
      schema: {
        tags,
        summary: "A picture of a map's relief as it was made, without edits",
        params: params.extend({ level: whole(0, MAX_TILE_LEVEL), x: index, y: index }),
        response: {
          200: {
            description: "256 pixels a side, each 2^level metres.",
            content: { "image/png": { schema: picture } },
          },
        },
      },
    },
    async ({ account, params: { map, ...tile } }, reply) => {
      const png = await charts.tile(account, map, tile, () => !reply.raw.destroyed);
      return reply.type("image/png").header("cache-control", "private, max-age=300").send(png);
    },
  );

  api.get(
    "/maps/:map/drawing",
    {
      config: { rate: "tilesPerMinute" },
      schema: {
        tags,
        summary: "How a map looks in its editor",
        params,
        response: {
          200: {
            description: "A `Drawing` of wayfare/maps, or null for a map without one. It is always packed with gzip.",
            content: { "application/json": { schema: z.unknown() } },
          },
        },
      },
    },
    async ({ account, params }, reply) => {
      const packed = await charts.drawing(account, params.map);
      return reply.type("application/json").header("content-encoding", "gzip").send(packed);
    },
  );

  api.get(
    "/maps/:map/drawing/files/:index",
    {
      config: { rate: "tilesPerMinute" },
      schema: {
        tags,
        summary: "Files that a map's drawing lists, from this one on",
        querystring: z.object({ count: whole(1, MAX_DRAWING_FILES).default(1) }),
        params: params.extend({ index: whole(0, MAX_TILE_INDEX) }),
        response: {
          200: {
            description: "A part for each, empty where it is missing. Large files come fewer at a time.",
            content: { [FORM]: { schema: form } },
          },
        },
      },
    },
    async ({ account, params, query }, reply) => {
      const parts = new FormData();
      for (const file of await charts.drawingFiles(account, params.map, params.index, query.count))
        parts.append("file", new Blob([file as Buffer<ArrayBuffer>]));
      const answer = new Response(parts);
      return reply.type(answer.headers.get("content-type") as string).send(Buffer.from(await answer.arrayBuffer()));
    },
  );

  api.get(
    "/blockages",
    {
      schema: {
        tags,
        summary: "The road edges that the account believes blocked",
        response: { 200: z.object({ blockages: z.array(schemas.blockage) }) },
      },
    },
    async ({ account }) => ({ blockages: await entities.beliefsOf(account) }),
  );
}
