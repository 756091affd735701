// A message that is over the broker's limit travels in parts. A whole one is sent as it is.
import { randomBytes } from "node:crypto";

/** The one byte that no MessagePack value begins with. */
const PART = 0xc1;
/** After the mark: the message's random id, then the part's index and the number of parts, as 32-bit integers. */
const [ID_AT, INDEX_AT, COUNT_AT, BODY_AT] = [1, 13, 17, 21];
/** How long a message waits for its next part. */
const PATIENCE_MS = 30_000;

export function splitMessage(bytes: Uint8Array, maxPayload: number): Uint8Array[] {
  if (bytes.length <= maxPayload) return [bytes];
  const room = maxPayload - BODY_AT;
  const count = Math.ceil(bytes.length / room);
  const header = randomBytes(BODY_AT);
  header[0] = PART;
  header.writeUInt32LE(count, COUNT_AT);
  return Array.from({ length: count }, (_, index) => {
    header.writeUInt32LE(index, INDEX_AT);
    return Buffer.concat([header, bytes.subarray(index * room, (index + 1) * room)]);
  });
}

/** Joins the parts from any number of senders. A message that lost a part is dropped whole. */
export class MessageJoiner {
  private readonly unfinished = new Map<string, { bodies: Uint8Array[]; heardAtMs: number }>();

  /** Gives the message that this payload is or completes. */
  add(payload: Uint8Array, nowMs: number): Uint8Array | undefined {
    for (const [id, { heardAtMs }] of this.unfinished) if (nowMs - heardAtMs > PATIENCE_MS) this.unfinished.delete(id);
    if (payload[0] !== PART) return payload;
    const part = Buffer.from(payload);
    const id = part.toString("hex", ID_AT, INDEX_AT);
    const bodies = this.unfinished.get(id)?.bodies ?? [];
    if (part.readUInt32LE(INDEX_AT) !== bodies.length) return undefined;
    bodies.push(part.subarray(BODY_AT));
    if (bodies.length < part.readUInt32LE(COUNT_AT)) {
      this.unfinished.set(id, { bodies, heardAtMs: nowMs });
      return undefined;
    }
    this.unfinished.delete(id);
    return Buffer.concat(bodies);
  }
}
