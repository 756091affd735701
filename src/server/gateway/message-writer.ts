/** RFC 6455, section 5.2: the first byte of a whole binary message, and the lengths that say that a longer one follows. */
const BINARY = 0x82;
const IN_TWO_BYTES = 126;
const IN_EIGHT_BYTES = 127;

function framed(message: Uint8Array): Buffer {
  const { length } = message;
  const start = length < IN_TWO_BYTES ? 2 : length < 2 ** 16 ? 4 : 10;
  const bytes = Buffer.allocUnsafe(start + length);
  bytes[0] = BINARY;
  bytes[1] = start === 2 ? length : start === 4 ? IN_TWO_BYTES : IN_EIGHT_BYTES;
  if (start === 4) bytes.writeUInt16BE(length, 2);
  else if (start === 10) bytes.writeBigUInt64BE(BigInt(length), 2);
  bytes.set(message, start);
  return bytes;
}

/** One socket, as its writer sees it. */
export interface Outlet {
  /** `bytes` hold a message of `length` bytes, with its header. */
  write(bytes: Buffer, length: number): void;
}

/**
 * Writes WebSocket messages to a gateway's sockets, all together at the end of a turn of the event loop. Each system call
 * evicts what making the next frame needs from the caches, and `ws` would write a header and its message as two pieces.
 */
export class MessageWriter {
  private waiting: { outlet: Outlet; bytes: Buffer; length: number }[] = [];

  add(outlet: Outlet, message: Uint8Array): void {
    if (this.waiting.push({ outlet, bytes: framed(message), length: message.length }) === 1) setImmediate(this.flush);
  }

  /** Also for before a socket is closed, since `ws` writes its own frames at once. */
  readonly flush = (): void => {
    const { waiting } = this;
    this.waiting = [];
    for (const { outlet, bytes, length } of waiting) outlet.write(bytes, length);
  };
}
