import type { ReplayControl, ReplayFrame } from "wayfare/server";
import { onShortcut, onWorldKey, returnFocusAfterClicks } from "../input/keyboard.ts";
import { ask } from "../net/ask.ts";
import { byId, setText } from "../ui/dom.ts";

function tellTime(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(2).padStart(5, "0")}`;
}

/** The replay's controls: play, step, speed and the timeline. */
export class PlaybackControls {
  private readonly seek = byId<HTMLInputElement>("seek");
  private readonly speeds = [...byId("speeds").querySelectorAll("button")];
  private playing = false;
  private dragging = false;
  /** Controls are sent one after another, so that they arrive in order. */
  private sent: Promise<unknown> = Promise.resolve();

  constructor() {
    const { seek } = this;
    byId("play").onclick = () => this.send({ playing: !this.playing });
    byId("step").onclick = () => this.send({ step: 1 });
    byId("back").onclick = () => this.send({ step: -1 });
    for (const button of this.speeds) button.onclick = () => this.send({ speed: Number(button.value) });
    seek.oninput = () => {
      this.dragging = true;
    };
    seek.onchange = () => {
      this.send({ tick: seek.valueAsNumber });
      this.dragging = false;
    };
    onShortcut("Space", () => byId("play").click());
    onWorldKey(({ code }) => {
      if (code === "Period" || code === "Comma") this.send({ step: code === "Period" ? 1 : -1 });
    });
    returnFocusAfterClicks();
  }

  show({ tick, tickRate, firstTick, lastTick, seeking, playing, speed }: ReplayFrame): void {
    this.playing = playing;
    Object.assign(this.seek, { min: firstTick, max: lastTick });
    if (!this.dragging) this.seek.valueAsNumber = seeking ?? tick;
    const time = `${tellTime((tick - firstTick) / tickRate)} of ${tellTime((lastTick - firstTick) / tickRate)}`;
    const goal = this.dragging ? this.seek.valueAsNumber : seeking;
    setText(byId("clock"), `tick ${tick} · ${goal === undefined ? time : `going to ${goal}`}`);
    setText(byId("play"), playing ? "Pause" : "Play");
    for (const button of this.speeds) button.ariaPressed = String(Number(button.value) === speed);
  }

  /** A server that has gone is reported by the next frame that fails. */
  private send(control: ReplayControl): void {
    this.sent = this.sent.then(() => ask("replay/control", control)).catch(() => {});
  }
}
