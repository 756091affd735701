import type { OpenBus } from "./bus.ts";
import { LocalBus } from "./local-bus.ts";
import { NatsBus } from "./nats-bus.ts";
import { NatsLink } from "./nats-link.ts";

export interface BusOptions {
  /** A NATS server's URL, or several with commas between. Without it, the bus is this process's own. */
  nats?: string;
  /** Is given what listeners throw, and the reasons why messages were dropped. */
  onError(error: unknown): void;
}

export async function openBus({ nats, onError }: BusOptions): Promise<OpenBus> {
  return nats === undefined ? new LocalBus(onError) : new NatsBus(await NatsLink.open(nats, onError), onError);
}
