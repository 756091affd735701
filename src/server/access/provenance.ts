import type { IncomingMessage } from "node:http";
import { normalizeIP } from "@fastify/rate-limit";

const PROXY_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip|cf-connecting-ip|true-client-ip)$/;
const LOOPBACK_ADDRESS = /^(::1|(::ffff:)?127(\.\d+){3})$/;
const LOOPBACK_NAME = /^((.+\.)?localhost|\[::1\]|127(\.\d+){3})$/;

/** The parts of a request that tell where it came from. */
export type Arrival = Pick<IncomingMessage, "headers" | "httpVersion"> & { socket: { remoteAddress?: string } };

function parseUrl(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

/**
 * Whether a request came straight from this machine. It must also have asked for a loopback name,
 * since any web page can point a name of its own at 127.0.0.1. A proxy that adds no header and rewrites Host, as nginx
 * does by default, still shows in the page's origin or by speaking HTTP/1.0.
 */
export function isLoopback({ headers, httpVersion, socket }: Arrival): boolean {
  return (
    LOOPBACK_ADDRESS.test(socket.remoteAddress ?? "") &&
    LOOPBACK_NAME.test(parseUrl(`http://${headers.host}`)?.hostname ?? "") &&
    (headers.origin === undefined || LOOPBACK_NAME.test(parseUrl(headers.origin)?.hostname ?? "")) &&
    httpVersion !== "1.0" &&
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
  return isLoopback(arrival);
}

/**
 * The address that a request counts against, or undefined for this machine's own. Each of the `proxies` in front adds
 * one to the end of X-Forwarded-For, and what stands before those is the client's own word. One IPv6 line has
 * a whole /64 to choose from, so that counts as one address.
 */
export function addressOf({ headers, socket }: Arrival, proxies: number): string | undefined {
  const hops = [...String(headers["x-forwarded-for"] ?? "").split(","), socket.remoteAddress ?? ""];
  const known = hops.map((hop) => hop.trim()).filter(Boolean);
  const address = known[Math.max(0, known.length - 1 - proxies)];
  return LOOPBACK_ADDRESS.test(address) ? undefined : normalizeIP(address);
}
