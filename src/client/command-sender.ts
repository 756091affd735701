import { type Command, encodeCommand } from "../protocol/commands.ts";

/** Numbers and sends a client's commands. The numbers run on from one zone to the next. */
export class CommandSender {
  readonly #sendBytes: (bytes: Uint8Array<ArrayBuffer>) => void;
  #seq = 0;

  constructor(sendBytes: (bytes: Uint8Array<ArrayBuffer>) => void) {
    this.#sendBytes = sendBytes;
  }

  nextSeq(): number {
    return ++this.#seq;
  }

  send(command: Command): void {
    this.#sendBytes(encodeCommand(command));
  }
}
