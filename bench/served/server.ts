import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const COMMAND = join(import.meta.dirname, "../../dist/cli/main.js");

/** Serves a game file with the built command, on a throwaway store, for as long as `use` runs. */
export async function withServer(
  game: string,
  env: object,
  use: (url: string, pid: number) => Promise<void>,
): Promise<void> {
  const data = await mkdtemp(join(tmpdir(), "wayfare-served-"));
  const server = spawn(process.execPath, [COMMAND, "serve", game, "--port", "0", "--data", data], {
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(server, "close");
  try {
    const [line] = await Promise.race([once(createInterface(server.stdout), "line"), closed]);
    const url = /listening on (\S+)/.exec(String(line))?.[1];
    if (!url) throw new Error("The server did not start. Has `npm run build` been run?");
    await use(url, server.pid as number);
  } finally {
    server.kill();
    await closed;
    await rm(data, { recursive: true, force: true });
  }
}
