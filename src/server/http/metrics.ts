import { Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Host } from "../cluster/host.ts";
import type { RunEvent, ZoneReport } from "../cluster/run.ts";
import { isZone, zoneNameOf } from "../game/units.ts";
import type { Traffic } from "../gateway/socket-transport.ts";
import type { Unit } from "../store/store.ts";

const TICK_BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.015, 0.02, 0.025, 0.035, 0.05, 0.1, 0.25, 1];

type Combine = (a: number, b: number) => number;
const sum: Combine = (a, b) => a + b;

const ZONE_GAUGES: [name: string, help: string, read: (report: ZoneReport) => number, combine: Combine][] = [
  ["zones", "Zones that are running.", () => 1, sum],
  ["entities", "Entities in running zones.", ({ stats }) => stats.entities, sum],
  ["players", "Players in running zones.", ({ players }) => players, sum],
  ["command_queue", "The most commands that waited for one tick.", ({ commands }) => commands, Math.max],
  ["search_queue", "Creatures' searches that are waiting.", ({ stats }) => stats.search.waiting, sum],
  ["journey_queue", "Journeys' searches that are waiting.", ({ stats }) => stats.journeys.waiting, sum],
  ["search_nodes", "The creatures' search budget used in a tick.", ({ stats }) => stats.search.nodesLastTick, sum],
  ["journey_nodes", "The journeys' search budget used in a tick.", ({ stats }) => stats.journeys.nodesLastTick, sum],
  ["shed_level", "0, or how often search and mind work is halved.", ({ shedLevel }) => shedLevel, Math.max],
  [
    "store_lag_seconds",
    "The age of the commit under way, or the last one's time.",
    (r) => r.storeLagMs / 1000,
    Math.max,
  ],
];

/** Instances and generated maps count under their type, since there is no end to their names. */
function labelOf(unit: Unit): string {
  return isZone(unit) ? zoneNameOf(unit).map.split(":")[0] : unit;
}

/** One server's figures, in Prometheus's format. */
export class Metrics {
  readonly traffic: Traffic = { bytesIn: 0, bytesOut: 0, onDismissal: (code) => this.dismissals.inc({ code }) };
  private readonly registry = new Registry();
  private readonly ticks = new Histogram({
    ...this.named("tick_seconds", "The time of a tick.", "map"),
    buckets: TICK_BUCKETS,
  });
  private readonly dropped = new Counter(this.named("dropped_ticks_total", "Ticks that were given up.", "map"));
  private readonly failures = new Counter(
    this.named("failures_total", "Crashes and hangs of zones and services.", "map"),
  );
  private readonly dismissals = new Counter(this.named("dismissals_total", "Sockets refused or sent away.", "code"));
  private readonly bytes = new Counter(this.named("socket_bytes_total", "Bytes of players' messages.", "direction"));
  private readonly connections = new Gauge(this.named("connections", "Open sockets."));
  private readonly viewShare = new Gauge(
    this.named("view_share", "1, or how far an overloaded gateway narrows views."),
  );
  private readonly outOfService = new Gauge(this.named("out_of_service", "Zones and services that keep failing."));
  private readonly memory = new Gauge(this.named("resident_bytes", "The process's memory, workers included."));
  private readonly gauges = ZONE_GAUGES.map(([name, help]) => new Gauge(this.named(name, help, "map")));

  get contentType(): string {
    return this.registry.contentType;
  }

  note(unit: Unit, event: RunEvent): void {
    const labels = { map: labelOf(unit) };
    if (event.type === "end" && event.how === "failed") this.failures.inc(labels);
    if (event.type !== "report") return;
    for (const ms of event.report.ticksMs) this.ticks.observe(labels, ms / 1000);
    this.dropped.inc(labels, event.report.droppedTicks);
  }

  text(host: Host | undefined, connections: number, viewShare: number): Promise<string> {
    const { traffic } = this;
    const units = [...(host?.units.values() ?? [])];
    this.bytes.inc({ direction: "in" }, traffic.bytesIn);
    this.bytes.inc({ direction: "out" }, traffic.bytesOut);
    traffic.bytesIn = traffic.bytesOut = 0;
    this.connections.set(connections);
    this.viewShare.set(viewShare);
    this.memory.set(process.memoryUsage.rss());
    this.outOfService.set(units.filter(({ state }) => state === "out-of-service").length);
    for (const [i, [, , read, combine]] of ZONE_GAUGES.entries()) {
      const byMap = new Map<string, number>();
      for (const { unit, report } of units)
        if (report) byMap.set(labelOf(unit), combine(byMap.get(labelOf(unit)) ?? 0, read(report)));
      this.gauges[i].reset();
      for (const [map, value] of byMap) this.gauges[i].set({ map }, value);
    }
    return this.registry.metrics();
  }

  private named(
    name: string,
    help: string,
    ...labelNames: string[]
  ): { name: string; help: string; labelNames: string[]; registers: Registry[] } {
    return { name: `wayfare_${name}`, help, labelNames, registers: [this.registry] };
  }
}
