// What every request passes before its body is read: its page's origin, its token, and the rate limits.

import rateLimit from "@fastify/rate-limit";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { Gate } from "../../../game/addon-server.ts";
import { pastLimit } from "../notebook/refusals.ts";
import type { Api, ApiContext, Rate } from "./api-context.ts";

const RATES: Rate[] = ["requestsPerMinute", "previewsPerMinute", "tilesPerMinute", "pairingsPerMinute"];
const PREFLIGHT_HEADERS = {
  "access-control-allow-methods": "GET, PUT, POST, DELETE",
  "access-control-allow-headers": "authorization, content-type, idempotency-key, last-event-id",
  "access-control-max-age": "7200",
};

function checkOrigin({ raw, headers: { origin } }: FastifyRequest, reply: FastifyReply, gate: Gate): void {
  reply.headers({ vary: "origin, authorization", "cache-control": "no-store" });
  if (origin === undefined) return;
  gate.requireOrigin(raw);
  reply.headers({ "access-control-allow-origin": origin, "access-control-expose-headers": "retry-after" });
}

/** A route needs a token unless its schema says `security: []`, so the OpenAPI document cannot be wrong about that. */
export async function guard(api: Api, { gate, limits }: ApiContext): Promise<void> {
  await api.register(rateLimit, { global: false });
  const keyGenerator = ({ account, raw }: FastifyRequest): string =>
    account ? `@${account}` : (gate.addressOf(raw) ?? "this machine");
  const meters = Object.fromEntries(
    RATES.map((rate) => [rate, api.createRateLimit({ max: limits[rate], timeWindow: 60_000, keyGenerator })]),
  );

  api.decorateRequest("account", "");
  api.addHook("onRequest", async (request, reply) => {
    const { schema, config } = request.routeOptions;
    checkOrigin(request, reply, gate);
    if (schema?.security?.length !== 0) request.account = (await gate.identify(request.raw)).account;
    const name = config.rate ?? "requestsPerMinute";
    const count = await meters[name](request);
    if (count.isAllowed || !count.isExceeded) return;
    reply.header("retry-after", count.ttlInSeconds);
    throw pastLimit(429, "rate-limit", { name, value: count.max }, `Too many: try again in ${count.ttlInSeconds} s.`);
  });
  api.options("/*", { schema: { hide: true, security: [] } }, (_request, reply) =>
    reply.code(204).headers(PREFLIGHT_HEADERS).send(),
  );
}
