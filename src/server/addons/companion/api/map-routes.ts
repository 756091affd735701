import { z } from "zod";
import { MAX_NAME_LENGTH, MAX_TILE_LEVEL } from "../../../../companion/limits.ts";
import * as schemas from "../../../../companion/schemas.ts";
import type { Api, ApiContext } from "./api-context.ts";
import { whole } from "./parameters.ts";

const MAX_TILE_INDEX = 2 ** 24;

const tags = ["Maps"];
const params = z.object({ map: z.string().max(MAX_NAME_LENGTH) });
const index = whole(-MAX_TILE_INDEX, MAX_TILE_INDEX);
const picture = z.instanceof(Buffer).meta({ type: "string", contentMediaType: "image/png" });
const BYTES = "application/octet-stream";
const file = z.instanceof(Buffer).meta({ type: "string", contentMediaType: BYTES });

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
        summary: "One of the files that a map's drawing lists",
        params: params.extend({ index: whole(0, MAX_TILE_INDEX) }),
        response: {
          200: { description: "Empty where it is missing.", content: { [BYTES]: { schema: file } } },
        },
      },
    },
    async ({ account, params }, reply) => {
      const bytes = await charts.drawingFile(account, params.map, params.index);
      return reply.type(BYTES).send(bytes);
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
