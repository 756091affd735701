// Every refusal leaves as an RFC 9457 problem document.
import { STATUS_CODES } from "node:http";
import type { FastifyError, FastifyReply } from "fastify";
import type { ZodType } from "zod";
import { WayfareError } from "../../../../base/errors.ts";
import type { Problem } from "../../../../companion/api-types.ts";
import { ProblemError } from "../../../../companion/problem-error.ts";
import type { AddonLog } from "../../../game/addon-server.ts";
import { pastLimit, wrongFields } from "../notebook/refusals.ts";
import type { Api } from "./api-context.ts";
import { MAX_BODY_BYTES } from "./json-body.ts";

export const PROBLEM_TYPE = "application/problem+json";

/** Of the world's refusals. Any other is the caller's mistake. */
const STATUSES: Record<string, number> = {
  unauthorized: 401,
  banned: 403,
  "forbidden-origin": 403,
  "unknown-entity": 404,
  "unknown-map": 404,
  "entity-dead": 409,
  "is-carrier": 409,
  "no-room": 409,
  "rate-limit": 429,
  unavailable: 503,
  "out-of-service": 503,
};

/** The world words these for a game's code, and a player can do neither of the things that it advises. */
const FOR_PLAYERS: Record<string, string> = {
  "entity-dead": "That creature is dead.",
  "is-carrier": "That cannot be sent on a journey.",
};

/** Undefined for a fault of the server's own. */
function refusalOf(error: unknown): ProblemError | undefined {
  if (error instanceof ProblemError) return error;
  if (error instanceof WayfareError) {
    const { code, message } = error;
    if (code.startsWith("store-")) return undefined;
    return new ProblemError(STATUSES[code] ?? 400, code, FOR_PLAYERS[code] ?? message);
  }
  const { code, statusCode = 500, message } = error as FastifyError;
  if (code === "FST_ERR_CTP_BODY_TOO_LARGE")
    return pastLimit(413, "too-large", { name: "bodyBytes", value: MAX_BODY_BYTES }, "The body is too large.");
  if (statusCode === 415)
    return new ProblemError(415, "not-json", 'Send the body as JSON, with "Content-Type: application/json".');
  return statusCode < 500 ? new ProblemError(statusCode, "bad-request", message) : undefined;
}

function faultOf(error: unknown): ProblemError {
  return error instanceof WayfareError
    ? new ProblemError(503, "unavailable", "The world's store cannot be used just now. Try again.")
    : new ProblemError(500, "server-fault", "The server failed. Its log has the cause.");
}

function sendProblem(reply: FastifyReply, { status, code, message, particulars }: ProblemError): FastifyReply {
  const title = STATUS_CODES[status] ?? "Error";
  const problem: Problem = { type: "about:blank", title, status, detail: message, code, ...particulars };
  if (status === 401) reply.header("www-authenticate", "Bearer");
  if (code === "rate-limit" && !reply.hasHeader("retry-after")) reply.header("retry-after", 60);
  return reply.code(status).type(PROBLEM_TYPE).send(JSON.stringify(problem));
}

export function answerWithProblems(api: Api, log: AddonLog): void {
  api.setValidatorCompiler<ZodType>(({ schema, httpPart = "body" }) => (given) => {
    const { error, data } = schema.safeParse(given);
    return error ? { error: wrongFields(httpPart, error.issues) } : { value: data };
  });
  // A route, since the site's files would get the request before a not-found handler did.
  api.route({
    method: ["GET", "PUT", "POST", "PATCH", "DELETE"],
    url: "/*",
    schema: { hide: true, security: [] },
    handler() {
      throw new ProblemError(404, "unknown-route", "The API has no such route. See /api/v1/openapi.json.");
    },
  });
  api.setErrorHandler((error, request, reply) => {
    const refusal = refusalOf(error);
    if (!refusal) log.failure(`${request.method} ${request.routeOptions.url}`, error);
    return sendProblem(reply, refusal ?? faultOf(error));
  });
}
