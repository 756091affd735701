import type { CameraRig } from "../scene/camera-rig.ts";
import { type Commands, TOOLS } from "./commands.ts";
import { onWorldKey } from "./keyboard.ts";

/** By position on the keyboard, so that they work on any layout. */
const STEERING: Record<string, [right: number, down: number]> = {
  KeyW: [0, -1],
  KeyA: [-1, 0],
  KeyS: [0, 1],
  KeyD: [1, 0],
  ArrowUp: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, 1],
  ArrowRight: [1, 0],
};

/** Returns the function that steers afresh, for when the camera has turned. */
export function listenToKeys(commands: Commands, rig: CameraRig): () => void {
  const held = new Set<string>();
  const steer = (): void => {
    const sum = (axis: 0 | 1): number => [...held].reduce((total, code) => total + STEERING[code][axis], 0);
    commands.steer(sum(0), sum(1));
  };
  const shortcuts: Record<string, () => void> = {
    ...Object.fromEntries(TOOLS.map((tool, index) => [`Digit${index + 1}`, () => commands.choose(tool)])),
    KeyF: () => commands.watch(undefined),
    Space: () => commands.jump(),
    Escape: () => commands.choose("walk"),
    Equal: () => rig.zoomBy(0.8),
    Minus: () => rig.zoomBy(1.25),
  };

  onWorldKey(({ code, repeat }) => {
    shortcuts[code]?.();
    if (repeat || !(code in STEERING)) return;
    held.add(code);
    steer();
  });
  addEventListener("keyup", ({ code }) => {
    if (held.delete(code)) steer();
  });
  // A key that is let go in another window would stay held for ever.
  addEventListener("blur", () => {
    if (held.size === 0) return;
    held.clear();
    steer();
  });
  return () => {
    if (held.size > 0) steer();
  };
}
