// The thread that owns a data folder, so that no tick and no socket waits for the disk.
import { type MessagePort, parentPort } from "node:worker_threads";
import { answerCalls, ThreadCaller } from "../../threads/rpc.ts";
import { REVISER_METHODS, type Revisable, type Reviser } from "../revision.ts";
import { storeOver } from "../sql-store.ts";
import { backUpInside } from "./back-up.ts";
import { openDataFolder } from "./data-folder.ts";

export interface StoreThread {
  /** Once it has resolved, the thread answers the store's methods too. */
  open(folder: string, keepFormat: boolean): Promise<void>;
  /** `reviseGame`, for a reviser that answers at the port's other end. */
  reviseAt(port: MessagePort, mode: "commit" | "rehearse"): Promise<string | undefined>;
  answerAt(port: MessagePort): void;
}

const thread: StoreThread & Partial<Revisable> = {
  async open(folder, keepFormat) {
    const backUp = (name: string): string => backUpInside(folder, name);
    Object.assign(thread, storeOver(await openDataFolder(folder, keepFormat), { backUp }));
  },
  reviseAt: async (port, mode) => thread.reviseGame?.(new ThreadCaller<Reviser>(port).methods(REVISER_METHODS), mode),
  answerAt: (port) => void answerCalls(port, thread),
};

answerCalls(parentPort as MessagePort, thread);
