// The arithmetic of docs/deploying.md, printed as its table.
import { PLAYERS } from "./costs.ts";
import type { ClusterUse } from "./meters.ts";

const ONLINE = 100_000;
const ZONES = ONLINE / PLAYERS;
/** Notebook writes a second, and as many orders through the API: one of each for a player in five minutes. */
const WRITES = ONLINE / 300;
/** The share of a core that is planned for. */
const HEADROOM = 0.6;
const CONNECTIONS = { host: 12, gateway: 11 };

const ROWS: [label: string, meter: keyof ClusterUse, unit: "cores" | "MB/s" | "a second"][] = [
  ["Zone threads", "zone", "cores"],
  ["Hosts' main threads", "relay", "cores"],
  ["Gateways", "gateway", "cores"],
  ["NATS", "nats", "cores"],
  ["PostgreSQL", "postgres", "cores"],
  ["Messages on the bus", "busMessages", "a second"],
  ["Bytes on the bus", "busBytes", "MB/s"],
  ["Commits", "commits", "a second"],
  ["Write-ahead log", "logBytes", "MB/s"],
];

export const rounded = (value: number): string =>
  Number(value.toPrecision(2)).toLocaleString("en", { maximumSignificantDigits: 2 });

export function printEstimate(zone: ClusterUse, note: ClusterUse, order: ClusterUse): void {
  const totalOf = (meter: keyof ClusterUse): number => ZONES * zone[meter] + WRITES * (note[meter] + order[meter]);
  const coresOf = (meter: keyof ClusterUse): number => Math.ceil(totalOf(meter) / HEADROOM);
  console.log("| | A zone, each second | A notebook write | An order | Estimate for 100,000 |\n|---|---|---|---|---|");
  for (const [label, meter, unit] of ROWS) {
    const [scale, name] = { cores: [1000, " ms"], "MB/s": [0.001, " kB"], "a second": [1, ""] }[unit] as [
      number,
      string,
    ];
    const inputs = [zone, note, order].map((use) => rounded(use[meter] * scale) + name);
    const need = unit === "cores" ? coresOf(meter) : totalOf(meter) / (unit === "MB/s" ? 1e6 : 1);
    console.log(`| ${label} | ${inputs.join(" | ")} | ${rounded(need)} ${unit} |`);
  }
  const connections = CONNECTIONS.host * coresOf("relay") + CONNECTIONS.gateway * coresOf("gateway");
  console.log(`| Connections to PostgreSQL | | | | up to ${rounded(connections)} |`);
}
