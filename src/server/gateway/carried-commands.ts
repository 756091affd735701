import type { Greeting } from "../cluster/messages.ts";

/** A zone closes a connection that has 1,024 commands or 1 MB waiting. Past half of that, more are dropped here. */
const MAX_COMMANDS = 512;
const MAX_BYTES = 512 * 1024;

/** A client's orders and messages while it is between two seats, and where it takes itself to be. */
export class CarriedCommands {
  /** What the client's commands were written for. Undefined where that is not certain. */
  greeted: Greeting | undefined;
  private admitted: Greeting | undefined;
  private commands: Uint8Array[] = [];
  private bytes = 0;

  add(command: Uint8Array): void {
    if (!this.greeted || this.commands.length >= MAX_COMMANDS || this.bytes + command.length > MAX_BYTES) return;
    this.commands.push(command);
    this.bytes += command.length;
  }

  /** For when a zone has let the client in. Gives the commands to hand to it. */
  admit(admitted: Required<Greeting>): Uint8Array[] {
    const { greeted, commands } = this;
    this.admitted = admitted;
    if (greeted?.dialect !== admitted.dialect) this.greeted = undefined;
    else if (greeted.zone !== admitted.zone) this.greeted = { dialect: admitted.dialect };
    [this.commands, this.bytes] = [[], 0];
    return commands;
  }

  /** The client has answered a welcome. */
  noteHello(): void {
    this.greeted = this.admitted;
  }
}
