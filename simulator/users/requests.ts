import { pause } from "../../src/server/platform/clock.ts";
import type { Cluster, Server } from "../machines/cluster.ts";
import type { Trial } from "../trial.ts";

const RETRY_MS = 500;
const PASSING = ["unavailable", "store-failed"];
const LOST = Symbol("lost");

/** One try, whose answer is lost if the server dies. */
export function attempt<Result>(
  server: Server,
  handle: (server: Server) => Promise<Result>,
): Promise<Result | typeof LOST> {
  return new Promise((resolve, reject) => {
    const onDeath = (): void => resolve(LOST);
    server.onDeath.add(onDeath);
    server.machine.run(() =>
      handle(server)
        .then(resolve, (error: { code: string }) => (PASSING.includes(error.code) ? resolve(LOST) : reject(error)))
        .finally(() => server.onDeath.delete(onDeath)),
    );
  });
}

/** Stands for an HTTP request that is sent to any server, again and again until an answer gets back. */
export async function request<Result>(
  { timeline }: Trial,
  cluster: Cluster,
  handle: (server: Server) => Promise<Result>,
): Promise<Result> {
  const { weather } = cluster;
  for (;;) {
    const server = cluster.anyServer();
    const answer = server ? await attempt(server, handle) : LOST;
    await pause(timeline, weather.strikes("delay") ? weather.delayMs() : weather.latencyMs());
    if (answer !== LOST && !weather.strikes("loss")) return answer;
    await pause(timeline, RETRY_MS);
  }
}
