import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const BUILT_COMMAND = [process.execPath, resolve("dist/cli/main.js")];

/** A folder that holds these files until the test ends. */
export function folderWith(files: Record<string, string> = {}, whenFinished = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), "wayfare-test-"));
  whenFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/** Rows of "." and "@" as a Moving AI map. */
export function movingAiMap(rows: string[]) {
  return ["type octile", `height ${rows.length}`, `width ${rows[0].length}`, "map", ...rows, ""].join("\n");
}

/** Runs the built command to its end. */
export function run(cwd: string, ...args: string[]) {
  const [program, ...first] = BUILT_COMMAND;
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((done) => {
    execFile(program, [...first, ...args], { cwd, timeout: 110_000 }, (error, stdout, stderr) =>
      done({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}

/** Runs `wayfare serve` on a free loopback port until the test ends. */
export function serve(cwd: string, args: string[] = [], command = BUILT_COMMAND) {
  return listening(cwd, [...command, "serve", "--port", "0", ...args]);
}

/** Runs a server until the test ends, and waits until it prints its address. */
export async function listening(cwd: string, [program, ...args]: string[], env = {}, whenFinished = onTestFinished) {
  // In a group of its own, so that a launcher such as npx is ended together with the server.
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, detached: true });
  const closed = once(child, "close");
  const output = { stdout: "", stderr: "" };
  const stop = (signal: NodeJS.Signals) => {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, signal);
    return closed;
  };
  whenFinished(async () => void (await stop("SIGKILL")));
  child.stderr.on("data", (text) => {
    output.stderr += text;
  });
  const url = await new Promise<string>((found, failed) => {
    child.stdout.on("data", (text) => {
      output.stdout += text;
      const [, address] = /listening on (\S+)\n/.exec(output.stdout) ?? [];
      if (address) found(address);
    });
    closed.then(([code]) => failed(new Error(`The server exited with ${code}: ${output.stderr}`)));
  });
  const [, link, secret] = /owner's link.*: (\S+#token=(\S+))\n/.exec(output.stdout) ?? [];
  return { url, link, secret, output, stop, pid: child.pid as number };
}
