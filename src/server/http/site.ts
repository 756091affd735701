import { maxHeaderSize, type RequestListener, type Server } from "node:http";
import { basename, dirname, resolve } from "node:path";
import { Server as TlsServer } from "node:tls";
import { fileURLToPath } from "node:url";
import serveFiles from "@fastify/static";
import createFastify, {
  type FastifyError,
  type FastifyInstance,
  type FastifyReply,
  type FastifyRequest,
} from "fastify";
import type { ErrorCode } from "../../base/error-codes.ts";
import { WayfareError } from "../../base/errors.ts";
import { builtFile } from "../threads/package-files.ts";

const VIEWER_FOLDER = fileURLToPath(builtFile("viewer"));

/** For a request to arrive whole. Fastify's own default is to wait for ever. */
const REQUEST_LIMIT_MS = 60_000;

const PAGE_HEADERS = {
  "content-security-policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

/** For what the router refuses before any route is chosen, such as an address with a broken escape. As in RFC 9457. */
function refuseAddress({ message: detail }: FastifyError, _request: unknown, reply: FastifyReply): void {
  const problem = {
    type: "about:blank",
    title: "Bad Request",
    status: 400,
    code: "invalid-argument",
    detail: `address: ${detail}.`,
  };
  void reply
    .code(400)
    .type("application/problem+json")
    .send({ ...problem, errors: [{ field: "address", detail }] });
}

/** The HTTP side of a server, with the built pages' files. */
export async function createSite(proxies: number): Promise<FastifyInstance> {
  const site = createFastify({
    forceCloseConnections: true,
    requestTimeout: REQUEST_LIMIT_MS,
    trustProxy: (_address, hop) => hop < proxies,
    frameworkErrors: refuseAddress,
    // The routes' own schemas refuse a long parameter, and say why.
    routerOptions: { maxParamLength: maxHeaderSize },
  });
  site.addHook("onRequest", async (_request, reply) => {
    reply.headers(PAGE_HEADERS);
  });
  await site.register(serveFiles, { root: VIEWER_FOLDER });
  return site;
}

/** `file` is an absolute path, or the name of a built page. */
export function servePage(site: FastifyInstance, path: string, file: string): void {
  const found = resolve(VIEWER_FOLDER, file);
  site.get(path, (_request, reply) => reply.sendFile(basename(found), dirname(found)));
  // The page's files are named relative to it.
  site.get(`${path}/`, (_request, reply) => reply.redirect(`../${basename(path)}`, 308));
}

/** Gives the requests below a path to another listener, before their bodies are read. */
export function handOver(site: FastifyInstance, path: string, listener: RequestListener): void {
  const onRequest = async ({ raw }: FastifyRequest, reply: FastifyReply): Promise<void> => {
    for (const [name, value] of Object.entries(PAGE_HEADERS)) reply.raw.setHeader(name, value);
    listener(raw, reply.raw);
    reply.hijack();
  };
  site.all(`${path}/*`, { onRequest }, () => {});
}

function explain(cause: NodeJS.ErrnoException, host: string, port: number): WayfareError {
  const because = (code: ErrorCode, message: string): WayfareError => new WayfareError(code, message, { cause });
  if (cause.code === "EADDRINUSE") {
    return because("port-in-use", `Port ${port} is in use on ${host}. Choose another port, or 0 for any that is free.`);
  }
  if (cause.code === "EACCES")
    return because("cannot-listen", `This user may not open port ${port}. Choose one above 1023.`);
  return because(
    "cannot-listen",
    `Cannot listen on ${host}: ${cause.message}. The host must be an address of this machine.`,
  );
}

/** Gives the address at which this machine reaches the site. */
export async function listen(site: FastifyInstance, host: string, port: number): Promise<string> {
  await site.listen({ host, port }).catch((cause: NodeJS.ErrnoException) => {
    throw explain(cause, host, port);
  });
  return addressOf(site.server) as string;
}

/** Undefined unless it listens on a port. */
export function addressOf(server: Server): string | undefined {
  const bound = server.address();
  if (bound === null || typeof bound === "string") return undefined;
  // Browsers do not open the address that stands for all of them.
  const address = { "0.0.0.0": "127.0.0.1", "::": "::1" }[bound.address] ?? bound.address;
  return `${server instanceof TlsServer ? "https" : "http"}://${bound.family === "IPv6" ? `[${address}]` : address}:${bound.port}`;
}
