// `npm run bench -- served [VIEW_METRES] [flags of wayfare load]`: 1,000 sockets and 10,000 creatures on the built server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { COMMAND, withServer } from "./served/server.ts";

const GAME = join(import.meta.dirname, "served/game.ts");

export function run([view = "200", ...flags]: string[]): Promise<void> {
  return withServer(GAME, { VIEW_METRES: view }, async (url) => {
    const plan = ["--bots", "1000", "--warm-up", "10", "--seconds", "40", ...flags];
    const load = spawn(process.execPath, [COMMAND, "load", url, ...plan], { stdio: "inherit" });
    [process.exitCode] = await once(load, "close");
  });
}
