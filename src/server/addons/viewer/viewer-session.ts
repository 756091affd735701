import { clamp, distance, type Point } from "../../../base/point.ts";
import type { MessageValues } from "../../../protocol/values/game-types.ts";
import { requireValue } from "../../../protocol/values/value-checks.ts";
import type { Terrain } from "../../../terrain/terrain.ts";
import type { Entity } from "../../../zone/api/entity.ts";
import type { AddonClient, AddonZoneContext } from "../../game/addon.ts";
import type { Player } from "../../game/player.ts";
import type { GuideStep } from "../../game/viewer-values.ts";
import type { ViewerHooks } from "../../game/world.ts";
import type { BuildTools } from "./build-tools.ts";
import { builtAround } from "./built.ts";
import type { DeckBlock } from "./decks.ts";
import type { ShownPlace } from "./places.ts";
import { MAX_CHAT_LINE, VIEWER_MESSAGES } from "./viewer-messages.ts";

type Requests = MessageValues<typeof VIEWER_MESSAGES, "toServer">;
type Answers = MessageValues<typeof VIEWER_MESSAGES, "toClient">;
export type ViewerRequest = { [Type in keyof Requests]: { type: Type; value: Requests[Type] } }[keyof Requests];

/** What the viewers of one zone share. */
export interface ViewerZone extends AddonZoneContext {
  title: string;
  tools: BuildTools;
  hooks: ViewerHooks;
  places(): ShownPlace[];
  deckLooks(deck: Terrain): DeckBlock[];
}

const NEAREST_PLACES = 8;
/** Metres that a viewer moves before it is told again what is built round it. */
const BUILT_STRIDE = 16;
const MOST_EARLY_NOTICES = 3;
/** About 50 kB a second. All the ships of a port at once would be more than may wait for a client. */
const BLOCKS_PER_REFRESH = 500;

/** Serves one player's built-in viewer: its figures, its place names, its camera, its build tools and the game's hooks. */
export class ViewerSession {
  /** Set by the viewer's first message. */
  private subscribed = false;
  /** What the game said before that, as it does in `onJoin`. */
  private earlyNotices: string[] = [];
  private step: GuideStep | undefined;
  private watched: Entity | undefined;
  private centre: Point | undefined;
  /** The terrain's version and the place for which it was last told what is built. */
  private builtAsOf = "";
  /** By id, the looks that it has of each ship. */
  private readonly decks = new Map<number, DeckBlock[]>();
  /** The blocks that it has been sent ahead of its ration. */
  private blocksAhead = 0;
  private readonly lastSent = new Map<keyof Answers, string>();
  private readonly context: ViewerZone;
  private readonly connection: AddonClient["connection"];
  private readonly player: () => Player;
  /** A notice follows its player to another map, where the states are sent afresh. */
  private readonly send: AddonClient["send"];

  constructor(context: ViewerZone, { connection, player, send }: AddonClient) {
    this.context = context;
    this.connection = connection;
    this.player = player;
    this.send = send;
  }

  notify(text: string | undefined): void {
    if (!text) return;
    if (this.subscribed) this.send("viewer/notice", text);
    else this.earlyNotices = [...this.earlyNotices, text].slice(-MOST_EARLY_NOTICES);
  }

  guide(step: GuideStep | undefined): void {
    this.step = step;
    this.show("viewer/guide", step);
  }

  receive({ type, value }: ViewerRequest): void {
    const { tools } = this.context;
    if (type === "viewer/look") this.look(value);
    else if (type === "viewer/act") this.act(value);
    else if (type === "viewer/say") this.say(value);
    else if (!this.player().mayBuild) this.notify("You may not build here.");
    else if (type === "viewer/bridge") this.notify(tools.toggleBridge(value));
    else this.notify(tools.stroke(value.from, value.to, value.build));
  }

  /** For a few times a second. */
  refresh(): void {
    const { hooks, log } = this.context;
    if (this.watched) this.moveView(this.watched.removed ? undefined : this.watched);
    if (!this.subscribed || this.player().character.removed) return;
    this.showBuilt();
    this.showDecks();
    // A message too many ends the stay of a client that does not read them.
    if (this.connection.closed) return;
    // The creature that was being driven has left the zone.
    if (this.connection.controls === undefined) this.connection.setControls(this.player().character);
    log.guard("viewer.journal", () => this.show("viewer/journal", [...(hooks.journal?.(this.player()) ?? [])]));
    log.guard("viewer.actions", () => {
      const buttons = (hooks.actions?.(this.player()) ?? []).map(({ label, hint, key, waitMs = 0 }) => {
        return { label, hint, key, waitSeconds: Math.max(0, Math.ceil(waitMs / 1000)) };
      });
      this.show("viewer/actions", buttons);
    });
  }

