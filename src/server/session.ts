// All that the gateway and hosting know of each other. Calls carry only plain data, so that a bus can relay them.

/** Who was let in, and what they may do. */
export interface Visitor {
  account: string;
  /** Whether they may edit the terrain and look anywhere. */
  mayBuild: boolean;
}

/** Why a player is sent away, and whether their client should try again. */
export interface Dismissal {
  code: string;
  message: string;
  retry: boolean;
}

/** The gateway's end of a session. */
export interface Line {
  send(bytes: Uint8Array): void;
  /** Bytes that were sent but have not left yet. */
  backlog(): number;
  /** Without a dismissal, the client has been told why already. */
  close(dismissal?: Dismissal): void;
}

/** Hosting's end of a session. */
export interface Seat {
  receive(bytes: Uint8Array): void;
  /** Safe to repeat, and changes nothing once another session has taken the account over. */
  leave(): void;
}

export interface Host {
  join(visitor: Visitor, line: Line): Seat;
}
