import type { Point } from "wayfare";
import type { GuideStep } from "wayfare/server";
import type { Commands } from "../input/commands.ts";
import type { Game } from "../net/join.ts";
import { byId, setText } from "./dom.ts";

/** How long the button waits for the world to answer a press with other advice. */
const ANSWER_MS = 3000;

/** Shows the game's advice to a newcomer. Its button gives the very order that a click on the world would. */
export class GuideCard {
  private step: GuideStep | undefined;
  private dismissed = false;
  private pressedAtMs = -Infinity;
  private readonly commands: Commands;

  constructor(game: Game, commands: Commands) {
    this.commands = commands;
    game.onMessage("viewer/guide", (step) => this.show(step));
    game.on("welcome", () => this.show(undefined));
    byId("guide-action").onclick = () => this.act();
    byId("guide-close").onclick = () => {
      this.dismissed = true;
      this.show(undefined);
    };
  }

  /** The spot that the advice is about. */
  get target(): Point | undefined {
    return this.step?.action?.at;
  }

  private show(step: GuideStep | undefined): void {
    this.pressedAtMs = -Infinity;
    this.step = this.dismissed ? undefined : step;
    byId("guide").hidden = !this.step;
    if (!this.step) return;
    const { title, text, action, watch } = this.step;
    setText(byId("guide-title"), title);
    setText(byId("guide-text"), text);
    setText(byId("guide-action"), action?.label ?? "");
    byId("guide-action").hidden = !action;
    if (watch) this.commands.watch(watch.entity, watch);
  }

  private act(): void {
    const action = this.step?.action;
    if (!action || performance.now() - this.pressedAtMs < ANSWER_MS) return;
    this.pressedAtMs = performance.now();
    if (action.send === undefined) this.commands.toggleBridge(action.at);
    else this.commands.send(action.send, action.at);
  }
}
