import type { IncomingMessage } from "node:http";
import type { FastifyInstance } from "fastify";
import type { OpenBus } from "../bus/bus.ts";
import type { Directory } from "../cluster/directory.ts";
import type { Host } from "../cluster/host.ts";
import type { Platform } from "../cluster/platform.ts";
import { within } from "../platform/clock.ts";
import { failureOf } from "../platform/log.ts";
import type { Mismatch } from "../upgrade/upgrader.ts";

const STORE_PATIENCE_MS = 2000;

interface Vitals extends Platform {
  bus: OpenBus;
  host: Host | undefined;
  directory: Directory;
  /** How its game differs from the store's, if it does. */
  mismatch(): Mismatch | undefined;
  isGateway: boolean;
  /** Whether its sender may read the metrics, and the details of readiness. */
  isOperator(request: IncomingMessage): Promise<boolean>;
  isStopping(): boolean;
  metrics: { contentType: string; text(): Promise<string> };
}

/** By part, what keeps this node from serving. A map that is out of service does not, since the others go on. */
async function faultsOf(vitals: Vitals): Promise<Record<string, string>> {
  const { store, bus, clock, host, directory, isStopping, isGateway } = vitals;
  const mismatch = vitals.mismatch();
  const reading = store.readState("").then(
    () => "",
    (error: unknown) => failureOf(error).message,
  );
  const writing = [...(host?.units.values() ?? [])].find(({ report }) => report?.storeFault)?.report?.storeFault;
  const faults = {
    server: isStopping() ? "It is stopping." : host?.drained ? "It is drained. Stop it, or undrain it." : "",
    store: writing ?? host?.fault ?? (await within(clock, STORE_PATIENCE_MS, reading)) ?? "It does not answer.",
    // Or the first new node of a rolling upgrade would have to take every player.
    game: mismatch && !(isGateway && mismatch.canRoute) ? mismatch.text : "",
    bus: bus.fault ?? "",
    hosts: host || directory.hosts.length > 0 ? "" : "No host is heard on the bus, so no zone can run.",
  };
  return Object.fromEntries(Object.entries(faults).filter(([, fault]) => fault !== ""));
}

export function serveHealth(site: FastifyInstance, vitals: Vitals): void {
  const { host, isOperator, metrics } = vitals;
  site.get("/healthz", async () => ({ alive: true }));
  site.get("/readyz", async ({ raw }, reply) => {
    const faults = await faultsOf(vitals);
    const ready = Object.keys(faults).length === 0;
    reply.code(ready ? 200 : 503);
    if (!(await isOperator(raw))) return { ready, failing: Object.keys(faults) };
    const units = Array.from(host?.units.values() ?? [], ({ unit, state, report, lastFailure }) => ({
      unit,
      state,
      shedLevel: report?.shedLevel,
      lastFailure: lastFailure?.message,
    }));
    return { ready, failing: Object.keys(faults), faults, mismatch: vitals.mismatch()?.text, units };
  });
  site.get("/metrics", async ({ raw }, reply) => {
    if (await isOperator(raw)) return reply.type(metrics.contentType).send(await metrics.text());
    return reply.code(403).send("Metrics need an admin's token, unless the server is started with --metrics.\n");
  });
}
