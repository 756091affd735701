// Running totals of what processes and servers have used. CPU time is read from Linux's /proc.
import { readdirSync, readFileSync } from "node:fs";
import type { Cluster } from "../../test/support/cluster.ts";

const TICKS_A_SECOND = 100;

export type Meters<Name extends string> = Record<Name, () => number | Promise<number>>;

function statOf(path: string): { parent: number; seconds: number; reapedSeconds: number } {
  const text = readFileSync(`/proc/${path}/stat`, "utf8");
  const fields = text
    .slice(text.lastIndexOf(")") + 2)
    .split(" ")
    .map(Number);
  const secondsAt = (index: number): number => (fields[index] + fields[index + 1]) / TICKS_A_SECOND;
  return { parent: fields[1], seconds: secondsAt(11), reapedSeconds: secondsAt(13) };
}

export const cpuSeconds = (pid: number): number => statOf(`${pid}`).seconds;
export const mainThreadSeconds = (pid: number): number => statOf(`${pid}/task/${pid}`).seconds;

/** With its children, living or ended. */
export function familySeconds(pid: number): number {
  const childSeconds = (name: string): number => {
    try {
      const { parent, seconds } = statOf(name);
      return parent === pid ? seconds : 0;
    } catch {
      // It has just ended.
      return 0;
    }
  };
  const { seconds, reapedSeconds } = statOf(`${pid}`);
  const processes = readdirSync("/proc").filter((name) => /^\d+$/.test(name));
  return processes.reduce((sum, name) => sum + childSeconds(name), seconds + reapedSeconds);
}

/** `monitor` is the address of NATS's monitoring port. */
export function clusterMeters({ nats, postgres, query }: Cluster, monitor: string, host: number, gateway: number) {
  const natsCount = (name: string) => async (): Promise<number> =>
    (await (await fetch(`${monitor}/varz`)).json())[name];
  const postgresCount = (what: string) => async (): Promise<number> =>
    Number((await query(`select ${what} as n`))[0].n);
  return {
    zone: () => cpuSeconds(host) - mainThreadSeconds(host),
    relay: () => mainThreadSeconds(host),
    gateway: () => cpuSeconds(gateway),
    nats: () => cpuSeconds(nats.pid()),
    postgres: () => familySeconds(postgres.pid()),
    busMessages: natsCount("in_msgs"),
    busBytes: natsCount("in_bytes"),
    commits: postgresCount("txid_snapshot_xmax(txid_current_snapshot())"),
    logBytes: postgresCount("pg_current_wal_lsn() - '0/0'"),
  };
}

export type ClusterUse = Record<keyof ReturnType<typeof clusterMeters>, number>;

/** What each meter gained during the work, divided by what `per` gained. */
export async function gainOf<Name extends string>(
  meters: Meters<Name>,
  per: () => number,
  work: () => Promise<unknown>,
): Promise<Record<Name, number>> {
  const names = Object.keys(meters) as Name[];
  const read = (): Promise<number[]> => Promise.all([per(), ...names.map((name) => meters[name]())]);
  const before = await read();
  await work();
  const [divisor, ...gains] = (await read()).map((total, index) => total - before[index]);
  return Object.fromEntries(names.map((name, index) => [name, gains[index] / divisor])) as Record<Name, number>;
}
