import { ignoreDoubleTaps } from "./input/double-taps.ts";
import { returnFocusAfterClicks } from "./input/keyboard.ts";
import { join } from "./net/join.ts";
import { wantsFineDrawing } from "./scene/scene-renderer.ts";
import { byId } from "./ui/dom.ts";
import { showSplash } from "./ui/notices.ts";
import { lagFromSliders } from "./ui/panel.ts";
import { tellTrouble } from "./ui/troubles.ts";
import { createViewer } from "./viewer.ts";

function showEnd(error: Error | undefined): void {
  showSplash(error ? tellTrouble(error) : "You have left the world.");
  byId("rejoin").hidden = false;
}

async function play(): Promise<void> {
  const fine = wantsFineDrawing();
  const game = await join(lagFromSliders());
  const draw = createViewer(game, byId("world"), fine);
  showSplash(undefined);
  game.on("status", () => {
    if (game.status === "connected") showSplash(undefined);
    if (game.status === "reconnecting") showSplash("The connection was lost. Trying again…");
  });
  game.on("close", (error) => {
    if (game.status === "closed") showEnd(error);
  });

  let lastMs = performance.now();
  requestAnimationFrame(function frame(): void {
    const nowMs = performance.now();
    draw(nowMs - lastMs);
    lastMs = nowMs;
    if (game.status !== "closed") requestAnimationFrame(frame);
  });
}

ignoreDoubleTaps();
returnFocusAfterClicks();
byId("rejoin").onclick = () => location.reload();
play().catch(showEnd);
