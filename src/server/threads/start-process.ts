import { type ChildProcess, fork } from "node:child_process";
import type { EventEmitter } from "node:events";
import { FROM_SOURCES, type LoadedModule, moduleUrl } from "./package-files.ts";
import type { Port } from "./rpc.ts";

/** Starts one of the package's modules in a process of its own, which shares this one's output. */
export function startProcess(module: LoadedModule): ChildProcess {
  // Node 20 cannot load TypeScript by itself.
  return fork(moduleUrl(module), { execArgv: FROM_SOURCES ? ["--import", "tsx"] : [], serialization: "advanced" });
}

/** Either end of the channel to such a process. What is sent after it has broken is dropped. */
export function portTo(end: EventEmitter & { send?(message: object, onSent: () => void): boolean }): Port {
  return {
    postMessage: (message) => end.send?.(message as object, () => {}),
    on: (event, listener) => end.on(event, listener),
    off: (event, listener) => end.off(event, listener),
  };
}
