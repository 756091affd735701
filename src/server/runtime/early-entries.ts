import type { Question } from "../cluster/messages.ts";
import type { Store, StoredAccount, Unit } from "../store/store.ts";

/** Reads the accounts of those who ask to enter while the zone starts, so that its first tick can let them in. */
export class EarlyEntries {
  private readonly unit: Unit;
  private readonly store: Store;
  private readonly reads = new Map<Question, Promise<StoredAccount | undefined>>();

  constructor(unit: Unit, store: Store) {
    this.unit = unit;
    this.store = store;
  }

  get areWaiting(): boolean {
    return this.reads.size > 0;
  }

  /** Only a character that is in the zone will do. Any other is woken from its row, which may be stale by then. */
  read(entry: Question<"enter">): void {
    const ifHere = (account: StoredAccount): StoredAccount | undefined =>
      account.character?.zone === this.unit && account.character.state === "present" ? account : undefined;
    this.reads.set(
      entry,
      this.store.readAccount(entry.account).then(ifHere, () => undefined),
    );
  }

  /** Undefined where the account must be read now. */
  take(question: Question): Promise<StoredAccount | undefined> | undefined {
    const read = this.reads.get(question);
    this.reads.delete(question);
    return read;
  }
}
