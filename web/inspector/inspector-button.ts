import type { Object3D } from "three";
import type { Position } from "wayfare";
import type { HeightField } from "../ground/height-field.ts";
import { onShortcut } from "../input/keyboard.ts";
import type { Pointer } from "../input/pointer.ts";
import { ask } from "../net/ask.ts";
import type { CameraRig } from "../scene/camera-rig.ts";
import { byId, create } from "../ui/dom.ts";
import type { Inspector } from "./inspector.tsx";

/** What the inspector needs of the page that it is in: the viewer, or a replay. */
export interface InspectorHost {
  scene: Object3D;
  rig: CameraRig;
  heightField: HeightField;
  pointer: Pointer;
  world: { readonly entities: ReadonlyMap<number, Position & { id: number }> };
}

/** Adds the inspector's button, and those `alongside`, if the server says that this is an admin. Its code is fetched on first use. */
export function addInspectorButton(host: InspectorHost, ...alongside: HTMLElement[]): { update(): void } {
  let inspector: Inspector | undefined;
  const key = create("kbd", { textContent: "I" });
  const button = create("button", { id: "inspect", type: "button", ariaPressed: "false", onclick: toggle }, key);
  button.append("Inspect");

  async function toggle(): Promise<void> {
    button.ariaPressed = String(button.ariaPressed !== "true");
    const { Inspector } = await import("./inspector.tsx");
    inspector ??= new Inspector(host);
    inspector.setOpen(button.ariaPressed === "true");
  }

  function offer(): void {
    byId("tools").append(button, ...alongside);
    onShortcut("KeyI", toggle);
  }

  ask<{ admin: boolean }>("inspector", undefined).then(
    ({ admin }) => admin && offer(),
    // The game is played as well without it.
    () => {},
  );
  return { update: () => inspector?.update() };
}
