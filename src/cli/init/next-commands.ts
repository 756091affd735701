// What to type next, spelled for the way that Wayfare is installed here.
import { realpathSync } from "node:fs";
import { delimiter, dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { builtFile } from "../../server/threads/package-files.ts";

const MAIN = fileURLToPath(builtFile("cli/main.js"));

function quote(word: string): string {
  if (/^[\w.,:/@=+-]+$/.test(word)) return word;
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

function isThisCommand(path: string): boolean {
  try {
    return realpathSync(path) === MAIN;
  } catch {
    return false;
  }
}

/** `npx` is named only where it will find this very package, and so download nothing. */
function launcherIn(folder: string): string {
  for (let above = folder, below = ""; above !== below; [above, below] = [dirname(above), above]) {
    if (isThisCommand(join(above, "node_modules/wayfare/dist/cli/main.js"))) return "npx wayfare";
  }
  // What npm adds to the PATH lasts only as long as this command.
  const lasting = (process.env.PATH ?? "").split(delimiter).filter((entry) => !entry.includes("node_modules"));
  return lasting.some((entry) => isThisCommand(join(entry, "wayfare"))) ? "wayfare" : `node ${quote(MAIN)}`;
}

/** `folder` is the game's real path. */
export function nextCommands(folder: string): string[] {
  const way = relative(process.cwd(), folder);
  const change = way === "" ? [] : [`cd ${quote(way.startsWith("-") ? `./${way}` : way)}`];
  return [...change, `${launcherIn(folder)} serve game.ts --watch`];
}
