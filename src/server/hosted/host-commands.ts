import { errorOf, type Failure } from "../platform/log.ts";
import type { HostCommand } from "./zone-commands.ts";

type OnDone = (value: unknown, failure: Failure | undefined) => void;

/** A zone's host commands, from when it asks for one until the outcome is applied. */
export class HostCommands {
  private readonly prefix: string;
  private readonly open = new Map<number, OnDone>();
  private fresh: { ticket: number; command: HostCommand }[] = [];
  private lastNumber = 0;

  /** `run` names this run of the zone among all that there ever are. */
  constructor(run: string) {
    this.prefix = `${run}/`;
  }

  get pending(): number {
    return this.open.size;
  }

  /** An id for a command, a call or a transfer. */
  newId(): string {
    return this.prefix + ++this.lastNumber;
  }

  /** `onDone` runs at the start of a later tick. */
  send<Value>(command: HostCommand, onDone: (value: Value, failure: Failure | undefined) => void): void {
    const ticket = ++this.lastNumber;
    this.open.set(ticket, onDone as OnDone);
    this.fresh.push({ ticket, command });
  }

  promise<Value>(command: HostCommand): Promise<Value> {
    return new Promise((resolve, reject) =>
      this.send<Value>(command, (value, failure) => (failure ? reject(errorOf(failure)) : resolve(value))),
    );
  }

  takeFresh(): { ticket: number; command: HostCommand }[] {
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
