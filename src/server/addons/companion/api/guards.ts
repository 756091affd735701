// What every request passes before its body is read: its page's origin, its token, and the rate limits.
import type { IncomingMessage } from "node:http";
import rateLimit, { normalizeIP } from "@fastify/rate-limit";
import type { FastifyReply, FastifyRequest } from "fastify";
import { show } from "../../../../base/errors.ts";
import { ProblemError } from "../../../../companion/problem-error.ts";
import { type AdmissionRules, vouch } from "../../../access/admission.ts";
import { isAllowedOrigin } from "../../../access/provenance.ts";
import { isGuest } from "../../../access/tokens.ts";
import { pastLimit } from "../notebook/refusals.ts";
import type { Api, ApiContext, Rate } from "./api-context.ts";

const RATES: Rate[] = ["requestsPerMinute", "previewsPerMinute", "tilesPerMinute", "pairingsPerMinute"];
const PREFLIGHT_HEADERS = {
  "access-control-allow-methods": "GET, PUT, POST, DELETE",
  "access-control-allow-headers": "authorization, content-type, idempotency-key, last-event-id",
  "access-control-max-age": "7200",
};

export function bearerTokenOf({ headers }: IncomingMessage): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
}

/** A guest's token holds from any address, unlike on the socket, so that a guest can pair a phone. */
export async function accountOf(request: IncomingMessage, rules: AdmissionRules): Promise<string> {
  const token = bearerTokenOf(request);
  const vouchedFor = await vouch(rules, token, request);
  if (vouchedFor !== undefined) return vouchedFor;
  const refuse = (message: string): ProblemError => new ProblemError(401, "unauthorized", message);
  if (token === undefined) throw refuse('Send a token, as in "Authorization: Bearer TOKEN".');
  const account = await rules.tokens.accountOf(token);
  if (account === undefined) throw refuse("The token has expired, or is not from this server.");
  if (isGuest(account) && rules.guests === false) throw refuse("This server takes no guests.");
  return account;
}

function checkOrigin({ raw, headers: { origin } }: FastifyRequest, reply: FastifyReply, rules: AdmissionRules): void {
  reply.headers({ vary: "origin, authorization", "cache-control": "no-store" });
  if (origin === undefined) return;
  if (!isAllowedOrigin(raw, rules.origins)) {
    const message = `A page from ${show(origin)} may not use this server. Allow it with --origin, or the origins option.`;
    throw new ProblemError(403, "forbidden-origin", message);
  }
  reply.headers({ "access-control-allow-origin": origin, "access-control-expose-headers": "retry-after" });
}

/** A route needs a token unless its schema says `security: []`, so the OpenAPI document cannot be wrong about that. */
export async function guard(api: Api, { rules, limits }: ApiContext): Promise<void> {
  await api.register(rateLimit, { global: false });
  const keyGenerator = ({ account, ip }: FastifyRequest): string => (account ? `@${account}` : normalizeIP(ip));
  const meters = Object.fromEntries(
    RATES.map((rate) => [rate, api.createRateLimit({ max: limits[rate], timeWindow: 60_000, keyGenerator })]),
  );

  api.decorateRequest("account", "");
  api.addHook("onRequest", async (request, reply) => {
    const { schema, config } = request.routeOptions;
    checkOrigin(request, reply, rules);
    if (schema?.security?.length !== 0) request.account = await accountOf(request.raw, rules);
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
