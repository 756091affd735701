/**
 * Carries messages between gateways, hosts and zones. It may drop, delay or repeat any of them, so nothing that matters
 * rests on one: requests are retried, frames are numbered, and the store has the truth.
 */
export interface Bus {
  /**
   * Sends to every subscriber of exactly this subject, in this process too, and never before the call has returned.
   * It neither throws nor waits: what cannot be sent is dropped. While all is well, one publisher's messages to a
   * subject arrive once and in order.
   *
   * A subject is any text of up to 1,024 characters, and has no wildcards. A message is plain data of any size, as
   * `encodeData` takes it, so a property that is undefined may arrive absent. Sender and receivers may share it, and none may change it.
   */
  publish(subject: string, message: unknown): void;
  /** A listener that throws disturbs no other. Returns the function after which the listener is not called again. */
  subscribe(subject: string, listener: (message: unknown) => void): () => void;
}

/** A bus as the one who opened it holds it. */
export interface OpenBus extends Bus {
  /** What is wrong just now, for readiness. It never holds a password. */
  readonly fault: string | undefined;
  /** Sends what is waiting, if it can. Safe to repeat. */
  close(): Promise<void>;
}
