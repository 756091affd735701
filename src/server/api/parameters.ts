// The parts of requests that several routes share.
import { z } from "zod";
import { MAX_PAGE } from "../../companion/limits.ts";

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