  /** For once a second. */
  report(tickMs: number): void {
    if (!this.subscribed) return;
    this.connection.send("viewer/status", { tickMs });
    const { zone } = this.context;
    const centre = this.centre ?? zone.entity(this.connection.controls ?? -1);
    if (!centre) return;
    const places = this.context.places();
    const nearest = new Set(
      places.toSorted((a, b) => distance(a, centre) - distance(b, centre)).slice(0, NEAREST_PLACES),
    );
    this.show(
      "viewer/places",
      places.filter((place) => nearest.has(place)),
    );
  }

  private showBuilt(): void {
    const { zone, loaded } = this.context;
    const { store } = zone.terrain;
    const centre = this.centre ?? zone.entity(this.connection.controls ?? -1);
    if (store.cellSize === 1 || !loaded.art || !centre) return;
    const asOf = `${store.version} ${Math.floor(centre.x / BUILT_STRIDE)} ${Math.floor(centre.y / BUILT_STRIDE)}`;
    if (asOf !== this.builtAsOf) this.show("viewer/built", builtAround(store, centre));
    this.builtAsOf = asOf;
  }

  /** A ship that is hidden or out of view is not given away. */
  private showDecks(): void {
    const { connection, decks } = this;
    const { zone, deckLooks } = this.context;
    const ships = zone.host.shipsSeenBy(connection);
    const seen = new Set(ships.map(({ id }) => id));
    for (const ship of decks.keys())
      if (!seen.has(ship) && decks.delete(ship)) connection.send("viewer/deck", { ship, blocks: [] });
    this.blocksAhead = Math.max(0, this.blocksAhead - BLOCKS_PER_REFRESH);
    // New ones first, or one that is edited all the time would keep them waiting.
    for (const { id, deck } of ships.sort((a, b) => Number(decks.has(a.id)) - Number(decks.has(b.id)))) {
      if (this.blocksAhead >= BLOCKS_PER_REFRESH) return;
      const blocks = deck && deckLooks(deck);
      if (!blocks || blocks === decks.get(id)) continue;
      decks.set(id, blocks);
      this.blocksAhead += blocks.length;
      connection.send("viewer/deck", { ship: id, blocks });
    }
  }

  private act(label: string): void {
    const { hooks, log } = this.context;
    log.guard("an action of the viewer's", () =>
      hooks
        .actions?.(this.player())
        .find((action) => action.label === label && (action.waitMs ?? 0) <= 0)
        ?.run(),
    );
  }

  private say(line: string): void {
    const { hooks, log } = this.context;
    const text = line.trim().slice(0, MAX_CHAT_LINE);
    this.send("viewer/heard", line);
    if (text !== "") log.guard("viewer.onChat", () => hooks.onChat?.(this.player(), text));
  }

  /** Anyone may look round their own creatures. Only a builder may look anywhere, since that shows everything. */
  private look({ at, entity }: Requests["viewer/look"]): void {
    const { title, zone, ground, hooks } = this.context;
    const { account, mayBuild } = this.player();
    this.subscribed = true;
    this.show("viewer/welcome", {
      title,
      map: zone.map ?? "",
      hasArt: this.context.loaded.art !== undefined,
      mayBuild,
      hasBridges: zone.roads !== undefined,
      hasChat: !!hooks.onChat,
      dark: !!ground.dark,
    });
    for (const text of this.earlyNotices.splice(0)) this.notify(text);
    this.show("viewer/guide", this.step);
    if (at && !mayBuild) return;
    const asked = entity === undefined ? undefined : zone.entity(entity);
    this.watched = asked?.owner === account ? asked : undefined;
    this.moveView(this.watched ?? at);
  }

  private moveView(to: Point | undefined): void {
    const { zone, viewRadius } = this.context;
    const { x, y, width, height } = zone.terrain.bounds;
    this.centre = to && { x: clamp(to.x, x, x + width - 1), y: clamp(to.y, y, y + height - 1) };
    this.connection.setView({ at: this.centre, radius: viewRadius });
  }

  /** Sends a state, unless the viewer has it already. */
  private show<Type extends keyof Answers>(type: Type, value: Answers[Type]): void {
    if (!this.subscribed) return;
    // A spot may be an entity, whose place only the checked copy shows.
    const text = JSON.stringify(requireValue(type, VIEWER_MESSAGES.toClient[type], value) ?? null);
    if (text === this.lastSent.get(type)) return;
    this.connection.send(type, value);
    this.lastSent.set(type, text);
  }
}
