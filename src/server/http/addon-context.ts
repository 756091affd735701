import type { FastifyInstance } from "fastify";
import { type AdmissionRules, bearerTokenOf, callerOf, requireOrigin } from "../access/admission.ts";
import { addressOf } from "../access/provenance.ts";
import type { Bus } from "../bus/bus.ts";
import { type AccountEvent, subjects } from "../cluster/messages.ts";
import type { AccountNews, Gate } from "../game/addon-server.ts";
import type { OwnedEntities } from "../game/owned-entities.ts";
import { entranceOf, requireZone } from "../game/units.ts";
import { administer } from "../operations/administration.ts";
import type { OperationContext } from "../operations/reach.ts";
import type { NotebookStore } from "../store/notebook-store.ts";
import { routerOf } from "./addon-routes.ts";
import { handOver, servePage } from "./site.ts";

interface ServerParts extends OperationContext {
  rules: AdmissionRules;
  entities: OwnedEntities;
  notebooks: NotebookStore;
  onClose(callback: () => unknown): void;
}

function hear(bus: Bus, account: string, listener: (event: AccountEvent) => unknown): () => void {
  return bus.subscribe(subjects.account(account), (event) => void listener(event as AccountEvent));
}

function gateOf({ rules, bus }: ServerParts): Gate {
  const { tokens, proxies } = rules;
  return {
    identify: (request) => callerOf(request, rules),
    requireOrigin: (request) => requireOrigin(request, rules),
    addressOf: (request) => addressOf(request, proxies),
    expiryOf: async (request) => (await tokens.read(bearerTokenOf(request) ?? ""))?.expiry,
    issuePairedToken: (account, days, latestExpiry) => tokens.issue(account, days, { latestExpiry, paired: true }),
    onDismissal: (account, listener) => hear(bus, account, ({ type }) => type === "dismiss" && listener()),
  };
}

function newsOf(bus: Bus, addon: string): AccountNews {
  const tell = (account: string, event: AccountEvent): void => bus.publish(subjects.account(account), event);
  return {
    publish: (account, value) => tell(account, { type: "addon", addon, value }),
    subscribe: (account, listener) =>
      hear(bus, account, (event) => event.type === "addon" && event.addon === addon && listener(event.value)),
    sendNotice: (account, notice) => tell(account, { type: "notice", notice }),
  };
}

/** Runs each add-on's `serve`. */
export async function serveAddons(site: FastifyInstance, parts: ServerParts): Promise<void> {
  const { world, store, bus, asker, log, entities, notebooks, onClose } = parts;
  const gate = gateOf(parts);
  const shared = { gate, entities, notebooks, onClose, log, route: routerOf(site, gate.identify, log) };
  for (const addon of world.allAddons ?? [])
    await addon.serve?.({
      ...shared,
      page: (path, file) => servePage(site, path, file),
      mount: (path, listener) => handOver(site, path, listener),
      ask: async (zone, name, value) =>
        asker.ask(requireZone(world, zone), { type: "addon", addon: addon.name, name, value }),
      zoneOf: async (account) => (await store.readAccount(account)).character?.zone ?? entranceOf(world, account),
      administer: (by) => administer(parts, by),
      news: newsOf(bus, addon.name),
    });
}
