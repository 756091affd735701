import type { ErrorCode } from "../../base/error-codes.ts";
import { WayfareError } from "../../base/errors.ts";
import type { HostClock } from "./clock.ts";

/** A fault in a system repeats every tick, so each distinct warning or error is written at most this often. */
const QUIET_MS = 10_000;
const MAX_REMEMBERED = 256;
const FAULTS_KEPT = 50;

/** An error as plain data. Only a `WayfareError` has a code. */
export interface Failure {
  message: string;
  code?: ErrorCode;
  stack?: string;
}

export interface LogEntry {
  level: "info" | "warn" | "error";
  message: string;
  /** The zone or service that it is about. */
  unit?: string;
  /** For an exception, its stack, with the lines of the game's own files. */
  stack?: string;
}

export function failureOf(error: unknown): Failure {
  if (!(error instanceof Error)) return { message: String(error) };
  return { message: error.message, code: error instanceof WayfareError ? error.code : undefined, stack: error.stack };
}

export function errorOf({ message, code, stack }: Failure): Error {
  return Object.assign(code === undefined ? new Error(message) : new WayfareError(code, message), stack && { stack });
}

/** What the server has to say to its operator. */
export class Log {
  readonly write: (entry: LogEntry) => void;
  /** The last warnings and errors, oldest first, with those of every log that `about` has given. */
  readonly faults: (LogEntry & { level: "warn" | "error"; atMs: number })[] = [];
  private readonly lastWritten = new Map<string, number>();
  private readonly clock: HostClock;
  private readonly unit: string | undefined;

  constructor(write: (entry: LogEntry) => void, clock: HostClock, unit?: string) {
    this.write = (entry) => {
      const { level } = entry;
      if (
        level !== "info" &&
        unit === undefined &&
        this.faults.push({ ...entry, level, atMs: clock.nowMs() }) > FAULTS_KEPT
      )
        this.faults.shift();
      write(entry);
    };
    this.clock = clock;
    this.unit = unit;
  }

  about(unit: string): Log {
    return new Log(this.write, this.clock, unit);
  }

  info(message: string): void {
    this.write({ level: "info", message, unit: this.unit });
  }

  warn(message: string): void {
    if (this.isNews(message)) this.write({ level: "warn", message, unit: this.unit });
  }

  failure(where: string, error: unknown): void {
    const { message, stack } = failureOf(error);
    const text = `error in ${where}: ${message}`;
    if (this.isNews(text)) this.write({ level: "error", message: text, unit: this.unit, stack });
  }

  /** Runs a game's callback. What it throws, at once or after an `await`, is logged and goes no further. */
  guard(where: string, callback: () => unknown): void {
    try {
      const result = callback();
      if (result instanceof Promise) result.catch((error: unknown) => this.failure(where, error));
    } catch (error) {
      this.failure(where, error);
    }
  }

  private isNews(message: string): boolean {
    const nowMs = this.clock.nowMs();
    if (nowMs - (this.lastWritten.get(message) ?? -Infinity) < QUIET_MS) return false;
    if (this.lastWritten.size >= MAX_REMEMBERED) this.lastWritten.clear();
    this.lastWritten.set(message, nowMs);
    return true;
  }
}
