import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { Worker, type WorkerOptions } from "node:worker_threads";
import { FROM_SOURCES, type LoadedModule, moduleUrl } from "./package-files.ts";

/** Starts one of the package's modules in a thread of its own. */
export function startThread(module: LoadedModule, options: WorkerOptions = {}): Worker {
  // A thread inherits the process's flags, and with some, such as --input-type, it cannot load a file.
  const settings = { execArgv: [], ...options };
  const source = moduleUrl(module);
  if (!FROM_SOURCES) return new Worker(source, settings);
  // Node 20 cannot load TypeScript by itself.
  // The loader's CommonJS build cannot register itself, so this takes the module beside it.
  const loader = pathToFileURL(
    createRequire(import.meta.url)
      .resolve("tsx/esm/api")
      .replace(/\.cjs$/, ".mjs"),
  );
  const script = `import(${JSON.stringify(loader)}).then((tsx) => (tsx.register(), import(${JSON.stringify(source)})));`;
  return new Worker(script, { ...settings, eval: true });
}
