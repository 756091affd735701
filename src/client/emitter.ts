import { requireFunction } from "../base/validation.ts";

type Listener = (value: never) => void;

/** Events wait until `flush`, so that a listener never sees a frame half read. */
export class Emitter {
  readonly #listeners = new Map<string, readonly Listener[]>();
  readonly #waiting: [event: string, value: unknown][] = [];
  #next = 0;

  on(event: string, listener: Listener): () => void {
    const others = (): readonly Listener[] => this.#listeners.get(event) ?? [];
    this.#listeners.set(event, [...others(), requireFunction("listener", listener)]);
    return () => {
      this.#listeners.set(
        event,
        others().filter((other) => other !== listener),
      );
    };
  }

  isHeard(event: string): boolean {
    return Boolean(this.#listeners.get(event)?.length);
  }

  post(event: string, value?: unknown): void {
    if (this.isHeard(event)) this.#waiting.push([event, value]);
  }

  /** If a listener throws, the later events wait for the next call. */
  flush(): void {
    while (this.#next < this.#waiting.length) {
      const [event, value] = this.#waiting[this.#next++];
      for (const listener of this.#listeners.get(event) ?? []) listener(value as never);
    }
    this.#waiting.length = this.#next = 0;
  }
}
