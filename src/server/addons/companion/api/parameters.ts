// The parts of requests that several routes share.
import { createHash } from "node:crypto";
import { z } from "zod";
import { MAX_PAGE } from "../../../../companion/limits.ts";

const MAX_IDEMPOTENCY_KEY = 200;

/** A whole number in an address. Plain coercion would take "" for 0. */
export function whole(min: number, max = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  const read = (text: unknown): unknown => (typeof text === "string" && /^-?\d+$/.test(text) ? Number(text) : text);
  return z.preprocess(read, z.int().min(min).max(max));
}

export const pageLimit = whole(1, MAX_PAGE).default(MAX_PAGE);

export const repeatable = z.looseObject({
  "idempotency-key": z
    .string()
    .min(1)
    .max(MAX_IDEMPOTENCY_KEY)
    .optional()
    .describe("For a day, a repeat with the same key does nothing more."),
});

export interface RepeatableRequest {
  account: string;
  method: string;
  params: unknown;
  headers: z.infer<typeof repeatable>;
  body: unknown;
}

/** What a request shares with its repeats alone: a key that is used again for another write must not make that look done. */
export function requestIdOf({ account, method, params, headers, body }: RepeatableRequest): string | undefined {
  const key = headers["idempotency-key"];
  const request = JSON.stringify([key, account, method, params, body]);
  return key && createHash("sha256").update(request).digest("base64url");
}
