import type { Menu } from "../dice.ts";
import type { Trial } from "../trial.ts";
import { attempt } from "../users/requests.ts";
import type { Cluster, Server } from "./cluster.ts";
import type { Machine } from "./machine.ts";

/** Some outages end within a lease, and some outlast it. */
const LONGEST_OUTAGE_MS = 7000;
const LONGEST_REBOOT_MS = 3000;
const MOST_SERVERS = 4;
/** What an operator may be told who drains a node amid faults. */
const FAIR_ANSWERS = ["unavailable", "invalid-argument", "store-failed"];

/** Crashes, restarts, drains, freezes and cuts off the cluster's machines at random, for as long as the storm lasts. */
export function causeMishaps(trial: Trial, cluster: Cluster, afterEach: () => void): void {
  const { dice, timeline } = trial;
  const replace = (server: Server): void => {
    if (cluster.kill(server)) timeline.after(dice.between(0, LONGEST_REBOOT_MS), () => cluster.boot(server.hosts));
  };
  const outage =
    (part: keyof Machine["outUntilMs"]) =>
    ({ machine }: Server): void => {
      const untilMs = timeline.nowMs() + dice.between(0, LONGEST_OUTAGE_MS);
      machine.outUntilMs[part] = Math.max(machine.outUntilMs[part], untilMs);
    };
  const restart = (server: Server): unknown => cluster.close(server).then(() => replace(server), trial.blame);
  /** Each node is replaced in its own time, so old and new overlap, and the next release may overtake this one. */
  const release = (): void => {
    trial.note("release", ++cluster.version);
    for (const server of cluster.servers) {
      const stop = dice.chance(0.5) ? replace : restart;
      timeline.after(
        dice.between(0, LONGEST_REBOOT_MS),
        () => cluster.servers.has(server) && !server.closing && stop(server),
      );
    }
  };
  const operate =
    (command: "drain" | "undrain") =>
    (server: Server): void => {
      const name = dice.pick([...cluster.servers])?.machine.name ?? "";
      cluster.drains++;
      attempt(server, ({ node }) => node.administer("owner")[command](name))
        .then((answer) => answer === undefined && trial.note(`${command}ed`, name))
        .catch((error: { code: string }) => FAIR_ANSWERS.includes(error.code) || trial.blame(error))
        .finally(() => cluster.drains--);
    };
  const powerCut = (server: Server): void => {
    server.machine.vanished = true;
    replace(server);
  };
  const loads = new Map<string, number>();
  cluster.busyOf = (unit) => {
    if (!loads.has(unit) || (trial.phase === "storm" && dice.chance(0.1))) loads.set(unit, dice.next() ** 2);
    return loads.get(unit) as number;
  };
  const changes: Menu<(server: Server) => unknown> = {
    drain: [3, operate("drain")],
    undrain: [2, operate("undrain")],
    "new host": [2, () => cluster.servers.size < MOST_SERVERS && cluster.boot(true)],
  };
  trial.duringStorm(dice.pick([1500, 4000, 20_000]), () => {
    const [server, [name, happen]] = [cluster.anyServer(), dice.choose(changes)];
    trial.note(`operator: ${name}`);
    if (server) happen(server);
  });
  const mishaps: Menu<(server: Server) => unknown> = {
    crash: [2, replace],
    "power cut": [1, powerCut],
    restart: [2, restart],
    "lost worker": [4, ({ machine, tenancies }) => machine.run(() => dice.pick([...tenancies.values()])?.interrupt())],
    freeze: [2, outage("frozen")],
    "bus outage": [1, outage("bus")],
    "store outage": [2, outage("store")],
  };
  if (dice.chance(0.5)) trial.duringStorm(5000, release);
  trial.duringStorm(dice.pick([1500, 3000, 10_000]), () => {
    const server = cluster.anyServer();
    if (!server) return;
    const [name, happen] = dice.choose(mishaps);
    trial.note(`fault: ${name}`, server.machine.name);
    happen(server);
    afterEach();
  });
}
