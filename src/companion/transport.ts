import type { ErrorCode } from "../base/error-codes.ts";
import { WayfareError } from "../base/errors.ts";
import { invalid, requireFunction, requireObject } from "../base/validation.ts";
import type { Problem } from "./api-types.ts";
import { API_PATH } from "./limits.ts";
import { ProblemError } from "./problem-error.ts";

const RETRY_DELAYS_MS = [250, 1000];
/** The server itself waits up to 10 s for a zone. */
const ANSWER_MS = 20_000;

/** For `createCompanion`. */
export interface CompanionClientOptions {
  /** A function is asked before each request, as in `() => client.token`. */
  token?: string | (() => string | undefined);
  /** Used instead of the platform's. */
  fetch?: typeof fetch;
}

export interface Call {
  body?: unknown;
  query?: Record<string, string | number | undefined>;
  signal?: AbortSignal;
  /** For a request that must not be sent twice. */
  once?: boolean;
  /** For an answer that may take any time, so long as it keeps coming. */
  large?: boolean;
}

/** Text that no other call gives. `randomUUID` would do, but a page served over plain HTTP lacks it. */
export function newKey(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36).padStart(7, "0")).join("");
}

/** Ends early, without an error, when the signal fires. */
export function wait(delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : delayMs);
    signal?.addEventListener("abort", end);
  });
}

/** Whether the same request may fare better later. */
export function isPassing(error: unknown): boolean {
  return !(error instanceof ProblemError) || error.status >= 500 || error.status === 429;
}

function apiAddress(url: string): string {
  const base = globalThis.location?.href;
  const address = typeof url === "string" && URL.canParse(url, base) ? new URL(url, base) : undefined;
  if (!address || !/^https?:$/.test(address.protocol))
    throw invalid("url", 'an address such as "http://localhost:4650"', url);
  return address.origin + address.pathname.replace(/\/(index\.html)?$/, "") + API_PATH;
}

function segment(part: string | number): string {
  // An address would lose these, and so name something else.
  if (typeof part !== "number" && (typeof part !== "string" || /^\.{0,2}$|\p{Surrogate}/u.test(part)))
    throw invalid("A key or name", 'well-formed text other than "", "." and ".."', part);
  return `/${encodeURIComponent(part)}`;
}

async function refusalIn(response: Response): Promise<ProblemError> {
  const problem: Partial<Problem> = (await response.json().catch(() => undefined)) ?? {};
  const { code = "http-error", detail = `The server answered ${response.status}.`, errors, limit, revision } = problem;
  return new ProblemError(response.status, code as ErrorCode, detail, { errors, limit, revision });
}

/** The same answer, which tells `onPiece` of each part of its body. */
function watched(response: Response, onPiece: () => void): Response {
  const transform = (piece: Uint8Array, onward: TransformStreamDefaultController): void => {
    onPiece();
    onward.enqueue(piece);
  };
  return new Response(response.body?.pipeThrough(new TransformStream({ transform })), response);
}

/** Sends requests, and repeats those that got no answer under the same idempotency key. */
export class Transport {
  private readonly address: string;
  private readonly token: CompanionClientOptions["token"];
  private readonly fetch: typeof fetch;

  constructor(url: string, options: CompanionClientOptions) {
    this.address = apiAddress(url);
    this.token = requireObject("options", options).token;
    this.fetch = requireFunction("options.fetch", options.fetch ?? fetch).bind(globalThis);
  }

  json<Answer>(method: string, path: (string | number)[], call: Call = {}): Promise<Answer> {
    return this.exchange(method, path, call, (response) => response.json());
  }

  async exchange<Answer>(
    method: string,
    path: (string | number)[],
    call: Call,
    read: (response: Response) => Promise<Answer>,
  ): Promise<Answer> {
    const request = this.prepare(method, path, call);
    for (let attempt = 0; ; attempt++) {
      const patience = new AbortController();
      let timer: ReturnType<typeof setTimeout> | undefined;
      const waitAfresh = (): void => {
        clearTimeout(timer);
        timer = setTimeout(
          () => patience.abort(new DOMException("No answer came in time.", "TimeoutError")),
          ANSWER_MS,
        );
      };
      waitAfresh();
      try {
        const response = await request(AbortSignal.any([patience.signal, ...(call.signal ? [call.signal] : [])]));
        return await read(call.large ? watched(response, waitAfresh) : response);
      } catch (cause) {
        call.signal?.throwIfAborted();
        const refused = cause instanceof ProblemError;
        if (call.once || attempt === RETRY_DELAYS_MS.length || (refused && cause.status < 502))
          throw refused ? cause : new WayfareError("unreachable", `No world answers at ${this.address}.`, { cause });
      } finally {
        clearTimeout(timer);
      }
      await wait(RETRY_DELAYS_MS[attempt], call.signal);
    }
  }

  /** Returns the function that sends the request, which rejects unless the answer is a success. */
  prepare(method: string, path: (string | number)[], call: Call): (signal: AbortSignal) => Promise<Response> {
    const url = new URL(this.address + path.map(segment).join(""));
    for (const [name, value] of Object.entries(call.query ?? {})) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const body = JSON.stringify(call.body);
    const token = typeof this.token === "function" ? this.token() : this.token;
    const headers = {
      ...(token !== undefined && { authorization: `Bearer ${token}` }),
      ...(body !== undefined && { "content-type": "application/json" }),
      ...((method === "PUT" || method === "DELETE") && { "idempotency-key": newKey() }),
    };
    return async (signal) => {
      const response = await this.fetch(url, { method, headers, body, signal });
      if (!response.ok) throw await refusalIn(response);
      return response;
    };
  }
}
