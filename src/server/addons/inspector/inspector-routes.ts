import type { IncomingMessage } from "node:http";
import type { FastifyInstance, RouteShorthandOptions } from "fastify";
import { WayfareError } from "../../../base/errors.ts";
import { type AdmissionRules, callerOf } from "../../access/admission.ts";
import type { WorldAccess } from "../companion/world-access.ts";
import { type Inspection, type InspectionRequest, readInspectionRequest } from "./inspection.ts";

const STATUSES: Record<string, number> = {
  unauthorized: 401,
  forbidden: 403,
  "forbidden-origin": 403,
  unavailable: 503,
};

/** For routes that only Wayfare's own pages use. They are left out of the API's description. */
export const OWN_ROUTE: RouteShorthandOptions = {
  schema: { hide: true } as RouteShorthandOptions["schema"],
  errorHandler(error: unknown, _request, reply) {
    if (!(error instanceof WayfareError)) throw error;
    reply.code(STATUSES[error.code] ?? 400).send({ code: error.code, message: error.message });
  },
};

type Inspect = (request: InspectionRequest) => Inspection | Promise<Inspection>;

/** Gives the way to the zone that the sender of a request may inspect, or undefined if they are no admin. */
type Admit = (request: IncomingMessage) => Promise<Inspect | undefined>;

export function admitAdmins(rules: AdmissionRules, access: WorldAccess): Admit {
  return async (request) => {
    const { account, isAdmin } = await callerOf(request, rules);
    return isAdmin ? (asked) => access.inspect(account, asked) : undefined;
  };
}

export function serveInspector(site: FastifyInstance, admit: Admit): void {
  site.get("/inspector", OWN_ROUTE, async ({ raw }) => ({ admin: (await admit(raw)) !== undefined }));
  site.post("/inspector", OWN_ROUTE, async ({ raw, body }) => {
    const inspect = await admit(raw);
    if (!inspect)
      throw new WayfareError(
        "forbidden",
        "The inspector is for admins. Open the owner's link, or name the account with --admin.",
      );
    return inspect(readInspectionRequest(body));
  });
}
