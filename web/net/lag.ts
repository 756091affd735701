/** Milliseconds. Half of `roundTripMs` is added each way, and up to `jitterMs` more at random. */
export interface Lag {
  roundTripMs: number;
  jitterMs: number;
}

/** Delays one direction of a connection. As with TCP, nothing overtakes. */
export class DelayLine {
  private readonly waiting: { dueMs: number; deliver(): void }[] = [];
  private readonly lag: Lag;

  constructor(lag: Lag) {
    this.lag = lag;
  }

  carry(deliver: () => void): void {
    const delayMs = this.lag.roundTripMs / 2 + Math.random() * this.lag.jitterMs;
    this.waiting.push({ dueMs: performance.now() + delayMs, deliver });
    if (this.waiting.length === 1) this.deliverDue();
  }

  private deliverDue(): void {
    while (this.waiting.length > 0 && this.waiting[0].dueMs <= performance.now()) this.waiting.shift()?.deliver();
    if (this.waiting.length > 0)
      setTimeout(() => this.deliverDue(), Math.ceil(this.waiting[0].dueMs - performance.now()));
  }
}

/** A WebSocket class that suffers `lag`, which may be changed at any time. */
export function laggingWebSocket(lag: Lag): typeof WebSocket {
  return class extends WebSocket {
    private readonly outward = new DelayLine(lag);
    private readonly inward = new DelayLine(lag);

    constructor(url: string | URL, protocols?: string | string[]) {
      super(url, protocols);
      // These run before any handler that is set later, and call it in their own time.
      const hold = (event: Event, deliver: () => void): void => {
        event.stopImmediatePropagation();
        this.inward.carry(deliver);
      };
      this.addEventListener("message", (event) => hold(event, () => this.onmessage?.(event)));
      this.addEventListener("close", (event) => hold(event, () => this.onclose?.(event)));
    }

    override send(data: Parameters<WebSocket["send"]>[0]): void {
      this.outward.carry(() => {
        if (this.readyState === WebSocket.OPEN) super.send(data);
      });
    }
  };
}
