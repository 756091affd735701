import type { IncomingMessage } from "node:http";

const PROXY_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip|cf-connecting-ip|true-client-ip)$/;
const LOOPBACK_ADDRESS = /^(::1|(::ffff:)?127(\.\d+){3})$/;
const LOOPBACK_NAME = /^((.+\.)?localhost|\[::1\]|127(\.\d+){3})$/;

/** The parts of a request that tell where it came from. */
export type Arrival = Pick<IncomingMessage, "headers"> & { socket: { remoteAddress?: string } };

function parseUrl(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

/**
 * Whether a request came straight from this machine. It must also have asked for a loopback name,
 * since any web page can point a name of its own at 127.0.0.1.
 */
export function isLoopback({ headers, socket }: Arrival): boolean {
  return (
    LOOPBACK_ADDRESS.test(socket.remoteAddress ?? "") &&
    LOOPBACK_NAME.test(parseUrl(`http://${headers.host}`)?.hostname ?? "") &&
    !Object.keys(headers).some((name) => PROXY_HEADER.test(name))
  );
}

/**
 * Whether the page that opened a socket may do so: the server's own, a listed one, or on loopback any other on this
 * machine. Only browsers name a page.
 */
export function isAllowedOrigin(arrival: Arrival, listed: readonly string[]): boolean {
  const { origin, host } = arrival.headers;
  if (origin === undefined || listed.includes(origin)) return true;
  const page = parseUrl(origin);
  if (!page) return false;
  if (page.host === parseUrl(`${page.protocol}//${host}`)?.host) return true;
  return LOOPBACK_NAME.test(page.hostname) && isLoopback(arrival);
}
