import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import type { FastifyInstance } from "fastify";
import { SOCKET_PATH } from "../../protocol/socket.ts";

export type Upgrade = (request: IncomingMessage, stream: Duplex, head: Buffer) => void;

/** Takes the sockets that ask for `path`. Returns whether it did. */
export function upgradeAt(
  path: string,
  upgrade: Upgrade | undefined,
  ...[request, stream, head]: Parameters<Upgrade>
): boolean {
  const wanted = upgrade !== undefined && request.url?.split("?")[0] === path + SOCKET_PATH;
  if (wanted) upgrade(request, stream, head);
  return wanted;
}

export function refuseUpgrade(stream: Duplex): void {
  stream.on("error", () => {});
  stream.end("HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n");
}

/** Puts a listener in front of an event's others, which hear only what it declines. Returns what undoes that. */
function intercept<Args extends unknown[]>(
  server: Server,
  event: string,
  take: (others: number, ...args: Args) => boolean,
): () => void {
  const others = server.listeners(event) as ((...args: unknown[]) => void)[];
  const listener = (...args: unknown[]): void => {
    if (!take(others.length + server.listenerCount(event) - 1, ...(args as Args)))
      for (const other of others) other.apply(server, args);
  };
  server.removeAllListeners(event).on(event, listener);
  return () => {
    server.off(event, listener);
    for (const other of others) server.on(event, other);
  };
}

/** Serves the site under a path of the user's own server. Returns the function that takes it off again. */
export function mount(server: Server, path: string, site: FastifyInstance, upgrade: Upgrade | undefined): () => void {
  const open = new Set<ServerResponse>();
  const undoRequests = intercept(server, "request", (others, request: IncomingMessage, response: ServerResponse) => {
    const url = request.url ?? "";
    // The viewer's files are named relative to its page.
    if (url.split("?")[0] === path) response.writeHead(308, { location: `${path}/` }).end();
    else if (url.startsWith(`${path}/`)) {
      request.url = url.slice(path.length);
      open.add(response.on("close", () => open.delete(response)));
      site.routing(request, response);
    } else if (others === 0) response.writeHead(404).end();
    else return false;
    return true;
  });
  const undoUpgrades = intercept(server, "upgrade", (others, ...args: Parameters<Upgrade>) => {
    const taken = upgradeAt(path, upgrade, ...args);
    if (!taken && others === 0) refuseUpgrade(args[1]);
    return taken;
  });
  return () => {
    undoRequests();
    undoUpgrades();
    for (const response of open) response.destroy();
  };
}
