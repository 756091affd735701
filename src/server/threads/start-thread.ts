import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { Worker, type WorkerOptions } from "node:worker_threads";

/** Starts one of the package's modules, named by its source file, in a thread of its own. */
export function startThread(source: URL, options: WorkerOptions = {}): Worker {
  // A thread inherits the process's flags, and with some, such as --input-type, it cannot load a file.
  const settings = { execArgv: [], ...options };
  if (!import.meta.url.endsWith(".ts")) return new Worker(new URL(source.href.replace(/\.ts$/, ".js")), settings);
  // Tests and benchmarks run from source, which Node 20 cannot load by itself.
  // The loader's CommonJS build cannot register itself, so this takes the module beside it.
  const loader = pathToFileURL(
    createRequire(import.meta.url)
      .resolve("tsx/esm/api")
      .replace(/\.cjs$/, ".mjs"),
  );
  const script = `import(${JSON.stringify(loader)}).then((tsx) => (tsx.register(), import(${JSON.stringify(source)})));`;
  return new Worker(script, { ...settings, eval: true });
}
