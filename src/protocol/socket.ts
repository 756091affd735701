// How a client opens its WebSocket. A browser can set no header but the subprotocols, so the token rides there.

export const SOCKET_PATH = "/play";
export const SUBPROTOCOL = "wayfare";
const TOKEN_PREFIX = "token.";

export function subprotocolsFor(token: string | undefined): string[] {
  if (token === undefined) return [SUBPROTOCOL];
  const base64 = btoa(Array.from(new TextEncoder().encode(token), (byte) => String.fromCharCode(byte)).join(""));
  return [SUBPROTOCOL, TOKEN_PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")];
}

/** The token in a Sec-WebSocket-Protocol header. One that cannot be decoded is "", so it is never taken for a guest. */
export function tokenIn(header: string | undefined): string | undefined {
  const offers = header?.split(",").map((offer) => offer.trim());
  const coded = offers?.find((offer) => offer.startsWith(TOKEN_PREFIX))?.slice(TOKEN_PREFIX.length);
  if (coded === undefined) return undefined;
  if (!/^[\w-]*$/.test(coded) || coded.length % 4 === 1) return "";
  const binary = atob(coded.replaceAll("-", "+").replaceAll("_", "/"));
  return new TextDecoder().decode(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
}
