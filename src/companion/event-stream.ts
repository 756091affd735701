import type { StreamEvents } from "./api-types.ts";
import { HEARTBEAT_MS } from "./limits.ts";
import type { ProblemError } from "./problem-error.ts";
import { isPassing, type Transport, wait } from "./transport.ts";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 10_000;
const SILENCE_MS = 2.5 * HEARTBEAT_MS;

/** "reconnecting" mends itself, and "closed" is final. */
export type StreamStatus = "connecting" | "connected" | "reconnecting" | "closed";

/** What `stream.on` can listen for. */
export interface Events extends StreamEvents {
  /** The stream's status has changed. */
  status: StreamStatus;
  /** For good. There is no error after the stream's own `close`. */
  close: ProblemError | undefined;
}

/** Splits the text of a server-sent event stream, however it is cut into pieces. Returns the function to feed. */
export function eventSplitter(onEvent: (name: string, data: string) => void): (text: string) => void {
  let unfinished = "";
  let name = "";
  let data: string[] = [];
  return (text) => {
    const lines = (unfinished + text).split(/\r?\n/);
    unfinished = lines.pop() as string;
    for (const line of lines) {
      const [, field, value] = /^(event|data): ?(.*)$/s.exec(line) ?? [];
      if (field === "event") name = value;
      if (field === "data") data.push(value);
      if (line !== "") continue;
      if (data.length > 0) onEvent(name, data.join("\n"));
      [name, data] = ["", []];
    }
  };
}

/** An account's events. It reconnects by itself, and takes up the journey ends where it left off. */
export class EventStream {
  /** Whether events are arriving. The "status" event tells of each change. */
  status: StreamStatus = "connecting";
  private readonly target = new EventTarget();
  private readonly closing = new AbortController();
  private readonly transport: Transport;
  private afterEnd: number;
  private failures = 0;

  /** @internal */
  constructor(transport: Transport, afterEnd: number) {
    this.transport = transport;
    this.afterEnd = afterEnd;
    void this.run();
  }

  /** Returns the function that stops the listener. */
  on<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => void): () => void {
    const hear = (heard: Event): void => listener((heard as CustomEvent).detail ?? undefined);
    this.target.addEventListener(event, hear);
    return () => this.target.removeEventListener(event, hear);
  }

  /** Ends the stream for good. */
  close(): void {
    this.end(undefined);
  }

  private async run(): Promise<void> {
    const { signal } = this.closing;
    while (!signal.aborted) {
      await this.read().catch((error: ProblemError) => isPassing(error) || this.end(error));
      this.setStatus("reconnecting");
      // The random part keeps a server's clients from all coming back at once.
      await wait(Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.failures++) * (0.5 + Math.random() / 2), signal);
    }
  }

  /** Ends when the connection does, or falls silent. */
  private async read(): Promise<void> {
    const attempt = new AbortController();
    const giveUp = (): void => attempt.abort();
    const feed = eventSplitter((name, data) => this.hear(name, JSON.parse(data)));
    let watchdog = setTimeout(giveUp, SILENCE_MS);
    this.closing.signal.addEventListener("abort", giveUp);
    try {
      const request = this.transport.prepare("GET", ["events"], { query: { after: this.afterEnd } });
      const { body } = await request(attempt.signal);
      const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let piece = await reader?.read(); piece && !piece.done; piece = await reader?.read()) {
        clearTimeout(watchdog);
        watchdog = setTimeout(giveUp, SILENCE_MS);
        feed(piece.value);
      }
    } finally {
      clearTimeout(watchdog);
      this.closing.signal.removeEventListener("abort", giveUp);
      giveUp();
    }
  }

  private hear(name: string, value: unknown): void {
    this.failures = 0;
    this.setStatus("connected");
    if (name === "journey-end") this.afterEnd = (value as Events["journey-end"]).number;
    if (this.status !== "closed") this.tell(name, value);
  }

  private end(error: ProblemError | undefined): void {
    if (this.status === "closed") return;
    this.closing.abort();
    this.setStatus("closed");
    this.tell("close", error);
  }

  private setStatus(status: StreamStatus): void {
    if (this.status === status || this.status === "closed") return;
    this.status = status;
    this.tell("status", status);
  }

  private tell(name: string, detail: unknown): void {
    this.target.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
