import type { Commands } from "../input/commands.ts";
import { onShortcut } from "../input/keyboard.ts";
import type { Game } from "../net/join.ts";
import { byId } from "./dom.ts";
import { notify } from "./notices.ts";

/** Opens and closes the map panel, whose code is fetched on first use. */
export function offerMap(game: Game, commands: Commands): void {
  const [button, frame] = [byId("map-toggle"), byId("map-panel")];
  let mounted: Promise<(open: boolean) => void> | undefined;
  let map = "";
  const setOpen = (open: boolean): void => {
    frame.hidden = !open;
    button.ariaPressed = String(open);
    document.body.classList.toggle("mapping", open);
    mounted ??= import("../map/viewer-panel.tsx").then(({ mountMapPanel }) =>
      mountMapPanel(frame, game, { drive: (id) => commands.drive(id), map: () => map }),
    );
    mounted.then(
      (show) => show(!frame.hidden),
      () => {
        if (frame.hidden) return;
        notify("The map did not arrive. Reload the page to try again.");
        setOpen(false);
      },
    );
  };
  const toggle = (): void => setOpen(Boolean(frame.hidden));
  game.onMessage("viewer/welcome", (welcome) => {
    map = welcome.map;
  });
  button.onclick = toggle;
  onShortcut("KeyM", toggle);
  onShortcut("Escape", () => frame.hidden || setOpen(false));
  // Escape steps back: out of a field first, and then out of the panel.
  frame.addEventListener("keydown", ({ key, target }) => {
    if (key !== "Escape") return;
    if ((target as Element).matches("input, select")) frame.querySelector<HTMLElement>("[role=tabpanel]")?.focus();
    else setOpen(false);
  });
}
