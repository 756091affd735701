// `npm run bench -- served [VIEW_METRES] [flags of wayfare load]`: 1,000 sockets and 10,000 creatures on the built server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const COMMAND = join(import.meta.dirname, "../dist/cli/main.js");
const GAME = join(import.meta.dirname, "served/game.ts");

export async function run([view = "200", ...flags]: string[]): Promise<void> {
  const data = await mkdtemp(join(tmpdir(), "wayfare-served-"));
  const server = spawn(process.execPath, [COMMAND, "serve", GAME, "--port", "0", "--data", data], {
    env: { ...process.env, VIEW_METRES: view },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(server, "close");
  try {
    const [line] = await Promise.race([once(createInterface(server.stdout), "line"), closed]);
    const url = /listening on (\S+)/.exec(String(line))?.[1];
    if (!url) throw new Error("The server did not start. Has `npm run build` been run?");
    const plan = ["--bots", "1000", "--warm-up", "10", "--seconds", "40", ...flags];
    [process.exitCode] = await once(
      spawn(process.execPath, [COMMAND, "load", url, ...plan], { stdio: "inherit" }),
      "close",
    );
  } finally {
    server.kill();
    await closed;
    await rm(data, { recursive: true, force: true });
  }
}
