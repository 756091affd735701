import { requireObject } from "../../../base/validation.ts";
import type { Destination } from "../../../zone/core/outside.ts";
import type { Addon } from "../../game/addon.ts";
import type { Caller } from "../../game/addon-server.ts";
import type { Administration, BanOptions } from "../../game/operations.ts";

/** All that any request may hold. The operations check what they take. */
interface Fields extends BanOptions {
  account: string;
  destination: Destination;
  service: string;
  node: string;
  name: string;
  value: unknown;
  before?: number;
  limit?: number;
}

/** Each is a POST to /admin/api/NAME. An account goes in the body, since its name may be one that no path can hold. */
const REQUESTS: { [Name in keyof Administration]: (admin: Administration, fields: Fields) => Promise<unknown> } = {
  status: (admin) => admin.status(),
  players: (admin) => admin.players(),
  bans: (admin) => admin.bans(),
  auditLog: (admin, { before, limit }) => admin.auditLog({ before, limit }),
  serviceState: (admin, { service }) => admin.serviceState(service),
  call: (admin, { service, name, value }) => admin.call(service, name, value),
  drain: (admin, { node }) => admin.drain(node),
  undrain: (admin, { node }) => admin.undrain(node),
  kick: (admin, { account, reason }) => admin.kick(account, reason),
  ban: (admin, { account, reason, forMs }) => admin.ban(account, { reason, forMs }),
  unban: (admin, { account }) => admin.unban(account),
  revokeTokens: (admin, { account }) => admin.revokeTokens(account),
  moveCharacter: (admin, { account, destination }) => admin.moveCharacter(account, destination),
  exportAccount: (admin, { account }) => admin.exportAccount(account),
  deleteAccount: (admin, { account }) => admin.deleteAccount(account),
};

function nameOf({ account, isOwner }: Caller): string {
  return isOwner ? "owner" : `admin ${account}`;
}

/** The operator's page, and the routes that it and `wayfare admin` use. */
export const operatorAddon: Addon = {
  name: "operator",
  serve({ page, route, administer }) {
    page("/admin", "admin.html");
    route({ method: "GET", path: "/admin/api/me", handle: nameOf });
    for (const [name, run] of Object.entries(REQUESTS))
      route({
        method: "POST",
        path: `/admin/api/${name}`,
        handle: (request) =>
          run(administer(nameOf(request)), requireObject("The body", (request.body ?? {}) as Fields)),
      });
  },
};
