// How long the players of a full zone stand still when it changes hosts, and that a busy machine changes nothing.
import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { request } from "../../src/cli/admin/remote.ts";
import { Tally } from "../../src/cli/load/bot.ts";
import { type ClusterNode, until } from "../../test/support/cluster.ts";
import { ONE_WORKER, PLAYERS, type Rig, withPlayers } from "./costs.ts";
import { cpuSeconds } from "./meters.ts";

const IDLE_CPU_SECONDS = 0.03;
const LOOK_MS = 10;
/** Frames in a row that show a player to be back. Fewer may have been on their way. */
const FRAMES_BACK = 5;
const SPINNERS = 16;
const BUSY_MS = 15_000;
const STALL_MS = 3000;

export type Mishap = "drain" | "SIGTERM" | "SIGKILL" | "SIGSTOP" | "busy" | "busy-stop";

async function isIdle(pid: number): Promise<boolean> {
  const before = cpuSeconds(pid);
  await sleep(500);
  return cpuSeconds(pid) - before < IDLE_CPU_SECONDS;
}

/** The longest that any player had no frame, in seconds, from the start of the work until all have frames after it. */
async function longestPause(tallies: Tally[], work: () => Promise<unknown>): Promise<number> {
  const last = tallies.map(({ frames }) => ({ frames, atMs: performance.now() }));
  let longestMs = 0;
  const looking = setInterval(() => {
    const atMs = performance.now();
    for (const [i, { frames }] of tallies.entries()) {
      longestMs = Math.max(longestMs, atMs - last[i].atMs);
      if (frames > last[i].frames) last[i] = { frames, atMs };
    }
  }, LOOK_MS);
  try {
    await work();
    const before = tallies.map(({ frames }) => frames);
    await until("every player to be back", () => tallies.every(({ frames }, i) => frames > before[i] + FRAMES_BACK));
    return longestMs / 1000;
  } finally {
    clearInterval(looking);
  }
}

/** Many processes that only compute, each in a session of its own as the nodes are, and one stall of the host among them. */
async function keepBusy(host: ClusterNode, stallMs: number): Promise<void> {
  const spin = `for (const end = Date.now() + ${BUSY_MS}; Date.now() < end; );`;
  for (let i = 0; i < SPINNERS; i++) spawn(process.execPath, ["-e", spin], { detached: true, stdio: "ignore" });
  await sleep(BUSY_MS / 2);
  host.signal("SIGSTOP");
  await sleep(stallMs);
  host.signal("SIGCONT");
  await sleep(BUSY_MS / 2 - stallMs);
}

/** For each mishap of the zone's host in turn: the longest pause, and whether the zone changed hands. */
export function measureFailovers(
  rig: Rig,
  mishaps: Mishap[],
  tell: (mishap: Mishap, seconds: number, moved: boolean) => void,
) {
  const { cluster, gateway } = rig;
  const admin = { url: gateway.url, database: cluster.database, data: "" };
  const epoch = async (): Promise<string> => (await cluster.query("select epoch from wayfare.units"))[0].epoch;
  const tallies = Array.from({ length: PLAYERS }, () => new Tally());
  return withPlayers(
    gateway.url,
    (index) => tallies[index],
    async () => {
      let [holder, spare]: (ClusterNode | undefined)[] = [rig.host];
      for (const [round, mishap] of mishaps.entries()) {
        const victim = holder as ClusterNode;
        spare ??= await cluster.add({ role: "host", args: ONE_WORKER });
        const { pid } = spare;
        await until("the spare host to have loaded the game", () => isIdle(pid));
        // Each round falls at another point between two heartbeats.
        await sleep(1000 + ((round * 370) % 1000));
        const { nodes } = await request(admin, "status");
        const node = nodes.find(({ label }) => label.endsWith(`:${victim.pid}`))?.id;
        const before = await epoch();
        const seconds = await longestPause(tallies, async () => {
          if (mishap === "busy" || mishap === "busy-stop") return keepBusy(victim, mishap === "busy" ? 0 : STALL_MS);
          if (mishap === "drain") await request(admin, "drain", { node });
          else victim.signal(mishap);
          return until("another host", async () => (await epoch()) !== before);
        });
        const moved = (await epoch()) !== before;
        tell(mishap, seconds, moved);
        if (!moved) continue;
        await victim.stop("SIGKILL");
        [holder, spare] = [spare, undefined];
      }
    },
  );
}
