// What an add-on has on the main thread of a node that takes players.
import type { IncomingMessage, RequestListener } from "node:http";
import type { NotebookStore } from "../store/notebook-store.ts";
import type { Administration } from "./operations.ts";
import type { OwnedEntities } from "./owned-entities.ts";

/** The server's log. A repeated line is written at most once in 10 s. */
export interface AddonLog {
  /** Writes a warning. */
  warn(message: string): void;
  /** Writes "error in `where`", with the error's stack. */
  failure(where: string, error: unknown): void;
  /** Runs a callback, and logs what it throws in place of passing it on. */
  guard(where: string, callback: () => unknown): void;
}

/** Whose request it is. */
export interface Caller {
  /** The name that its token or the game's `authenticate` gave. */
  account: string;
  /** Whether it came with the owner's secret, or from an account among `admins`. */
  isAdmin: boolean;
  /** Whether it came with the owner's secret. Its account is then a guest's. */
  isOwner: boolean;
}

/** An HTTP request whose origin and token have been checked. */
export interface AddonRequest extends Caller {
  /** The parts of the path that the route names with ":". */
  params: Record<string, string>;
  /** The parameters after the "?". */
  query: Record<string, unknown>;
  /** Parsed JSON, which the handler must check. */
  body: unknown;
}

/** An HTTP route that takes and gives JSON. */
export interface AddonRoute {
  /** The request's method. */
  method: "GET" | "POST" | "PUT" | "DELETE";
  /** Such as "/weather/:map". */
  path: string;
  /** Who may use it. Others get 401 or 403. Default "admins". */
  for?: "admins" | "players";
  /** Gives the answer. A `WayfareError` is sent as `{ code, message }`; any other error is logged, and gives 500. */
  handle(request: AddonRequest): unknown;
}

/** The checks that `route` makes by itself, for a listener that is mounted. */
export interface Gate {
  /** Checks the origin and the token. Rejects with "forbidden-origin", "unauthorized", "banned" or "rate-limit". */
  identify(request: IncomingMessage): Promise<Caller>;
  /** Throws "forbidden-origin" unless the request's page may use this server. */
  requireOrigin(request: IncomingMessage): void;
  /** The address that a request counts against, past any declared proxies. Undefined for this machine. */
  addressOf(request: IncomingMessage): string | undefined;
  /** When the request's token expires, in seconds since 1970. Undefined unless it is Wayfare's own. */
  expiryOf(request: IncomingMessage): Promise<number | undefined>;
  /** Signs a token that `authenticate` knows as paired. It lasts `days`, or until `latestExpiry` if that is sooner. */
  issuePairedToken(account: string, days: number, latestExpiry?: number): Promise<string>;
  /** Calls back when an operator sends the account away: `identify` may refuse it now. Returns what stops that. */
  onDismissal(account: string, listener: () => void): () => void;
}

/** News about one account, between an add-on's parts on every node. The bus may drop it. */
export interface AccountNews {
  /** `value` is plain data. */
  publish(account: string, value: unknown): void;
  /** Hears what this add-on publishes. Returns the function that stops it. */
  subscribe(account: string, listener: (value: unknown) => void): () => void;
  /** Sends one whole notice of the protocol to the account's client, if it is logged in, without waiting for a tick. */
  sendNotice(account: string, notice: Uint8Array): void;
}

/** What an add-on's `serve` is given. */
export interface AddonServerContext {
  /** Adds an HTTP route. */
  route(route: AddonRoute): void;
  /** Serves an HTML file to everyone at a path such as "/weather". A relative name is that of one of Wayfare's own pages. */
  page(path: string, file: string): void;
  /** Hands every request below a path to a listener, such as a framework's, unchecked and unread. Use `gate` in it. */
  mount(path: string, listener: RequestListener): void;
  /** Runs one of this add-on's `queries` or `commands` in a zone on any node, which starts if need be. Waits up to 10 s. */
  ask(zoneName: string, name: string, value?: unknown): Promise<unknown>;
  /** The name of the zone where an account's character is, or would enter. */
  zoneOf(account: string): Promise<string>;
  /** Gives what an operator can do. `by` is who the audit log says it was. */
  administer(by: string): Administration;
  /** Has something run as the server stops, before its zones do. */
  onClose(callback: () => unknown): void;
  /** Origins, tokens and addresses. */
  gate: Gate;
  /** Each account's entities and journeys. */
  entities: OwnedEntities;
  /** Each account's stored JSON, which is exported and deleted with it. Name a collection after the add-on. */
  notebooks: NotebookStore;
  /** News for the add-on on other nodes, and for clients. */
  news: AccountNews;
  /** The server's log. */
  log: AddonLog;
}
