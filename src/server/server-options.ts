import type { Server as HttpServer } from "node:http";
import { availableParallelism } from "node:os";
import { WayfareError } from "../base/errors.ts";
import {
  invalid,
  requireArray,
  requireChoice,
  requireFunction,
  requireNumber,
  requireObject,
  requireText,
} from "../base/validation.ts";
import type { Admins, Audience } from "./access/admission.ts";
import type { Authenticate } from "./access/sign-in.ts";
import { requireAccount } from "./access/tokens.ts";
import type { GameSource } from "./game/game-source.ts";
import type { World } from "./game/world.ts";
import { type Limits, readLimits } from "./gateway/limits.ts";

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 4650;
export const ROLES = ["both", "gateway", "host"] as const;
const AUDIENCES: readonly Audience[] = [true, false, "loopback"];

/** The part of a pino logger that the server uses. */
export type Logger = Record<
  "info" | "warn" | "error",
  (fields: { unit?: string; stack?: string }, message: string) => void
>;

/** For `startServer`. */
export interface ServerOptions {
  /** The path of a game file. What `defineWorld` gave will do too, but cannot be handed to workers. */
  game: string | World;
  /** The TCP port. Default 4650. 0 takes any free port. */
  port?: number;
  /** The address to listen on. Default "127.0.0.1", which only this machine can reach. */
  host?: string;
  /** An HTTP server of your own, in place of `port` and `host`. Add its listeners first: they get what is outside `path`. */
  server?: HttpServer;
  /** Where the world is on `server`. Default "/wayfare". */
  path?: string;
  /** The folder for the stored world and the secret that signs tokens. Without one, both last as long as the process. */
  data?: string;
  /**
   * The URL of a PostgreSQL database, which then holds the world and the secret.
   *
   * The URL means what it means to `psql`: `?sslmode=require` encrypts, `?sslmode=verify-full` also checks the
   * certificate, against `sslrootcert=FILE` or else the authorities that Node trusts, and `?host=/var/run/postgresql`
   * is a socket's folder. Without `sslmode`, TLS is used if the server has it. Of several hosts, the first
   * that answers and can be written to is used, also after a failover. Where `synchronous_commit` is off, Wayfare turns it on for its own writes.
   *
   * A node uses 10 connections, 1 for heartbeats and 1 for its lock. It waits 3 s for a connection and 4 s for a
   * statement, and counts a silent server as lost after 5 s. PostgreSQL undoes a write that pauses for 3 s, and one
   * that meets a deadlock is tried 3 times.
   *
   * Without `nats`, its lock on the database ends with the process, or 5 s after its machine goes silent. A node needs
   * the database when it starts. After that, calls fail while it is away and work again when it is back.
   */
  database?: string;
  /**
   * The URL of a NATS server, through which the nodes of a cluster talk. It needs `database`.
   *
   * - Give several servers with commas between their URLs. `nats://TOKEN@host` signs in with a token, and `tls://`
   *   insists on TLS.
   * - Every subject is one escaped token under `wayfare.`, so no player's name can act as a wildcard. Give each world
   *   its own NATS server or account.
   * - A message over the server's `max_payload` is sent in parts, and dropped whole if a part is lost.
   * - A node needs a server when it starts. After that it redials for ever, every 250 to 500 ms, and drops what is
   *   published meanwhile. That includes a node that NATS dropped as a slow consumer. A silent server counts as lost
   *   within 4.5 s.
   * - When 32 MiB wait to be sent, further messages are dropped until the server catches up.
   */
  nats?: string;
  /**
   * Whether this node takes players and requests, runs zones, or both. Default "both".
   *
   * A zone that is needed goes to the host with the least load: the share of its threads' time spent in ticks, plus
   * 0.02 for each lease.
   */
  role?: (typeof ROLES)[number];
  /**
   * Threads for zones. 0 runs them on the calling thread. Default: one less than the cores, from 2 to 8.
   *
   * Where the zone that ended a worker is not certain, as with a shared heap or a loop in a timer of the game's own, up
   * to 8 suspects each get a worker, and none is blamed yet. Trackers run in 8 groups, so one that loops holds up an
   * eighth of the accounts.
   */
  workers?: number;
  /**
   * Processes that hold players' sockets and make their frames, this one among them. Default: another is started whenever
   * each holds 500 sockets, up to one less than the cores and at most 8.
   *
   * Each loads the game file for itself, so there is only one if `game` is not a file. Sockets of an HTTPS `server` of
   * your own, and those on a Unix socket, stay in this process.
   */
  gateways?: number;
  /**
   * The JavaScript heap of each worker. Default 2,048, at least 32.
   *
   * Typed arrays and buffers, which hold terrain, entity tables and search indexes, are outside it, so limit the
   * process's memory as well. One allocation far beyond the limit can end the whole process, and Node's
   * `--max-old-space-size` overrides the limit.
   */
  workerHeapMb?: number;
  /**
   * A worker that is stuck for this long is ended. Default 5,000, at least 500.
   *
   * Loading a map may hold a worker for 60 s, during which the other zones on that worker stand still.
   */
  hangMs?: number;
  /**
   * Who may join without a token. Default "loopback", or nobody once `proxies` or `authenticate` is set.
   *
   * A guest's own rows are deleted a day after its last token has expired. A guest's other creatures stay in the world.
   * A guest that your `authenticate` has named is never deleted, nor is one that has not logged in since the store was
   * in format 1.
   */
  guests?: Audience;
  /** Who may edit the terrain and look anywhere, with the viewer's build tools. Default "admins". */
  build?: Audience | "admins";
  /** Who may read /metrics and the details of /readyz. The default is that of `guests`. Admins always may. */
  metrics?: Audience;
  /**
   * Who gets the inspector and the build tools. Default "owner": whoever has the server's `ownerLink()`.
   *
   * The inspector's graphs show the time and the search work of the last 200 ticks. One turns orange if it reached its
   * limit, the dashed line, which an overloaded zone lowers.
   */
  admins?: Admins;
  /**
   * A file to add a recording of one zone to, for `wayfare replay`.
   *
   * A replay compares, at every tick, the position of each body that is not a far traveller, the random generator, the
   * zone's data, timers and ids, and whichever entities, cells and beliefs the tick changed. The whole `stateHash()` is
   * compared at the start, at a clean end, and every 100 ticks, or less often in a zone of over 500 entities: every
   * 2,000 ticks with 10,000. A difference that only the hash shows is reported with the last tick that agreed. Taking
   * the hash reads the whole zone, which lengthens that tick.
   *
   * Entries are written as they happen, so a kill loses at most the last moments. If the disk fills, the recording
   * stops with an error in the log and the world goes on.
   */
  record?: string;
  /** The zone to record: a map's name, or "map#instance". Default: the map for new accounts. */
  recordZone?: string;
  /**
   * Other sites whose pages may join, as in "https://game.example".
   *
   * - A browser may join from the server's own pages, from an `--origin`, and on loopback from any page on this
   *   machine. Such a page's cookies are hidden from `authenticate` unless it is an `--origin`.
   */
  origins?: readonly string[];
  /** Reverse proxies in front of the server, whose X-Forwarded-For is believed. Default 0. */
  proxies?: number;
  /** The game's own sign-in. It is asked before Wayfare's tokens, and never sees the owner's secret. */
  authenticate?: Authenticate;
  /** Changes some of the limits on sockets. */
  limits?: Partial<Limits>;
  /** Default: pino, writing JSON lines to standard error. */
  logger?: Logger;
  /** Hears how far the loading of the boot maps has come, from 0 to 1. */
  onProgress?(task: string, share: number): void;
}

