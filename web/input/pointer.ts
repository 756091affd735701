import type { Position } from "wayfare";
import type { CameraRig } from "../scene/camera-rig.ts";
import type { Commands } from "./commands.ts";

/** Pixels that a click may slip before it is a drag. */
const SLOP = 6;
const RADIANS_A_PIXEL = 0.006;
const RIGHT_BUTTON = 2;

interface Touch {
  left: number;
  top: number;
  button: number;
  dragged: boolean;
}

/** Mouse, pen and fingers on the world: click, paint, pan, turn and zoom. */
export class Pointer {
  /** The ground under the pointer, while a build tool is in hand. */
  hovered: Position | undefined;
  /** Is offered each click first, and returns whether it took it. */
  takeClick: ((left: number, top: number) => boolean) | undefined;
  private painted: Position | undefined;
  private readonly touches = new Map<number, Touch>();
  private readonly commands: Commands | undefined;
  private readonly rig: CameraRig;
  private readonly onTurn: () => void;

  /** Without commands, it only moves the camera. */
  constructor(canvas: HTMLElement, rig: CameraRig, commands?: Commands, onTurn = (): void => {}) {
    this.commands = commands;
    this.rig = rig;
    this.onTurn = onTurn;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.press(event);
    };
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = (event) => this.release(event);
    canvas.onpointercancel = (event) => this.release(event);
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onwheel = (event) => {
      event.preventDefault();
      rig.zoomBy(Math.exp(event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 0.0015 : 0.05)));
    };
  }

  private get paints(): boolean {
    return this.commands?.tool === "wall" || this.commands?.tool === "clear";
  }

  private press({ pointerId, clientX, clientY, button }: PointerEvent): void {
    this.touches.set(pointerId, { left: clientX, top: clientY, button, dragged: false });
    if (this.touches.size > 1) for (const touch of this.touches.values()) touch.dragged = true;
    else if (this.paints && button === 0) this.paintTo(this.rig.pick(clientX, clientY));
  }

  private move({ pointerId, clientX, clientY }: PointerEvent): void {
    // A stroke that builds keeps to the ground, or it would climb its own wall.
    const underStructures = this.commands?.tool === "wall";
    const builds = this.commands && this.commands.tool !== "walk";
    this.hovered = builds ? this.rig.pick(clientX, clientY, underStructures) : undefined;
    const touch = this.touches.get(pointerId);
    if (!touch) return;
    const [right, down] = [clientX - touch.left, clientY - touch.top];
    if (!touch.dragged && Math.hypot(right, down) < SLOP) return;
    const other = [...this.touches.values()].find((each) => each !== touch);
    if (other) {
      const gap = (left: number, top: number): number => Math.max(1, Math.hypot(left - other.left, top - other.top));
      this.rig.zoomBy(gap(touch.left, touch.top) / gap(clientX, clientY));
    } else if (touch.button === RIGHT_BUTTON) {
      this.rig.bearing -= right * RADIANS_A_PIXEL;
      this.onTurn();
    } else if (this.paints && touch.button === 0) {
      this.paintTo(this.hovered);
    } else {
      this.rig.pan(right, down);
    }
    Object.assign(touch, { left: clientX, top: clientY, dragged: true });
  }

  private release({ type, pointerId, clientX, clientY }: PointerEvent): void {
    const touch = this.touches.get(pointerId);
    this.touches.delete(pointerId);
    this.painted = undefined;
    if (type !== "pointerup" || touch?.button !== 0 || touch.dragged) return;
    if (!this.paints && this.takeClick?.(clientX, clientY)) return;
    const point = this.rig.pick(clientX, clientY);
    if (point && this.commands?.tool === "walk") this.commands.goTo(this.commands.onDeckBefore(point));
    else if (point && this.commands?.tool === "bridge") this.commands.toggleBridge(point);
  }

  private paintTo(point: Position | undefined): void {
    if (!point) return;
    const cell = { x: Math.floor(point.x), y: Math.floor(point.y), z: point.z };
    if (cell.x === this.painted?.x && cell.y === this.painted.y) return;
    this.commands?.paint(this.painted ?? cell, cell);
    this.painted = cell;
  }
}
