import { errorOf, type Failure } from "../platform/log.ts";
import type { Errand } from "./zone-commands.ts";

type OnDone = (value: unknown, failure: Failure | undefined) => void;

/** A zone's errands, from when it asks for one until the outcome is applied. */
export class Errands {
  private readonly prefix: string;
  private readonly open = new Map<number, OnDone>();
  private fresh: { ticket: number; errand: Errand }[] = [];
  private lastNumber = 0;

  /** `run` names this run of the zone among all that there ever are. */
  constructor(run: string) {
    this.prefix = `${run}/`;
  }

  get pending(): number {
    return this.open.size;
  }

  /** An id for a command or a parcel. */
  newId(): string {
    return this.prefix + ++this.lastNumber;
  }

  /** `onDone` runs at the start of a later tick. */
  send<Value>(errand: Errand, onDone: (value: Value, failure: Failure | undefined) => void): void {
    const ticket = ++this.lastNumber;
    this.open.set(ticket, onDone as OnDone);
    this.fresh.push({ ticket, errand });
  }

  promise<Value>(errand: Errand): Promise<Value> {
    return new Promise((resolve, reject) =>
      this.send<Value>(errand, (value, failure) => (failure ? reject(errorOf(failure)) : resolve(value))),
    );
  }

  takeFresh(): { ticket: number; errand: Errand }[] {
    const { fresh } = this;
    this.fresh = [];
    return fresh;
  }

  settle(ticket: number, value: unknown, failure: Failure | undefined): void {
    const onDone = this.open.get(ticket);
    this.open.delete(ticket);
    onDone?.(value, failure);
  }
}
