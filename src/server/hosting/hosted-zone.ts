import { show } from "../../base/errors.ts";
import type { Entity } from "../../zone/entity.ts";
import { createZone, type Zone } from "../../zone/zone.ts";
import type { Log } from "../log.ts";
import type { Dismissal, Host, Line, Seat, Visitor } from "../session.ts";
import { VIEWER_MESSAGES } from "../viewer-messages.ts";
import type { Ground, Player, WorldDefinition } from "../world.ts";
import { BuildTools } from "./build-tools.ts";
import { Characters } from "./characters.ts";
import { type HostClock, startTickLoop } from "./tick-loop.ts";
import { type Scene, ViewerLink, type ViewerRequest } from "./viewer-link.ts";

const DEFAULT_SLEEP_BEYOND = 200;
const DEFAULT_VIEW_RADIUS = 200;
/** The weight of the newest tick in the running mean of tick times. */
const TICK_TIME_WEIGHT = 0.05;
const TAKEN_OVER: Dismissal = {
  code: "taken-over",
  message: "This account has logged in somewhere else.",
  retry: false,
};

interface Session {
  viewer: ViewerLink;
  /** Safe to repeat. */
  end(dismissal?: Dismissal): void;
}

function createMapZone(world: WorldDefinition, { terrain, roads }: Ground, onError: (error: unknown) => void): Zone {
  const { title, maps, newAccount, viewRadius, messages, onMessage, replication, ...options } = world;
  const toServer = { ...messages?.toServer, ...VIEWER_MESSAGES.toServer };
  const toClient = { ...messages?.toClient, ...VIEWER_MESSAGES.toClient };
  const sleepBeyond = options.sleepBeyond ?? DEFAULT_SLEEP_BEYOND;
  return createZone({
    ...options,
    terrain,
    roads,
    sleepBeyond,
    onError,
    replication: { ...replication, messages: { toServer, toClient } },
  });
}

/** One map of a game, running: its zone, its tick and its players. */
export class HostedZone implements Host {
  private readonly world: WorldDefinition;
  private readonly name: string;
  private readonly map: WorldDefinition["maps"][string];
  private readonly scene: Scene;
  private readonly log: Log;
  private readonly characters: Characters;
  private readonly players = new Map<string, Player>();
  private readonly sessions = new Map<string, Session>();
  private meanTickMs = 0;

  /** What the game throws here is not caught: a world that could not be set up must not be served. */
  constructor(world: WorldDefinition, name: string, ground: Ground, log: Log) {
    this.world = world;
    this.name = name;
    this.map = world.maps[name];
    this.log = log;
    const zone = createMapZone(world, ground, (error) => log.failure(`the game on map ${show(name)}`, error));
    const tools = new BuildTools(zone.terrain, zone.terrain.fork(), zone.roads?.graph);
    const { title = "Wayfare", viewRadius = DEFAULT_VIEW_RADIUS } = world;
    this.scene = { title, zone, ground, tools, viewRadius };
    this.characters = new Characters(zone);
    zone.every(250, () => this.forEachViewer((viewer) => viewer.followWatched()));
    zone.every(1000, () => this.forEachViewer((viewer) => viewer.report(this.meanTickMs)));
    this.map.onCreate?.(zone, ground);
    this.map.onStart?.(zone, ground, this.players);
  }

  /** Starts ticking, and returns the function that stops it. */
  run(clock: HostClock): () => void {
    const { zone } = this.scene;
    const stop = startTickLoop({
      clock,
      intervalMs: 1000 / zone.tickRate,
      tick: () => {
        const startMs = clock.nowMs();
        this.log.guard(`a tick of map ${show(this.name)}`, () => zone.step());
        this.meanTickMs += (clock.nowMs() - startMs - this.meanTickMs) * TICK_TIME_WEIGHT;
      },
      onOverload: () => this.log.warn(`warning: map ${show(this.name)} fell behind, and skipped some time`),
    });
    return () => {
      stop();
      zone.close();
    };
  }

  join(visitor: Visitor, line: Line): Seat {
    const { account, mayBuild } = visitor;
    const { zone, ground, viewRadius } = this.scene;
    this.sessions.get(account)?.end(TAKEN_OVER);
    const { kind, at } = this.world.newAccount;
    const spawn = (): Entity =>
      zone.spawn(kind, { at: typeof at === "function" ? at(zone, ground) : at, owner: account });
    const { character, isNew } = this.characters.logIn(account, spawn);

    const end = (dismissal?: Dismissal): void => {
      if (this.sessions.get(account)?.end !== end) return;
      this.sessions.delete(account);
      this.players.delete(account);
      connection.close();
      line.close(dismissal);
      this.log.guard("onLeave", () => this.map.onLeave?.(player, ground));
      this.characters.logOut(account);
    };
    const connection = zone.connect({
      controls: character,
      view: { radius: viewRadius },
      send: (bytes) => line.send(bytes),
      backlog: () => line.backlog(),
      onClose: () => end(),
      onMessage: (type, value) => {
        if (type in VIEWER_MESSAGES.toServer) viewer.receive({ type, value } as ViewerRequest);
        else this.log.guard(`onMessage[${show(type)}]`, () => this.world.onMessage?.[type](player, value));
      },
    });
    const viewer = new ViewerLink(this.scene, visitor, connection);
    const send: Player["send"] = (type, value) => connection.send(type, value);
    const player: Player = { account, zone, character, isNew, mayBuild, viewer, send };
    this.sessions.set(account, { viewer, end });
    this.players.set(account, player);
    this.log.guard("onJoin", () => this.map.onJoin?.(player, ground));
    return { receive: (bytes) => connection.receive(bytes), leave: () => end() };
  }

  private forEachViewer(visit: (viewer: ViewerLink) => void): void {
    for (const { viewer } of this.sessions.values()) visit(viewer);
  }
}
