import type { DrawnEntity } from "wayfare/client";
import type { Game } from "../net/join.ts";
import type { CameraRig } from "../scene/camera-rig.ts";
import { byId, create, setText } from "./dom.ts";

/** Metres above the feet, and from what the camera looks at. */
const LIFT = 2.4;
const RANGE = 60;
const MOST_PLATES = 40;

const numberIn = (field: unknown): number => (typeof field === "number" ? field : 0);
const textIn = (field: unknown): string => (typeof field === "string" ? field : "");

function needsPlate({ fields, gait }: DrawnEntity): boolean {
  const hurt = numberIn(fields.health) < numberIn(fields.maxHealth);
  return gait !== "dead" && (hurt || textIn(fields.name) !== "" || numberIn(fields.shield) > 0);
}

/** One creature's name, deed and health, and the blows that it takes. */
class Plate {
  private readonly doing = create("em");
  private readonly name = create("b");
  private readonly bar = create("div", { className: "bar" });
  readonly element = create("div", { className: "plate" }, this.doing, this.name, this.bar);
  private health: number | undefined;

  refresh(
    { fields }: DrawnEntity,
    isOwn: boolean,
    isDriven: boolean,
    { left, top }: { left: number; top: number },
  ): void {
    const [health, most, shield] = [fields.health, fields.maxHealth, fields.shield].map(numberIn);
    setText(this.name, isDriven ? "" : textIn(fields.name));
    setText(this.doing, textIn((fields.doing as { name?: unknown } | undefined)?.name));
    this.bar.hidden = health >= most && shield === 0;
    this.bar.style.setProperty("--health", `${(100 * health) / Math.max(most, health + shield)}%`);
    this.bar.style.setProperty("--shielded", `${(100 * (health + shield)) / Math.max(most, health + shield)}%`);
    this.element.classList.toggle("own", isOwn);
    this.element.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px) translate(-50%, -100%)`;
    if (this.health !== undefined && health < this.health) {
      const blow = create("i", {
        textContent: `−${Math.round(this.health - health)}`,
        onanimationend: () => blow.remove(),
      });
      this.element.append(blow);
    }
    this.health = health;
  }
}

/** Plates over the nearest creatures that have a name or are hurt. */
export class NamePlates {
  private plates = new Map<number, Plate>();
  private readonly game: Game;
  private readonly rig: CameraRig;

  constructor(game: Game, rig: CameraRig) {
    this.game = game;
    this.rig = rig;
  }

  update(): void {
    const { game, rig, plates: before } = this;
    const away = ({ x, y }: DrawnEntity): number => Math.hypot(x - rig.focus.x, y - rig.focus.z);
    const shown = [...game.entities.values()].filter((entity) => needsPlate(entity) && away(entity) < RANGE);
    this.plates = new Map();
    for (const entity of shown.sort((a, b) => away(a) - away(b)).slice(0, MOST_PLATES)) {
      const { id, x, y, z, fields } = entity;
      const plate = before.get(id) ?? new Plate();
      if (!before.has(id)) byId("plates").append(plate.element);
      plate.refresh(
        entity,
        game.owned.has(id),
        id === game.me?.id,
        rig.toScreen({ x, y, z: z + LIFT + (fields.riding ? 1 : 0) }),
      );
      this.plates.set(id, plate);
    }
    for (const [id, { element }] of before) if (!this.plates.has(id)) element.remove();
  }
}
