// What `wayfare admin` prints for a person.
import type { AuditEntry, Ban, OnlinePlayer, WorldStatus } from "../../server/game/operations.ts";
import { zoneUnit } from "../../server/game/units.ts";

const FAULTS_SHOWN = 10;

function table(heads: string[], rows: (string | number | undefined)[][], none: string): string[] {
  if (rows.length === 0) return [none];
  const lines = [heads, ...rows].map((row) => row.map((cell) => String(cell ?? "")));
  const widths = heads.map((_, i) => lines.reduce((widest, line) => Math.max(widest, line[i].length), 0));
  return lines.map((line) =>
    line
      .map((cell, i) => cell.padEnd(widths[i]))
      .join("  ")
      .trimEnd(),
  );
}

function moment(atMs: number): string {
  return new Date(atMs).toISOString().replace(/\.\d+/, "");
}

export function playerLines(players: OnlinePlayer[]): string[] {
  const rows = players.map(({ account, sinceMs, claims, ...zone }) => [
    account,
    zoneUnit(zone),
    moment(sinceMs),
    Object.keys(claims).length > 0 ? JSON.stringify(claims) : "",
  ]);
  return table(["ACCOUNT", "ZONE", "SINCE", "CLAIMS"], rows, "Nobody is logged in.");
}

export function banLines(bans: Ban[]): string[] {
  const rows = bans.map(({ account, untilMs, by, reason }) => [
    account,
    untilMs ? moment(untilMs) : "lifted",
    by,
    reason,
  ]);
  return table(["ACCOUNT", "UNTIL", "BY", "REASON"], rows, "Nobody is banned.");
}

export function auditLines(entries: AuditEntry[]): string[] {
  const rows = entries.map(({ number, atMs, by, action, target, detail, failure }) => [
    ...[number, moment(atMs), by, action, target],
    failure === undefined ? detail : `${detail} (failed: ${failure})`,
  ]);
  return table(["NUMBER", "WHEN", "BY", "ACTION", "TARGET", "DETAIL"], rows, "Nobody has done anything yet.");
}

export function statusLines({ nodes, units }: WorldStatus): string[] {
  const labels = new Map(nodes.map(({ id, label }) => [id, label]));
  const nodeRows = nodes.map(({ label, hosts, drained, players, sinceMs }) => [
    label,
    drained ? "drained" : hosts ? "yes" : "no",
    players,
    moment(sinceMs),
  ]);
  const unitRows = units.map(({ name, state, node, entities, ticks }) => {
    const { players, meanMs, maxMs } = ticks.at(-1) ?? {};
    return [name, state, labels.get(node), players, entities, meanMs?.toFixed(1), maxMs?.toFixed(1)];
  });
  const faults = nodes.flatMap((node) => node.faults).sort((a, b) => b.atMs - a.atMs);
  const faultRows = faults.slice(0, FAULTS_SHOWN).map(({ atMs, unit, message }) => [moment(atMs), unit, message]);
  return [
    ...table(["NODE", "HOSTS", "PLAYERS", "SINCE"], nodeRows, "No node answers."),
    "",
    ...table(["NAME", "STATE", "NODE", "PLAYERS", "ENTITIES", "MEAN MS", "MAX MS"], unitRows, "Nothing is loaded."),
    "",
    ...table(["WHEN", "IN", "FAULT"], faultRows, "No recent faults."),
  ];
}
