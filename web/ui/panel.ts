import { signOutOwner } from "../net/guests.ts";
import type { Game } from "../net/join.ts";
import type { Lag } from "../net/lag.ts";
import { factsOf } from "../net/token-facts.ts";
import { byId, setText } from "./dom.ts";
import { tellRate } from "./wording.ts";

/** The lag that the sliders ask for. It changes as they move. */
export function lagFromSliders(): Lag {
  const lag = { roundTripMs: 0, jitterMs: 0 };
  const bind = (id: string, field: keyof Lag): void => {
    const slider = byId<HTMLInputElement>(id);
    const read = (): void => {
      lag[field] = slider.valueAsNumber;
      setText(byId(`${id}-value`), `${slider.value} ms`);
    };
    slider.addEventListener("input", read);
    read();
  };
  bind("delay", "roundTripMs");
  bind("jitter", "jitterMs");
  return lag;
}

/** The figures in the corner. */
export class Panel {
  private readonly prediction = byId<HTMLInputElement>("prediction");

  constructor(game: Game) {
    byId("sign-out").onclick = signOutOwner;
    game.onMessage("viewer/status", ({ tickMs }) => {
      const { bytesPerSecond, roundTripMs } = game.stats;
      setText(byId("tick-time"), `${tickMs.toFixed(2)} ms`);
      setText(byId("in-view"), game.entities.size.toLocaleString("en"));
      setText(byId("received"), tellRate(bytesPerSecond));
      setText(byId("round-trip"), `${Math.round(roundTripMs)} ms`);
    });
    game.onMessage("viewer/welcome", ({ title }) => {
      byId("owner").hidden = !factsOf(game.token).isOwner;
      setText(byId("title"), title);
      document.title = `${title} · Wayfare`;
    });
  }

  get showsPrediction(): boolean {
    return this.prediction.checked;
  }
}
