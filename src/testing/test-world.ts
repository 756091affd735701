import { show, WayfareError } from "../base/errors.ts";
import { requireBoolean, requireFunction, requireNumber, requireObject, requireText } from "../base/validation.ts";
import type { Administration } from "../server/game/operations.ts";
import type { Ground, Realm } from "../server/game/player.ts";
import { zoneUnit } from "../server/game/units.ts";
import { type MapDefinition, requireWorld, type World, type WorldDefinition } from "../server/game/world.ts";
import { checkWorld } from "../server/game/world-checks.ts";
import type { LogEntry } from "../server/platform/log.ts";
import { openMemoryStore } from "../server/store/memory-store.ts";
import { MAX_NAME_LENGTH } from "../sim/entities/kind.ts";
import type { Kinds } from "../zone/options.ts";
import type { Zone } from "../zone/zone.ts";
import { SteppedClient } from "./stepped-client.ts";
import { type StartedZone, SteppedServer } from "./stepped-server.ts";
import type { JoinOptions, RestartOptions, TestWorld, TestWorldOptions, WaitOptions } from "./test-world-types.ts";
import { Timeline } from "./timeline.ts";

/** Conditions are asked this often. */
const POLL_MS = 50;
const DEFAULT_WAIT_MS = 60_000;
const DURATION = { min: 0, max: 1e13 };

class SteppedWorld {
  readonly warnings: string[] = [];
  private readonly timeline = new Timeline();
  private readonly store = openMemoryStore(() => this.timeline.nowMs());
  private readonly latencyMs: number;
  private readonly viewRadius: number | undefined;
  private readonly clients = new Set<SteppedClient>();
  /** Thrown by the game, and not passed on to the test yet. */
  private readonly faults: WayfareError[] = [];
  private game: World;
  private server: SteppedServer | undefined;
  private starts = 0;
  private closed = false;

  constructor(game: World, { latencyMs = 0, viewRadius }: TestWorldOptions) {
    this.game = game;
    this.latencyMs = requireNumber("latencyMs", latencyMs, DURATION);
    this.viewRadius = viewRadius;
  }

  get realm(): Realm {
    const [first] = this.requireServer().running;
    if (!first)
      throw new WayfareError("not-running", "The realm is reached through a zone, and none runs. Join first.");
    return first.realm;
  }

  get admin(): Administration {
    return this.requireServer().node.administer("server");
  }

  async join(account: string, options: JoinOptions = {}): Promise<SteppedClient> {
    const { latencyMs = this.latencyMs, mayBuild = false, claims = {} } = requireObject("options", options);
    const client = new SteppedClient(
      this.requireServer().node.sessions,
      {
        account: requireText("account", account, MAX_NAME_LENGTH),
        mayBuild: requireBoolean("mayBuild", mayBuild),
        claims: structuredClone(requireObject("claims", claims)),
      },
      this.timeline,
      requireNumber("latencyMs", latencyMs, DURATION),
    );
    this.clients.add(client);
    client.on("close", () => this.clients.delete(client));
    await this.wait(() => client.me || client.closed, `${show(account)} has not got in`);
    if (client.closed) throw client.refusal ?? new WayfareError("not-connected", `${show(account)} was sent away.`);
    return client;
  }

  async advance(ms: number): Promise<void> {
    this.requireServer();
    await this.pass(requireNumber("ms", ms, DURATION));
  }

  async until<Value>(condition: () => Value, options: WaitOptions = {}): Promise<NonNullable<Awaited<Value>>> {
    this.requireServer();
    return this.wait(requireFunction("condition", condition), `${condition} does not hold`, options);
  }

  async settle<Value>(promise: PromiseLike<Value>, options: WaitOptions = {}): Promise<Value> {
    this.requireServer();
    return this.outcomeOf(promise, "the promise has not settled", options);
  }

  async restart(game = this.game, options: RestartOptions = {}): Promise<void> {
    const { crash = false, downMs = 0 } = requireObject("options", options);
    if (this.closed) this.requireServer();
    requireNumber("downMs", downMs, DURATION);
    const world = this.definitionOf(game);
    await this.stop(requireBoolean("crash", crash));
    await this.pass(downMs);
    const name = `node-${++this.starts}`;
    const { timeline, store } = this;
    const server = new SteppedServer({ name, world, timeline, store, onLog: (entry) => this.read(entry) });
    try {
      await this.outcomeOf(server.node.start(), "the world has not started");
    } catch (error) {
      await server.kill();
      throw error;
    }
    this.server = server;
    this.game = game;
  }

  zone(map: string, instance?: string): Zone {
    const unit = zoneUnit({ map, instance });
    return this.requireRunning(unit, (started) => started.unit === unit).zone;
  }

