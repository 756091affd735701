import type { Commands, Tool } from "../input/commands.ts";
import type { CameraRig } from "../scene/camera-rig.ts";
import { byId, setText } from "./dom.ts";

const BY_TOUCH = matchMedia("(pointer: coarse)").matches;
const CLICK = BY_TOUCH ? "Tap" : "Click";
const BACK = BY_TOUCH ? "tap Walk when done" : "Esc to walk again";
const HELP: Record<Tool, string> = {
  walk: BY_TOUCH
    ? "Tap to walk · drag to pan · pinch to zoom"
    : "Click to walk, or steer with WASD · drag to pan · scroll to zoom · right-drag to turn",
  wall: `Drag over the ground to build a wall, and watch everyone find a way round · ${BACK}`,
  clear: `Drag over walls, trees and rocks to clear them away · ${BACK}`,
  bridge: `${CLICK} a bridge to knock it down, or the gap to mend it · ${BACK}`,
};
const SENDING_HELP = `${CLICK} the ground or a place's name to send it there · ${BY_TOUCH ? "Walk" : "Esc"} to cancel`;

/** The tools along the bottom, and the line of help for the one in hand. */
export class Toolbar {
  private readonly buttons = [...byId("tools").querySelectorAll<HTMLElement>("[data-tool]")];
  private readonly commands: Commands;
  private readonly rig: CameraRig;

  constructor(commands: Commands, rig: CameraRig) {
    this.commands = commands;
    this.rig = rig;
    for (const button of this.buttons) {
      const tool = button.dataset.tool as Tool;
      button.onclick = () => commands.choose(tool === commands.tool ? "walk" : tool);
    }
    byId("follow").onclick = () => commands.watch(undefined);
  }

  update(): void {
    const { tool, tools, sending, watched } = this.commands;
    for (const button of this.buttons) {
      button.hidden = !tools.includes(button.dataset.tool as Tool);
      button.ariaPressed = String(button.dataset.tool === tool && sending === undefined);
    }
    byId("follow").ariaPressed = String(this.rig.following && watched === undefined);
    setText(byId("help"), sending === undefined ? HELP[tool] : SENDING_HELP);
  }
}
