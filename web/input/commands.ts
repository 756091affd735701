import type { Point, Position } from "wayfare";
import type { DeckRenderer } from "../creatures/deck-renderer.ts";
import { deckHeightOf } from "../creatures/models.ts";
import type { Game } from "../net/join.ts";
import type { CameraRig } from "../scene/camera-rig.ts";
import { notify } from "../ui/notices.ts";
import { tellTrouble } from "../ui/troubles.ts";

export const TOOLS = ["walk", "wall", "clear", "bridge"] as const;
export type Tool = (typeof TOOLS)[number];

/** Metres that the camera pans before the server is asked to move the view. */
const LOOK_STEP = 16;

/** What the player can ask for, whether by pointer, key or button. */
export class Commands {
  tool: Tool = "walk";
  /** Those that the server allows. */
  tools: readonly Tool[] = ["walk"];
  /** The creature that the next click sends, in place of the one that is driven. */
  sending: number | undefined;
  /** The creature that the camera follows, in place of the one that is driven. */
  watched: number | undefined;
  /** A spot that the camera keeps in the picture with it. */
  private towards: Point | undefined;
  private lastLook: string | undefined;
  private readonly game: Game;
  private readonly rig: CameraRig;
  private readonly decks: DeckRenderer;

  constructor(game: Game, rig: CameraRig, decks: DeckRenderer) {
    this.decks = decks;
    this.game = game;
    this.rig = rig;
    game.on("welcome", () => {
      this.lastLook = undefined;
      // What was in hand was meant for the last map, and this one may not offer it.
      this.choose("walk");
      if (!rig.following || this.towards) this.watch(undefined);
    });
    game.onMessage("viewer/welcome", ({ mayBuild, hasBridges }) => {
      this.tools = TOOLS.filter((tool) => tool === "walk" || (mayBuild && (tool !== "bridge" || hasBridges)));
    });
  }

  /** Where the camera should look while it follows. */
  get subject(): Point | undefined {
    const entity = this.game.owned.get(this.watched ?? -1) ?? this.game.me;
    const { towards } = this;
    return entity && towards ? { x: (entity.x + towards.x) / 2, y: (entity.y + towards.y) / 2, z: entity.z } : entity;
  }

  choose(tool: Tool): void {
    if (!this.tools.includes(tool)) return;
    this.tool = tool;
    this.sending = undefined;
  }

  chooseToSend(id: number): void {
    this.tool = "walk";
    this.sending = this.sending === id ? undefined : id;
  }

  /** Follows one of the player's creatures, or else the driven one. */
  watch(id: number | undefined, framing: { towards?: Point; from?: number } = {}): void {
    this.watched = id === this.game.me?.id ? undefined : id;
    this.towards = framing.towards;
    this.rig.following = true;
    if (framing.from !== undefined) this.rig.zoomTo(framing.from);
  }

  drive(id: number): void {
    this.game.control(id);
    this.choose("walk");
    this.watch(undefined);
  }

  /** Takes a direction on the screen. */
  steer(right: number, down: number): void {
    const { x, y } = this.rig.toGround(right, down);
    const length = Math.hypot(x, y);
    if (length > 0) this.watch(undefined);
    this.game.me?.steer(x / (length || 1), y / (length || 1));
  }

  jump(): void {
    this.game.me?.jump();
  }

  /** For a click on the ground at a point: a deck that hides that from the camera is what was meant. */
  onDeckBefore(ground: Position): Position {
    const { x: eyeX, y: eyeZ, z: eyeY } = this.rig.camera.position;
    for (const { id, hull, x, y, z, yaw } of this.game.entities.values()) {
      if (!hull || this.decks.has(id)) continue;
      const deck = z + deckHeightOf(hull);
      const share = (deck - eyeZ) / (ground.z - eyeZ);
      const at = { x: eyeX + (ground.x - eyeX) * share, y: eyeY + (ground.y - eyeY) * share, z: deck };
      const ahead = (at.x - x) * Math.cos(yaw) + (at.y - y) * Math.sin(yaw);
      const across = (at.y - y) * Math.cos(yaw) - (at.x - x) * Math.sin(yaw);
      if (share > 0 && share <= 1 && Math.abs(ahead) < hull.length / 2 && Math.abs(across) < hull.beam / 2) return at;
    }
    return this.decks.pick(this.rig.camera.position, ground) ?? ground;
  }

  goTo(point: Point): void {
    const id = this.sending ?? this.game.me?.id;
    this.choose("walk");
    if (id === this.game.me?.id && this.rig.following) this.watch(undefined);
    if (id !== undefined) this.send(id, point);
  }

  send(id: number, point: Point): void {
    const { game } = this;
    const options = { nearest: true };
    const journey = id === game.me?.id ? game.me.travelTo(point, options) : game.travel(id, [point], options);
    journey.catch((refusal: Error) => notify(tellTrouble(refusal)));
  }

  /** Builds or clears, by the tool in hand. */
  paint(from: Point, to: Point): void {
    this.game.send("viewer/wall", { from, to, build: this.tool === "wall" });
  }

  /** The tool is put down afterwards, so that the next click walks. */
  toggleBridge(near: Point): void {
    this.game.send("viewer/bridge", near);
    this.choose("walk");
  }

  /** Keeps the server's view where the camera is. */
  moveView(): void {
    const { focus, following } = this.rig;
    const snap = (metres: number): number => Math.round(metres / LOOK_STEP) * LOOK_STEP;
    const look = following ? { entity: this.watched } : { at: { x: snap(focus.x), y: snap(focus.z) } };
    if (JSON.stringify(look) === this.lastLook) return;
    this.lastLook = JSON.stringify(look);
    this.game.send("viewer/look", look);
  }
}
