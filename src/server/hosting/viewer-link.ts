import { clamp, distance, type Point } from "../../base/point.ts";
import type { MessageValues } from "../../protocol/game-types.ts";
import type { Connection } from "../../replication/connection.ts";
import type { Entity } from "../../zone/entity.ts";
import type { Zone } from "../../zone/zone.ts";
import type { Visitor } from "../messages.ts";
import type { GuideStep, VIEWER_MESSAGES } from "../viewer-messages.ts";
import type { Ground } from "../world.ts";
import type { BuildTools } from "./build-tools.ts";

type Requests = MessageValues<typeof VIEWER_MESSAGES, "toServer">;
type Answers = MessageValues<typeof VIEWER_MESSAGES, "toClient">;
export type ViewerRequest = { [Type in keyof Requests]: { type: Type; value: Requests[Type] } }[keyof Requests];

/** What the viewers of one zone share. */
export interface Scene {
  title: string;
  zone: Zone;
  ground: Ground;
  tools: BuildTools;
  viewRadius: number;
}

const NEAREST_PLACES = 8;

/** Serves one player's built-in viewer: its figures, its place names, its camera and its build tools. */
export class ViewerLink {
  /** Set by the viewer's first message. */
  private subscribed = false;
  private step: GuideStep | undefined;
  private watched: Entity | undefined;
  private centre: Point | undefined;
  private readonly lastSent = new Map<keyof Answers, string>();
  private readonly scene: Scene;
  private readonly visitor: Visitor;
  private readonly connection: Connection<Entity>;

  constructor(scene: Scene, visitor: Visitor, connection: Connection<Entity>) {
    this.scene = scene;
    this.visitor = visitor;
    this.connection = connection;
  }

  notify(text: string | undefined): void {
    if (this.subscribed && text) this.connection.send("viewer/notice", text);
  }

  guide(step: GuideStep | undefined): void {
    this.step = step;
    this.show("viewer/guide", step);
  }

  receive({ type, value }: ViewerRequest): void {
    const { tools } = this.scene;
    if (type === "viewer/look") this.look(value);
    else if (!this.visitor.mayBuild) this.notify("This server gives you no build tools.");
    else if (type === "viewer/bridge") this.notify(tools.toggleBridge(value));
    else this.notify(tools.stroke(value.from, value.to, value.build));
  }

  /** For a few times a second. */
  followWatched(): void {
    if (this.watched) this.moveView(this.watched.removed ? undefined : this.watched);
  }

  /** For once a second. */
  report(tickMs: number): void {
    if (!this.subscribed) return;
    this.connection.send("viewer/status", { tickMs });
    const { zone, ground } = this.scene;
    const centre = this.centre ?? zone.entity(this.connection.controls ?? -1);
    if (!centre || !ground.places) return;
    const nearest = new Set(
      ground.places.toSorted((a, b) => distance(a, centre) - distance(b, centre)).slice(0, NEAREST_PLACES),
    );
    this.show(
      "viewer/places",
      ground.places.filter((place) => nearest.has(place)).map(({ name, x, y }) => ({ name, x, y })),
    );
  }

  /** Anyone may look round their own creatures. Only a builder may look anywhere, since that shows everything. */
  private look({ at, entity }: Requests["viewer/look"]): void {
    const { title, zone } = this.scene;
    const { account, mayBuild } = this.visitor;
    this.subscribed = true;
    this.show("viewer/welcome", { title, mayBuild, hasBridges: zone.roads !== undefined });
    this.show("viewer/guide", this.step);
    if (at && !mayBuild) return;
    const asked = entity === undefined ? undefined : zone.entity(entity);
    this.watched = asked?.owner === account ? asked : undefined;
    this.moveView(this.watched ?? at);
  }

  private moveView(to: Point | undefined): void {
    const { zone, viewRadius } = this.scene;
    const { x, y, width, height } = zone.terrain.bounds;
    this.centre = to && { x: clamp(to.x, x, x + width - 1), y: clamp(to.y, y, y + height - 1) };
    this.connection.setView({ at: this.centre, radius: viewRadius });
  }

  /** Sends a state, unless the viewer has it already. */
  private show<Type extends keyof Answers>(type: Type, value: Answers[Type]): void {
    const text = JSON.stringify(value ?? null);
    if (!this.subscribed || text === this.lastSent.get(type)) return;
    this.connection.send(type, value);
    this.lastSent.set(type, text);
  }
}
