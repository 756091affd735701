import type { Commands } from "../input/commands.ts";
import type { Game } from "../net/join.ts";
import { byId } from "./dom.ts";

/** Opens and closes the map panel, whose code is fetched on first use. */
export function offerMap(game: Game, commands: Commands): void {
  const [button, frame] = [byId("map-toggle"), byId("map-panel")];
  let mounted: Promise<(open: boolean) => void> | undefined;
  const toggle = async (): Promise<void> => {
    frame.hidden = !frame.hidden;
    button.ariaPressed = String(!frame.hidden);
    mounted ??= import("../map/viewer-panel.tsx").then(({ mountMapPanel }) =>
      mountMapPanel(frame, game, (id) => commands.drive(id)),
    );
    (await mounted)(!frame.hidden);
  };
  button.addEventListener("click", toggle);
  frame.addEventListener("keydown", ({ key, target }) => {
    if (key !== "Escape" || (target as Element).matches("input, select")) return;
    button.focus();
    void toggle();
  });
  const isShortcut = ({ code, repeat, ctrlKey, metaKey, altKey, target }: KeyboardEvent): boolean =>
    code === "KeyM" && !(repeat || ctrlKey || metaKey || altKey) && !(target as Element).matches("input, select");
  addEventListener("keydown", (event) => isShortcut(event) && toggle());
}
