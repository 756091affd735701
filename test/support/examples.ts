import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

/** Installs an example from its own lock, and checks its types against the built package. */
export function installExample(folder: string) {
  const inFolder = (program, ...args) => execFileSync(program, args, { cwd: folder, stdio: "inherit" });
  inFolder("npm", "ci", "--ignore-scripts", "--engine-strict", "--prefer-offline", "--no-audit", "--loglevel=error");
  inFolder(resolve("node_modules/.bin/tsc"));
}
