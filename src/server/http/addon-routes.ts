import type { IncomingMessage } from "node:http";
import type { FastifyError, FastifyInstance } from "fastify";
import type { ErrorCode } from "../../base/error-codes.ts";
import { WayfareError } from "../../base/errors.ts";
import { type AdmissionRules, type Caller, callerOf } from "../access/admission.ts";
import type { Platform } from "../cluster/platform.ts";
import type { Asker } from "../cluster/requests.ts";
import type { AddonLog, AddonRequest, AddonRoute } from "../game/addon.ts";
import { entranceOf, requireZone } from "../game/units.ts";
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

/** Runs each add-on's `serve`. */
export async function serveAddons(
  site: FastifyInstance,
  { world, store, log }: Platform,
  asker: Asker,
  rules: AdmissionRules,
): Promise<void> {
  const route = routerOf(site, (request) => callerOf(request, rules), log);
  const zoneOf = async (account: string): Promise<string> =>
    (await store.readAccount(account)).character?.zone ?? entranceOf(world, account);
  for (const addon of world.allAddons ?? []) {
    const ask = async (zone: string, name: string, value?: unknown): Promise<unknown> =>
      asker.ask(requireZone(world, zone), { type: "addon", addon: addon.name, name, value });
    await addon.serve?.({ route, ask, zoneOf, log });
  }
}
