import type { MapFigures } from "./metrics.ts";

export interface Percentiles {
  samples: number;
  p50: number;
  p99: number;
  max: number;
}

/** What `wayfare load --json` prints. A spread is null where there was no sample. */
export interface LoadReport {
  bots: { asked: number; joined: number; stayed: number };
  /** Why bots were refused or lost. */
  faults: { code: string; message: string; bots: number }[];
  seconds: number;
  joinMs: Percentiles | null;
  /** From sending a command to the frame that says it was carried out. */
  commandMs: Percentiles | null;
  pingMs: Percentiles | null;
  /** Of the bots that stayed. Bytes are those of messages, without WebSocket and TCP headers. */
  bytesPerSecondDown: Percentiles | null;
  meanPerBot: { bytesPerSecondUp: number; framesPerSecond: number; commandsPerSecond: number };
  /** Of the probes' commands. */
  refusals: number;
  /** Cores that the bots themselves used. */
  botCores: number;
  server: { maps: MapFigures[] } | { unread: string };
}

/** Past this share of its one thread, the bots' own delay shows in the latencies. */
const BUSY_CORES = 0.7;

export function spreadOf(values: readonly number[]): Percentiles | null {
  if (values.length === 0) return null;
  const sorted = Float64Array.from(values).sort();
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1];
  return { samples: sorted.length, p50: at(0.5), p99: at(0.99), max: at(1) };
}

function round(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 });
}

function row(label: string, spread: Percentiles | null): string {
  const cells = spread ? [spread.p50, spread.p99, spread.max, spread.samples].map(round) : ["-", "-", "-", "0"];
  return tableLine(label, cells);
}

function tableLine(label: string, cells: string[]): string {
  return label.padEnd(26) + cells.map((cell) => cell.padStart(10)).join("");
}

function mapLines(figures: MapFigures): string[] {
  const { map, entities, players, ticksPerSecond, meanTickMs, p99TickAtMostMs, droppedTicks, shedLevel } = figures;
  const p99 = p99TickAtMostMs === null ? "off the scale" : `at most ${round(p99TickAtMostMs)} ms`;
  const shedding = shedLevel > 0 ? `, shedding work at level ${shedLevel}` : "";
  return [
    `${map}: ${round(entities)} entities, ${round(players)} players`,
    `  ${round(ticksPerSecond)} ticks a second, mean ${round(meanTickMs)} ms, p99 ${p99}, ${droppedTicks} dropped${shedding}`,
  ];
}

export function reportLines(report: LoadReport): string[] {
  const { bots, faults, meanPerBot: mean, refusals, botCores, server } = report;
  const busy = botCores > BUSY_CORES ? " That is enough to add to the latencies: use fewer probes." : "";
  return [
    `${round(bots.joined)} of ${round(bots.asked)} bots joined, and ${round(bots.stayed)} stayed for ${round(report.seconds)} s.`,
    ...faults.map(({ code, message, bots }) => `  ${bots} × ${code}: ${message}`),
    ...(refusals > 0 ? [`  ${refusals} of the probes' commands were refused.`] : []),
    "",
    tableLine("", ["p50", "p99", "max", "samples"]),
    row("join, ms", report.joinMs),
    row("command, ms", report.commandMs),
    row("ping, ms", report.pingMs),
    row("bytes a second to a bot", report.bytesPerSecondDown),
    "",
    `Each second, a bot got ${round(mean.framesPerSecond)} frames, and sent ${round(mean.commandsPerSecond)} commands and ${round(mean.bytesPerSecondUp)} bytes.`,
    `The bots used ${Math.round(100 * botCores)}% of a core.${busy}`,
    "",
    ...("maps" in server ? server.maps.flatMap(mapLines) : [`No tick figures: ${server.unread}`]),
  ];
}
