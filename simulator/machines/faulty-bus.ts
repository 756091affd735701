import { decodeData, encodeData } from "../../src/base/plain-data.ts";
import type { Bus } from "../../src/server/bus/bus.ts";
import { Listeners } from "../../src/server/bus/listeners.ts";
import type { Trial } from "../trial.ts";
import type { Machine } from "./machine.ts";
import type { Weather } from "./weather.ts";

interface Port {
  listeners: Listeners;
  subjects: Map<object, string>;
  /** When the last message that was not held up arrives. The next comes after it. */
  busyUntilMs: number;
}

/** A bus that delays, reorders, drops and repeats, and that encodes its messages as a real one does. */
export class FaultyBus {
  private readonly ports = new Map<Machine, Port>();
  private readonly trial: Trial;
  private readonly weather: Weather;

  constructor(trial: Trial, weather: Weather) {
    this.trial = trial;
    this.weather = weather;
  }

  connect(machine: Machine): Bus {
    const port: Port = { listeners: new Listeners(this.trial.blame), subjects: new Map(), busyUntilMs: 0 };
    this.ports.set(machine, port);
    return {
      publish: (subject, message) => machine.alive && !machine.isOut("bus") && this.publish(subject, message),
      subscribe(subject, listener) {
        const remove = port.listeners.add(subject, listener);
        port.subjects.set(remove, subject);
        return () => {
          port.subjects.delete(remove);
          remove();
        };
      },
    };
  }

  subjectsOf(machine: Machine): string[] {
    return [...(this.ports.get(machine)?.subjects.values() ?? [])];
  }

  private publish(subject: string, message: unknown): void {
    const { weather } = this;
    const { timeline } = this.trial;
    let bytes: Uint8Array | undefined;
    for (const [machine, port] of this.ports) {
      if (!machine.alive || !port.listeners.has(subject) || machine.isOut("bus") || weather.strikes("loss")) continue;
      bytes ??= encodeData(message);
      const copy = decodeData(bytes);
      const deliver = (): void => machine.run(() => port.listeners.deliveryOf(subject, copy)());
      if (weather.strikes("repeat")) timeline.after(weather.delayMs(), deliver);
      if (weather.strikes("delay")) {
        timeline.after(weather.delayMs(), deliver);
      } else {
        port.busyUntilMs = Math.max(port.busyUntilMs, timeline.nowMs() + weather.latencyMs());
        timeline.at(port.busyUntilMs, deliver);
      }
    }
  }
}
