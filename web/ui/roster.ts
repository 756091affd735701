import type { DrawnEntity } from "wayfare/client";
import type { Commands } from "../input/commands.ts";
import type { Game } from "../net/join.ts";
import { byId, create, setText } from "./dom.ts";
import { nameOf, tellDuration, tellSpot } from "./wording.ts";

interface Row {
  item: HTMLElement;
  refresh(entity: DrawnEntity): void;
}

/** An estimate is sent only when a journey is planned, so it is counted down here. */
function activityOf(entity: DrawnEntity, plannedAgoMs: number): string {
  const { journey } = entity;
  if (!journey) return `at ${tellSpot(entity)}`;
  if (journey.paused) return "paused";
  if (journey.etaMs === null) return `held up at ${tellSpot(entity)}`;
  const leftMs = journey.etaMs - plannedAgoMs;
  return leftMs > 0 ? `${tellDuration(leftMs)} to go` : "on the way";
}

/** The player's own creatures: watch one, send it somewhere, or switch to it. */
export class Roster {
  private readonly rows = new Map<number, Row>();
  private readonly game: Game;
  private readonly commands: Commands;

  constructor(game: Game, commands: Commands) {
    this.game = game;
    this.commands = commands;
  }

  update(): void {
    for (const [id, { item }] of this.rows) {
      if (this.game.owned.has(id)) continue;
      item.remove();
      this.rows.delete(id);
    }
    for (const [id, entity] of this.game.owned) (this.rows.get(id) ?? this.addRow(id)).refresh(entity);
  }

  private addRow(id: number): Row {
    const { game, commands } = this;
    const [name, activity] = [create("b"), create("small")];
    const who = create(
      "button",
      { className: "who", title: "Watch", onclick: () => commands.watch(id) },
      name,
      activity,
    );
    const send = create("button", { textContent: "Send", onclick: () => commands.chooseToSend(id) });
    const drive = create("button", { textContent: "Switch", onclick: () => commands.drive(id) });
    const item = create("li", {}, who, send, drive);
    let plan: { journey: DrawnEntity["journey"]; heardMs: number } | undefined;
    const refresh = (entity: DrawnEntity): void => {
      if (!plan || plan.journey !== entity.journey) plan = { journey: entity.journey, heardMs: performance.now() };
      const driven = game.me?.id === id;
      setText(name, driven ? `${nameOf(entity)} (you)` : nameOf(entity));
      setText(activity, activityOf(entity, performance.now() - plan.heardMs));
      item.ariaCurrent = String(driven);
      send.ariaPressed = String(commands.sending === id);
      send.hidden = driven || game.kinds.get(entity.kind)?.maxSpeed === 0;
      drive.hidden = send.hidden;
    };
    byId("owned").append(item);
    this.rows.set(id, { item, refresh });
    return { item, refresh };
  }
}
