import { randomUUID } from "node:crypto";
import { availableParallelism, hostname } from "node:os";
import type { FastifyInstance } from "fastify";
import { pino } from "pino";
import { show, WayfareError } from "../base/errors.ts";
import { requireObject } from "../base/validation.ts";
import { type AdmissionRules, isAmongOrAdmin } from "./access/admission.ts";
import { RefusalLimit } from "./access/refusals.ts";
import { linkWith, Tokens } from "./access/tokens.ts";
import { originOf, startRecording } from "./addons/recording/start-recording.ts";
import { openBus } from "./bus/open-bus.ts";
import type { Platform } from "./cluster/platform.ts";
import type { RunEvent } from "./cluster/run.ts";
import { bundleGame } from "./game/game-file.ts";
import { type GameSource, loadAddons, loadGame } from "./game/game-source.ts";
import type { Administration } from "./game/operations.ts";
import { requireZone } from "./game/units.ts";
import { requireWorld, type World } from "./game/world.ts";
import { Door } from "./gateway/door.ts";
import { Gateway } from "./gateway/gateway.ts";
import { GatewayPool } from "./gateway/processes/gateway-pool.ts";
import { GatewayProcess } from "./gateway/processes/gateway-process.ts";
import type { Sessions } from "./gateway/sessions.ts";
import type { Traffic } from "./gateway/socket-transport.ts";
import { serveAddons } from "./http/addon-context.ts";
import { serveHealth } from "./http/health.ts";
import { Metrics } from "./http/metrics.ts";
import { mount, refuseUpgrade, type Upgrade, upgradeAt } from "./http/mount.ts";
import { addressOf, createSite, listen } from "./http/site.ts";
import { systemClock } from "./platform/clock.ts";
import { Log } from "./platform/log.ts";
import { launchHere } from "./runtime/launch-here.ts";
import { readSettings, type ServerOptions, type Settings } from "./server-options.ts";
import { type OpenStore, openStore } from "./store/open-store.ts";
import type { Unit } from "./store/store.ts";
import { WorkerPool } from "./workers/worker-pool.ts";
import { type NodeOptions, WorldNode } from "./world-node.ts";

/** A running world, as `startServer` gives it. */
export interface Server extends Administration {
  /** For a browser, or for `connect`. On a server of your own that does not listen yet, only its path. */
  readonly url: string;
  /** Signs a token for an account. It lasts 30 days by default. */
  issueToken(account: string, days?: number): Promise<string>;
  /**
   * Makes a link that opens the viewer with the build tools and the inspector, for 7 days. Keep it as secret as a password.
   * Undefined if `admins` names others.
   *
   * Its secret follows the `#`, so it is in no request line and no `Referer`. The page wipes it from the address bar,
   * and it is printed only on standard output, never in the log. Your `authenticate` does not see it.
   */
  ownerLink(): Promise<string | undefined>;
  /** Says goodbye to every player, saves and stops. Rejects if something could not be saved. Safe to repeat. */
  close(): Promise<void>;
}

/** What has been opened, to be closed last first. */
class Closings {
  private readonly steps: (() => unknown)[] = [];
  private closing: Promise<void> | undefined;

  get begun(): boolean {
    return this.closing !== undefined;
  }

  add(step: () => unknown): void {
    this.steps.push(step);
  }

  /** A step that fails does not keep the others from running. */
  close(): Promise<void> {
    this.closing ??= this.steps.reduceRight<Promise<void>>((before, step) => before.finally(step), Promise.resolve());
    return this.closing;
  }
}

async function startNode(
  name: string,
  game: GameSource | World,
  platform: Platform & { store: OpenStore },
  settings: Settings,
  metrics: Metrics,
  closings: Closings,
  otherPlayers: NodeOptions["otherPlayers"],
): Promise<WorldNode> {
  const { workers, role, hangMs, workerHeapMb: heapMb } = settings;
  const pool =
    "definition" in game || workers === 0 ? undefined : new WorkerPool(game, platform, workers, { hangMs, heapMb });
  closings.add(() => pool?.close());
  if (settings.nats !== undefined && role !== "gateway") pool?.standBy();
  let { onProgress } = settings;
  const onEvent = (unit: Unit, event: RunEvent): void => {
    metrics.note(unit, event);
    if (event.type !== "report") onProgress?.(`Loading ${unit}`, event.type === "loading" ? event.share : 1);
  };
  const launch = pool?.launch ?? launchHere(platform);
  const hosting = { launch, threads: Math.max(1, workers), alone: settings.database === undefined, onEvent };
  const node = new WorldNode(platform, {
    name,
    label: `${hostname()}:${process.pid}`,
    ordersPerSecond: settings.limits.ordersPerSecond,
    hosting: role === "gateway" ? undefined : hosting,
    isOnlyNode: settings.nats === undefined,
    otherPlayers,
    onProgress,
  });
  closings.add(async () => {
    const unsaved = await node.close();
    if (unsaved.length > 0)
      throw new WayfareError("not-saved", `The last changes in ${unsaved.map(show).join(", ")} could not be stored.`);
  });
  await node.start();
  onProgress = undefined;
  return node;
}

