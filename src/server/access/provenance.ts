import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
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

/** Whether a request is from the server's own page, from a listed site's, or from no page: only browsers name one. */
export function isTrustedOrigin({ headers: { origin, host } }: Arrival, listed: readonly string[]): boolean {
  if (origin === undefined || listed.includes(origin)) return true;
  const page = parseUrl(origin);
  return page !== undefined && page.host === parseUrl(`${page.protocol}//${host}`)?.host;
}

/** On loopback, any other page on this machine is let in too, such as a game's client on its development server. */
export function isAllowedOrigin(arrival: Arrival, listed: readonly string[]): boolean {
  return isTrustedOrigin(arrival, listed) || isLoopback(arrival);
}

/** Some balancers write "203.0.113.9:4711" or "[2001:db8::7]:4711", with a new port for each connection. */
function withoutPort(hop: string): string {
  return isIP(hop) ? hop : hop.replace(/:\d+$/, "").replace(/^\[(.*)\]$/, "$1");
}

/**
 * The address that a request counts against, or undefined for this machine's own, which a Unix socket is too. Each of
 * the `proxies` in front adds one to the end of X-Forwarded-For, and what stands before those is the client's own word.
 * One IPv6 line has a whole /64 to choose from, so that counts as one address.
 */
export function addressOf({ headers, socket }: Arrival, proxies: number): string | undefined {
  const forwarded = String(headers["x-forwarded-for"] ?? "").match(/[^,\s]+/g) ?? [];
  const hops = [...forwarded, socket.remoteAddress ?? "::1"];
  const address = withoutPort(hops[Math.max(0, hops.length - 1 - proxies)]);
  if (LOOPBACK_ADDRESS.test(address)) return undefined;
  return isIP(address) ? normalizeIP(address) : "unknown";
}
