import { MessageChannel } from "node:worker_threads";
import { WayfareError } from "../../../base/errors.ts";
import { answerCalls, ThreadCaller } from "../../threads/rpc.ts";
import { startThread } from "../../threads/start-thread.ts";
import { storeClosed } from "../database.ts";
import type { OpenStore } from "../sql-store.ts";
import { STORE_METHODS } from "../store-methods.ts";
import type { StoreThread } from "./store-thread.ts";

/** The store in a data folder, run by a thread of its own. */
export async function openThreadedStore(folder: string, keepFormat = false): Promise<OpenStore> {
  const thread = startThread("server/store/sqlite/store-thread", { name: "store" });
  const caller = new ThreadCaller<StoreThread & Omit<OpenStore, "answerAt">>(thread);
  thread.on("error", (cause) => {
    const message = `The store's thread has ended: ${cause.message}. Restart the server.`;
    caller.close(new WayfareError("store-closed", message, { cause }));
  });
  thread.on("exit", () => caller.close(storeClosed()));

  try {
    await caller.call("open", folder, keepFormat);
  } catch (error) {
    await thread.terminate();
    throw error;
  }
  const close = async (): Promise<void> => {
    // It fails only if the thread has ended, which the calls that failed with it have reported.
    await caller.call("close").catch(() => {});
    await thread.terminate();
  };
  let closing: Promise<void> | undefined;
  return {
    ...caller.methods(STORE_METHODS),
    reviseGame(reviser, mode) {
      const { port1, port2 } = new MessageChannel();
      answerCalls(port1, reviser);
      return caller.call("reviseAt", port2, mode).finally(() => port1.close());
    },
    answerAt: (port) => caller.notify("answerAt", port),
    close: () => (closing ??= close()),
  };
}
