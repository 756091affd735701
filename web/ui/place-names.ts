import type { Point } from "wayfare";
import type { HeightField } from "../ground/height-field.ts";
import type { Commands } from "../input/commands.ts";
import type { Game } from "../net/join.ts";
import type { CameraRig } from "../scene/camera-rig.ts";
import { byId, create, setText } from "./dom.ts";
import { tellDistance } from "./wording.ts";

/** Metres above the ground. */
const LIFT = 7;
const DOOR_LIFT = 3;
/** Pixels between the screen's edge and the middle of a signpost. */
const MARGIN = { across: 100, down: 22 };
/** Pixels from the middle of the screen, where the character is, that signposts keep. */
const CLEAR_MIDDLE = 48;
/** Pixels, roughly. */
const LETTER_WIDTH = 9;
/** Metres from a place within which it needs no signpost. */
const ARRIVED = 10;
const MOST_SIGNPOSTS = 3;
const ARROWS = ["→", "↘", "↓", "↙", "←", "↖", "↑", "↗"];

interface Label extends Point {
  name: string;
  isDoor: boolean;
  button: HTMLElement;
}

function boxRound(left: number, top: number, width: number): DOMRect {
  return new DOMRect(left - width / 2, top - 14, width, 28);
}

function overlap(a: DOMRect, b: DOMRect): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/** Names over the places on the screen, and signposts at its edge to the nearest of the rest. A click travels there. */
export class PlaceNames {
  private labels: Label[] = [];
  private readonly rig: CameraRig;
  private readonly heightField: HeightField;

  constructor(game: Game, commands: Commands, rig: CameraRig, heightField: HeightField) {
    this.rig = rig;
    this.heightField = heightField;
    game.onMessage("viewer/places", (places) => {
      this.labels = places.map(({ name, x, y, z, isDoor }) => {
        const button = create("button", { className: "place", onclick: () => commands.goTo({ x, y, z }) });
        return { name, x, y, z, isDoor, button: Object.assign(button, { title: `Travel to ${name}` }) };
      });
      byId("places").replaceChildren(...this.labels.map(({ button }) => button));
    });
  }

  update(): void {
    const { focus } = this.rig;
    const away = ({ x, y }: Point): number => Math.hypot(x - focus.x, y - focus.z);
    const taken = [...document.querySelectorAll(".card, #help, #actions button")].map((card) =>
      card.getBoundingClientRect(),
    );
    let signposts = 0;
    let doorHasSignpost = false;
    for (const label of this.labels.sort((a, b) => away(a) - away(b))) {
      const { name, x, y, z, isDoor, button } = label;
      const ground = this.heightField.topAt(x, y);
      const spot = this.rig.toScreen({ x, y, z: (z ?? ground ?? focus.y) + (isDoor ? DOOR_LIFT : LIFT) });
      const box = boxRound(spot.left, spot.top, Math.min(LETTER_WIDTH * name.length + 20, 2 * MARGIN.across));
      const shows =
        ground !== undefined &&
        this.reachOf(spot.left - innerWidth / 2, spot.top - innerHeight / 2) <= 1 &&
        !taken.some((other) => overlap(other, box));
      button.classList.toggle("distant", !shows);
      if (shows) {
        taken.push(box);
        this.put(button, name, spot.left, spot.top);
      }
      const wantsSignpost: boolean =
        !shows && (isDoor || away(label) > ARRIVED) && signposts < MOST_SIGNPOSTS && !(isDoor && doorHasSignpost);
      const hasSignpost: boolean = wantsSignpost && this.putSignpost(label, away(label), taken);
      if (hasSignpost) signposts++;
      doorHasSignpost ||= hasSignpost && isDoor;
      button.hidden = !shows && !hasSignpost;
    }
  }

  /** 1 on the margin, and less inside it. */
  private reachOf(right: number, down: number): number {
    return Math.max(
      Math.abs(right) / (innerWidth / 2 - MARGIN.across),
      Math.abs(down) / (innerHeight / 2 - MARGIN.down),
    );
  }

  /** It starts at the edge and slides inwards until it is clear of the cards and of other names. False if it never is. */
  private putSignpost({ name, x, y, button }: Label, metres: number, taken: DOMRect[]): boolean {
    const angle = Math.atan2(y - this.rig.focus.z, x - this.rig.focus.x) + this.rig.bearing;
    const [right, down] = [Math.cos(angle), Math.sin(angle)];
    const boxAt = (out: number): DOMRect =>
      boxRound(innerWidth / 2 + right * out, innerHeight / 2 + down * out, 2 * MARGIN.across);
    let out = 1 / this.reachOf(right, down);
    while (out > 0 && taken.some((box) => overlap(box, boxAt(out)))) out -= 4;
    if (out < CLEAR_MIDDLE) return false;
    taken.push(boxAt(out));
    const arrow = ARROWS[Math.round(angle / (Math.PI / 4)) & 7];
    this.put(
      button,
      `${arrow} ${name} · ${tellDistance(metres)}`,
      innerWidth / 2 + right * out,
      innerHeight / 2 + down * out,
    );
    return true;
  }

  private put(button: HTMLElement, text: string, left: number, top: number): void {
    setText(button, text);
    button.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px) translate(-50%, -50%)`;
  }
}
