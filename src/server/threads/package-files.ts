// Where the package's own files are, whether it runs from its sources or from its bundle.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const require = createRequire(import.meta.url);
const MANIFEST = pathToFileURL(require.resolve("wayfare/package.json"));

export const { version: VERSION, description: DESCRIPTION }: { version: string; description: string } =
  require("wayfare/package.json");

/** Tests and benchmarks run from the sources. */
export const FROM_SOURCES = import.meta.url.endsWith(".ts");

/** The modules that are loaded by their address. The build gives each a file of its own. */
export const LOADED_BY_ADDRESS = [
  "cli/main",
  "cli/sandbox/sandbox",
  "server/addons/recording/recorder",
  "server/game/game-file",
  "server/gateway/processes/process-main",
  "server/store/sqlite/store-thread",
  "server/workers/worker-main",
] as const;

export type LoadedModule = (typeof LOADED_BY_ADDRESS)[number];

export function builtFile(path: string): URL {
  return new URL(`dist/${path}`, MANIFEST);
}

export function moduleUrl(module: LoadedModule): URL {
  return FROM_SOURCES ? new URL(`src/${module}.ts`, MANIFEST) : builtFile(`${module}.js`);
}
