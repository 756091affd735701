// The thread that owns a data folder, so that no tick and no socket waits for the disk.
import { type MessagePort, parentPort } from "node:worker_threads";
import { answerCalls } from "../../threads/rpc.ts";
import { storeOver } from "../sql-store.ts";
import { openDataFolder } from "./data-folder.ts";

export interface StoreThread {
  /** Once it has resolved, the thread answers the store's methods too. */
  open(folder: string): Promise<void>;
  answerAt(port: MessagePort): void;
}

const thread: StoreThread = {
  async open(folder) {
    Object.assign(thread, storeOver(await openDataFolder(folder)));
  },
  answerAt: (port) => void answerCalls(port, thread),
};

answerCalls(parentPort as MessagePort, thread);
