// What a server says outside frames. A notice starts with a zero bit, and a frame with a one.
import { WayfareError } from "../base/errors.ts";
import type { BitReader } from "./bits/bit-reader.ts";
import { type BitWriter, encode } from "./bits/bit-writer.ts";
import { type Variant, VariantCodec } from "./values/value-codec.ts";
import { POINT, WAYPOINT } from "./values/value-type.ts";

export const PROTOCOL_VERSION = 2;

// "close" and the start of "welcome" must stay as they are in every version, so that any two ends can part politely.
const NOTICES = {
  close: { code: "text", message: "text", retry: "boolean" },
  welcome: { version: "integer" },
  pong: { ping: "integer" },
  token: { token: "text" },
  /** A write to the account's notebook, as JSON. */
  notebook: { change: "text" },
  /** The end of a journey that went through a portal, from whichever zone it ended in. `goal` is its last waypoint. */
  journeyEnd: { id: "integer", reason: "text", at: POINT, goal: WAYPOINT },
} as const;
const codec = new VariantCodec(NOTICES);

export type Notice = Variant<typeof NOTICES>;

export function writeNotice(out: BitWriter, notice: Notice): void {
  out.flag(false);
  codec.write(out, notice);
}

export function encodeNotice(notice: Notice): Uint8Array {
  return encode((out) => writeNotice(out, notice));
}

/** Undefined where a frame follows instead. */
export function readNotice(input: BitReader): Notice | undefined {
  return input.flag() ? undefined : codec.read(input);
}

export function versionMismatch(client: number, server: number): WayfareError {
  const mend = client < server ? "Update or reload the client" : "Update the server";
  return new WayfareError(
    "protocol-version",
    `The client speaks protocol ${client} and the server ${server}. ${mend}.`,
  );
}