  zoneOf(id: number): Zone | undefined {
    return this.requireServer().running.find(({ zone }) => zone.entity(id))?.zone;
  }

  ground(map: string): Ground {
    return this.requireRunning(map, ({ zone }) => zone.map === map).ground;
  }

  async close(): Promise<void> {
    if (this.closed) return;
    this.closed = true;
    await this.stop(false).finally(() => this.store.close());
  }

  private definitionOf(game: World): WorldDefinition {
    const world = requireWorld("game", game);
    const loadingInNoTime = (map: MapDefinition): MapDefinition => ({
      ...map,
      load: (context) => this.timeline.holdFor(Promise.resolve(map.load(context))),
    });
    const maps = Object.fromEntries(Object.entries(world.maps).map(([name, map]) => [name, loadingInNoTime(map)]));
    const definition = { ...world, maps, viewRadius: this.viewRadius ?? world.viewRadius };
    checkWorld(definition);
    return definition;
  }

  private async stop(crash: boolean): Promise<void> {
    const { server } = this;
    if (!server) return;
    this.server = undefined;
    try {
      const unsaved = crash ? [] : await this.outcomeOf(server.node.close(), "the world has not stopped");
      if (unsaved.length > 0)
        throw new WayfareError("not-saved", `The last changes in ${unsaved.map(show).join(", ")} could not be stored.`);
    } finally {
      await server.kill();
      for (const client of this.clients) client.close();
    }
  }

  private read({ level, message, unit = "the server", stack }: LogEntry): void {
    if (level === "warn") this.warnings.push(message);
    if (level !== "error") return;
    const fault = new WayfareError("game-failed", `${unit}: ${message}`);
    // With the game's own frames, a test runner shows the line that threw.
    const frames = stack?.slice(stack.search(/\n +at |$/));
    this.faults.push(Object.assign(fault, frames && { stack: `${fault.name}: ${fault.message}${frames}` }));
  }

  /** Stops at the first fault, so that the world is as it was then. */
  private async pass(ms: number): Promise<void> {
    await this.timeline.pass(ms, () => this.faults.length > 0);
    for (const client of this.clients) client.update();
    const [fault] = this.faults.splice(0);
    if (fault) throw fault;
  }

  private async wait<Value>(
    condition: () => Value,
    complaint: string,
    options: WaitOptions = {},
  ): Promise<NonNullable<Awaited<Value>>> {
    const withinMs = requireNumber("withinMs", requireObject("options", options).withinMs ?? DEFAULT_WAIT_MS, DURATION);
    const endMs = this.timeline.nowMs() + withinMs;
    for (await this.pass(0); ; await this.pass(Math.min(POLL_MS, endMs - this.timeline.nowMs()))) {
      let cause: unknown;
      try {
        const value = await condition();
        if (value) return value;
      } catch (error) {
        cause = error;
      }
      if (this.timeline.nowMs() < endMs) continue;
      const ending = cause instanceof Error ? `: ${cause.message}` : ".";
      throw new WayfareError("timed-out", `After ${withinMs} simulated ms, ${complaint}${ending}`, { cause });
    }
  }

  private async outcomeOf<Value>(
    promise: PromiseLike<Value>,
    complaint: string,
    options?: WaitOptions,
  ): Promise<Value> {
    let settled = false;
    void Promise.allSettled([promise]).then(() => {
      settled = true;
    });
    await this.wait(() => settled, complaint, options);
    return promise;
  }

  private requireServer(): SteppedServer {
    if (this.server) return this.server;
    throw new WayfareError("not-running", this.closed ? "The test world is closed." : "The test world is down.");
  }

  private requireRunning(name: string, fits: (started: StartedZone) => boolean): StartedZone {
    const { running } = this.requireServer();
    const found = running.find(fits);
    if (found) return found;
    const others = running.map(({ unit }) => show(unit)).join(", ") || "none";
    const message = `The zone ${show(name)} is not loaded. Send someone there, or give its map \`boot: true\`. Running: ${others}.`;
    throw new WayfareError("not-running", message);
  }
}

/** Starts a whole game on an empty store in memory, in stepped time: with no port, no thread and no waiting. */
export async function testWorld<GameKinds extends Kinds, Messages>(
  game: World<GameKinds, Messages>,
  options: TestWorldOptions = {},
): Promise<TestWorld<GameKinds, Messages>> {
  // Hosting treats every game alike, so it keeps none of this one's types.
  const world = new SteppedWorld(game as unknown as World, requireObject("options", options));
  try {
    await world.restart();
  } catch (error) {
    await world.close();
    throw error;
  }
  return world satisfies TestWorld as unknown as TestWorld<GameKinds, Messages>;
}
