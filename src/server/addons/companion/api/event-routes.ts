import { PassThrough } from "node:stream";
import type { FastifyRequest } from "fastify";
import { z } from "zod";
import type { StreamEvents } from "../../../../companion/api-types.ts";
import { HEARTBEAT_MS } from "../../../../companion/limits.ts";
import { pastLimit } from "../notebook/refusals.ts";
import type { Api, ApiContext } from "./api-context.ts";
import { publicEnd } from "./journey-routes.ts";
import { whole } from "./parameters.ts";

/** A reader this far behind is cut off. It reconnects, and catches up from the store. */
const MAX_BACKLOG_BYTES = 4e6;

const afterEnd = whole(0).optional().describe("The number of the last journey end that was seen.");
const events = {
  description: 'Server-sent events: "heartbeat", "notebook", "progress" and "journey-end", each with JSON as its data.',
  content: { "text/event-stream": { schema: z.instanceof(PassThrough).meta({ type: "string" }) } },
};

/** Writes the account's events until the stream closes. */
function relay(stream: PassThrough, request: FastifyRequest, after: number, context: ApiContext): void {
  const { entities, notebooks, gate } = context;
  const { account } = request;
  const send = (name: keyof StreamEvents, json: string, id?: number): void => {
    if (stream.writableLength > MAX_BACKLOG_BYTES) stream.destroy();
    if (stream.writable) stream.write(`${id === undefined ? "" : `id: ${id}\n`}event: ${name}\ndata: ${json}\n\n`);
  };
  // The token is checked again, so that a stream does not outlive it. Whoever reconnects is told what is wrong.
  const beat = (): Promise<unknown> =>
    gate
      .identify(request.raw)
      .then(() => notebooks.revisions(account))
      .then(
        (revisions) => send("heartbeat", JSON.stringify(revisions)),
        () => stream.end(),
      );

  const beating = setInterval(beat, HEARTBEAT_MS);
  const stops = [
    () => clearInterval(beating),
    context.news.subscribe(account, (change) => send("notebook", change as string)),
    gate.onDismissal(account, beat),
    entities.watch(account, after, (news) => {
      if (news.type === "progress") send("progress", JSON.stringify({ entities: news.entities }));
      else send("journey-end", JSON.stringify(publicEnd(news.end)), news.end.number);
    }),
  ];
  stream.once("close", () => {
    for (const stop of stops) stop();
  });
  void beat();
}

export function addEventRoutes(api: Api, context: ApiContext): void {
  const open = new Map<string, Set<PassThrough>>();

  function openStream(account: string): PassThrough {
    const streams = open.get(account) ?? new Set();
    const limit = { name: "streams", value: context.limits.streams };
    if (streams.size >= limit.value) throw pastLimit(429, "too-many-streams", limit, "Close another stream first.");
    const stream = new PassThrough();
    open.set(account, streams.add(stream));
    return stream.once("close", () => {
      streams.delete(stream);
      if (streams.size === 0) open.delete(account);
    });
  }

  api.addHook("preClose", async () => {
    for (const streams of open.values()) for (const stream of streams) stream.end();
  });

  api.get(
    "/events",
    {
      exposeHeadRoute: false,
      schema: {
        tags: ["Events"],
        summary: "Notebook changes, journey progress and journey ends, as they happen",
        querystring: z.object({ after: afterEnd }),
        headers: z.looseObject({ "last-event-id": afterEnd }),
        response: { 200: events },
      },
    },
    async (request, reply) => {
      const { account, headers, query } = request;
      const seen = headers["last-event-id"] ?? query.after ?? 0;
      // A number that this store never gave is from before a restore, and would hide the ends that are to come.
      const known = seen > 0 && (await context.entities.journeyEndsOf(account, seen - 1)).length > 0;
      const stream = openStream(account);
      relay(stream, request, known ? seen : 0, context);
      reply.raw.once("close", () => stream.destroy());
      if (request.raw.socket.destroyed) stream.destroy();
      return reply.type("text/event-stream; charset=utf-8").header("x-accel-buffering", "no").send(stream);
    },
  );
}
