import type { Whereabouts } from "wayfare/server";

const SPANS = [
  [86_400_000, "d"],
  [3_600_000, "h"],
  [60_000, "min"],
] as const;
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function since(atMs: number): string {
  const ms = Math.max(0, Date.now() - atMs);
  const [size, unit] = SPANS.find(([least]) => ms >= least) ?? [1000, "s"];
  return `${Math.floor(ms / size)} ${unit}`;
}

export function moment(atMs: number): string {
  return DATE.format(atMs);
}

export function millis(ms: number): string {
  return `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString()} ${count === 1 ? one : many}`;
}

export function zoneName({ map, instance }: Whereabouts): string {
  return instance === undefined ? map : `${map}#${instance}`;
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