function gatewaysOf(game: GameSource | World, settings: Settings, sessions: Sessions, traffic: Traffic): GatewayPool {
  const { platform, storesOrders } = sessions;
  const { limits, gateways = "definition" in game ? 1 : Math.min(8, availableParallelism() - 1) } = settings;
  const startProcess = (): GatewayProcess =>
    new GatewayProcess({ source: game as GameSource, limits, storesOrders }, platform, traffic);
  return new GatewayPool(new Gateway(sessions, limits, platform.log, traffic), gateways, startProcess, platform.clock);
}

/** Gives what tells the server's address. */
async function expose(
  site: FastifyInstance,
  upgrade: Upgrade | undefined,
  settings: Settings,
  closings: Closings,
): Promise<() => string> {
  const { server, path, host, port } = settings;
  if (server) {
    await site.ready();
    closings.add(mount(server, path, site, upgrade));
    return () => (addressOf(server) ?? "") + path;
  }
  site.server.on(
    "upgrade",
    (request, stream, head) => upgradeAt("", upgrade, request, stream, head) || refuseUpgrade(stream),
  );
  const url = await listen(site, host, port);
  return () => url;
}

async function open(game: GameSource | World, settings: Settings, closings: Closings): Promise<Server> {
  const { data, database, nats, limits, logger = pino(process.stderr) } = settings;
  const log = new Log(({ level, message, unit, stack }) => logger[level]({ unit, stack }, message), systemClock);
  const given = "definition" in game ? game.definition : await loadGame(game);
  const ownTokens = database === undefined ? await Tokens.open(data) : undefined;
  const name = randomUUID();
  const place = database === undefined ? { data } : { database, alone: nats === undefined, host: name };
  const store = await openStore({ ...place, keepFormat: true });
  closings.add(() => store.close());
  const tokens = (ownTokens ?? (await Tokens.shared(store))).keepingGuestsIn(store);
  const bus = await openBus({ nats, onError: (error) => log.failure("the bus", error) });
  closings.add(() => bus.close());
  const site = await createSite(settings.proxies);
  closings.add(() => site.close());

  const { record, recordZone = given.newAccount.map } = settings;
  const addons = record === undefined ? [] : [startRecording(record, requireZone(given, recordZone), originOf(game))];
  const world = await loadAddons(given, addons);
  const platform = { world, clock: systemClock, store, bus, log };
  const metrics = new Metrics();
  let gateways: GatewayPool | undefined;
  const node = await startNode(name, { ...game, addons }, platform, settings, metrics, closings, () =>
    gateways?.players(),
  );
  const { sessions, access, asker, host, directory, upgrader } = node;
  const refusals = new RefusalLimit(limits.refusalsPerMinute);
  const rules: AdmissionRules = { ...settings, authenticate: settings.authenticate, tokens, store, refusals };
  if (settings.role !== "host") gateways = gatewaysOf(game, settings, sessions, metrics.traffic);
  const door = gateways && new Door(gateways, rules, limits, log);
  closings.add(() => door?.close());
  if (settings.gateways !== undefined && !(await gateways?.fill()))
    throw new WayfareError("worker-exited", "A gateway process did not start. The log says why.");
  const onClose = (step: () => unknown): void => closings.add(step);
  if (door) await serveAddons(site, { ...platform, asker, rules, entities: access, notebooks: store, onClose });
  serveHealth(site, {
    ...platform,
    host,
    directory,
    mismatch: () => upgrader.mismatch,
    isGateway: door !== undefined,
    isOperator: (request) => isAmongOrAdmin(settings.metrics, request, rules),
    isStopping: () => closings.begun,
    metrics: {
      contentType: metrics.contentType,
      text: () => metrics.text(host, door?.connections ?? 0, gateways?.viewShare ?? 1),
    },
  });
  site.get("/world-id", async (_, reply) => reply.header("cache-control", "no-store").send({ id: tokens.worldId }));
  const url = await expose(site, door && ((...socket) => door.upgrade(...socket)), settings, closings);
  return {
    ...node.administer("server"),
    get url() {
      return url();
    },
    issueToken: (account, days) => tokens.issue(account, days),
    ownerLink: async () =>
      door && settings.admins === "owner" ? linkWith(url(), await tokens.issueOwnerSecret()) : undefined,
    close: () => closings.close(),
  };
}

export async function serveGame(game: GameSource | World, options: Omit<ServerOptions, "game">): Promise<Server> {
  const closings = new Closings();
  try {
    return await open(game, readSettings(options, game), closings);
  } catch (error) {
    await closings.close().catch(() => {});
    throw error;
  }
}

export async function startServer(options: ServerOptions): Promise<Server> {
  const { game } = requireObject("options", options);
  if (typeof game !== "string") requireWorld("game", game);
  return serveGame(typeof game === "string" ? await bundleGame(game) : game, options);
}
