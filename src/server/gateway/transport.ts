import type { Dismissal } from "../cluster/messages.ts";

/** The way to one client. */
export interface ClientTransport {
  send(bytes: Uint8Array): void;
  /** Bytes that were sent but have not left yet. */
  backlog(): number;
  /** Without a dismissal, the client has been told why already. */
  close(dismissal?: Dismissal): void;
}

/** The way from one client into the world. */
export interface TransportListener {
  receive(bytes: Uint8Array): void;
  /** Safe to repeat, and changes nothing once another session has taken the account over. */
  leave(): void;
}
