import type { IncomingMessage } from "node:http";
import type { FastifyError, FastifyInstance } from "fastify";
import type { ErrorCode } from "../../base/error-codes.ts";
import { WayfareError } from "../../base/errors.ts";
import type { AddonLog, AddonRequest, AddonRoute, Caller } from "../game/addon-server.ts";
import { toJson } from "../operations/json.ts";

/** Any other refusal is the caller's mistake. */
const STATUSES: Partial<Record<ErrorCode, number>> = {
  unauthorized: 401,
  banned: 403,
  forbidden: 403,
  "forbidden-origin": 403,
  "rate-limit": 429,
  "server-fault": 500,
  unavailable: 503,
  "out-of-service": 503,
};

const NO_ADMIN = "This is for admins. Open the owner's link, or name the account with --admin.";

/** Gives what adds a route. Each checks its caller before the body is read, and tells nothing of a fault's cause. */
export function routerOf(
  site: FastifyInstance,
  identify: (request: IncomingMessage) => Promise<Caller>,
  log: AddonLog,
): (route: AddonRoute) => void {
  const callers = new WeakMap<object, Caller>();
  return ({ method, path, for: audience, handle }) => {
    site.route({
      method,
      url: path,
      async onRequest(request, reply) {
        reply.header("cache-control", "no-store");
        const caller = await identify(request.raw);
        if (!caller.isAdmin && audience !== "players") throw new WayfareError("forbidden", NO_ADMIN);
        callers.set(request, caller);
      },
      async handler(request, reply) {
        const { params, query, body } = request;
        const answer = await handle({ ...callers.get(request), params, query, body } as AddonRequest);
        return reply.type("application/json").send(toJson(answer));
      },
      errorHandler(error: FastifyError, _request, reply) {
        const { code, message, statusCode = 500 } = error;
        if (error instanceof WayfareError && !code.startsWith("store-"))
          return reply.code(STATUSES[error.code] ?? 400).send({ code, message });
        if (statusCode < 500) return reply.code(statusCode).send({ code: "bad-request", message });
        log.failure(`${method} ${path}`, error);
        return reply.code(500).send({ code: "server-fault", message: "The server failed. Its log has the cause." });
      },
    });
  };
}