type Defaulted =
  | "port"
  | "host"
  | "path"
  | "role"
  | "workers"
  | "workerHeapMb"
  | "hangMs"
  | "guests"
  | "build"
  | "metrics"
  | "admins"
  | "origins"
  | "proxies";
export type Settings = Omit<ServerOptions, "game"> & Required<Pick<ServerOptions, Defaulted>> & { limits: Limits };

function readOrigin(origin: string): string {
  const site = URL.canParse(origin) ? new URL(origin) : undefined;
  if (!site?.host) throw invalid("An origin", 'a site\'s address, as in "https://game.example"', origin);
  return `${site.protocol}//${site.host}`;
}

function refuse(message: string): never {
  throw new WayfareError("invalid-argument", message);
}

export function readSettings(options: Omit<ServerOptions, "game">, game: GameSource | World): Settings {
  const {
    port = DEFAULT_PORT,
    host = DEFAULT_HOST,
    server,
    path = "/wayfare",
    role = "both",
  } = requireObject("options", options);
  const { build = "admins", origins = [], proxies = 0 } = options;
  // Either shows a server that is open to the public, where a stranger's request may well arrive from loopback.
  const nearby = proxies === 0 && options.authenticate === undefined && "loopback";
  const { guests = nearby, metrics = nearby } = options;
  const inProcess = "definition" in game;
  const { workers = inProcess ? 0 : Math.min(8, Math.max(2, availableParallelism() - 1)) } = options;
  // Node would take an empty host to mean every address.
  if (requireText("host", host, 255) === "") throw invalid("host", `an address such as "${DEFAULT_HOST}"`, host);
  if (!/^(\/[\w.~-]+)+$/.test(path)) throw invalid("path", 'a path such as "/wayfare"', path);
  if (server && (options.port ?? options.host) !== undefined)
    refuse("With a server of your own, leave out port and host.");
  if (inProcess && workers !== 0) refuse("Workers load the game for themselves. Give `game` as the path of its file.");
  if (options.gateways !== undefined) {
    requireNumber("gateways", options.gateways, { whole: true, min: 1, max: 256 });
    if (role === "host") refuse("A host takes no players, and so has no gateways.");
    if (inProcess && options.gateways > 1)
      refuse("Gateways load the game for themselves. Give `game` as the path of its file.");
  }
  if (options.nats !== undefined && options.database === undefined)
    refuse("A cluster needs a database as well as NATS.");
  if (role !== "both" && options.nats === undefined)
    refuse("A node with one role needs others, and NATS to reach them.");
  const { admins = "owner", record, recordZone } = options;
  if (record !== undefined && requireText("record", record, 4096) === "")
    throw invalid("record", "a file's path", record);
  if (recordZone !== undefined) requireText("recordZone", recordZone, 4096);
  if (recordZone !== undefined && record === undefined)
    refuse("A zone to record needs a file to record it to: add --record FILE.");
  if (record !== undefined && role === "gateway") refuse("A gateway runs no zone that it could record.");
  if (options.authenticate !== undefined) requireFunction("authenticate", options.authenticate);
  return {
    ...options,
    host,
    path,
    port: requireNumber("port", port, { whole: true, min: 0, max: 65_535 }),
    role: requireChoice("role", role, ROLES),
    workers: requireNumber("workers", workers, { whole: true, min: 0, max: 256 }),
    workerHeapMb: requireNumber("workerHeapMb", options.workerHeapMb ?? 2048, { min: 32 }),
    hangMs: requireNumber("hangMs", options.hangMs ?? 5000, { min: 500 }),
    guests: requireChoice("guests", guests, AUDIENCES),
    build: requireChoice("build", build, [...AUDIENCES, "admins"] as const),
    metrics: requireChoice("metrics", metrics, AUDIENCES),
    admins: admins === "owner" || admins === "loopback" ? admins : requireArray("admins", admins).map(requireAccount),
    origins: requireArray("origins", origins).map(readOrigin),
    proxies: requireNumber("proxies", proxies, { whole: true, min: 0 }),
    limits: readLimits(options.limits),
  };
}
