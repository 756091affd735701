// What a server's own /metrics say about the time of a load test.
import { setTimeout as sleep } from "node:timers/promises";

const SCRAPE_TIMEOUT_MS = 5000;
const POLL_MS = 40;
/** Zones report about once a second. */
const REPORT_PATIENCE_MS = 2500;

/** One map's series at one moment, by name without the "wayfare_". The tick histogram's buckets are by their bound. */
export interface Reading {
  atMs: number;
  values: Map<string, number>;
  buckets: Map<number, number>;
}

export interface MapFigures {
  map: string;
  entities: number;
  players: number;
  /** Of each of its zones. */
  ticksPerSecond: number;
  meanTickMs: number;
  /** The bound of the histogram's bucket that holds the 99th percentile. Null if that is past the last bound. */
  p99TickAtMostMs: number | null;
  droppedTicks: number;
  shedLevel: number;
}

export function parseMetrics(text: string, atMs: number): Map<string, Reading> {
  const readings = new Map<string, Reading>();
  for (const [, name, labelText, value] of text.matchAll(/^wayfare_(\w+)\{(.*)\} (\S+)$/gm)) {
    const labels = new Map([...labelText.matchAll(/(\w+)="((?:[^"\\]|\\.)*)"/g)].map(([, key, text]) => [key, text]));
    const map = labels.get("map")?.replace(/\\(["\\])/g, "$1");
    if (map === undefined) continue;
    const reading = readings.get(map) ?? { atMs, values: new Map(), buckets: new Map() };
    readings.set(map, reading);
    if (name !== "tick_seconds_bucket") reading.values.set(name, Number(value));
    else if (labels.get("le") !== "+Inf") reading.buckets.set(Number(labels.get("le")), Number(value));
  }
  return readings;
}

async function scrape(url: string): Promise<Map<string, Reading>> {
  const response = await fetch(url, { redirect: "error", signal: AbortSignal.timeout(SCRAPE_TIMEOUT_MS) });
  const text = await response.text();
  if (!response.ok) throw new Error(`it answered ${response.status}`);
  return parseMetrics(text, performance.now());
}

/** Reads each running map just as its next report lands. Any other moment would make a rate a second's ticks out. */
export async function readAtNextReport(url: string): Promise<Map<string, Reading>> {
  const ticksOf = (reading: Reading | undefined): number | undefined => reading?.values.get("tick_seconds_count");
  const first = await scrape(url);
  const fresh = new Map<string, Reading>();
  const deadlineMs = performance.now() + REPORT_PATIENCE_MS;
  for (;;) {
    await sleep(POLL_MS);
    const running = [...(await scrape(url))].filter(([, { values }]) => values.get("zones"));
    const late = performance.now() > deadlineMs;
    for (const [map, reading] of running) {
      if (!fresh.has(map) && (late || ticksOf(reading) !== ticksOf(first.get(map)))) fresh.set(map, reading);
    }
    if (late || (running.length > 0 && running.every(([map]) => fresh.has(map)))) return fresh;
  }
}

/** The maps that ran at both moments, with the most players first. */
export function figuresBetween(before: Map<string, Reading>, after: Map<string, Reading>): MapFigures[] {
  const figures = [...after].flatMap(([map, end]): MapFigures[] => {
    const start = before.get(map);
    if (!start) return [];
    const last = (name: string): number => end.values.get(name) ?? 0;
    const growth = (name: string): number => last(name) - (start.values.get(name) ?? 0);
    const ticks = growth("tick_seconds_count");
    const [bound] = [...end.buckets].find(([le, count]) => count - (start.buckets.get(le) ?? 0) >= 0.99 * ticks) ?? [];
    return [
      {
        map,
        entities: last("entities"),
        players: last("players"),
        ticksPerSecond: (1000 * ticks) / (end.atMs - start.atMs) / last("zones"),
        meanTickMs: ticks && (1000 * growth("tick_seconds_sum")) / ticks,
        p99TickAtMostMs: bound === undefined || ticks === 0 ? null : 1000 * bound,
        droppedTicks: growth("dropped_ticks_total"),
        shedLevel: last("shed_level"),
      },
    ];
  });
  return figures.sort((a, b) => b.players - a.players);
}
