import { pastLimit, wrongFields } from "../notebook/refusals.ts";
import type { Api } from "./api-context.ts";

export const MAX_BODY_BYTES = 262_144;
const MAX_DEPTH = 32;

const decoder = new TextDecoder("utf-8", { fatal: true });

/** Refuses what could not be stored as it was sent. */
function check(value: unknown, path: (string | number)[]): void {
  if (typeof value === "number" && !Number.isFinite(value))
    throw wrongFields("body", [{ path, message: "The number is too large" }]);
  if (typeof value !== "object" || value === null) return;
  if (path.length >= MAX_DEPTH)
    throw pastLimit(400, "too-deep", { name: "depth", value: MAX_DEPTH }, "The body is nested too deeply.");
  for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value))
    check(member, [...path, key]);
}

function parse(bytes: Buffer): unknown {
  try {
    return JSON.parse(decoder.decode(bytes));
  } catch (error) {
    throw wrongFields("body", [{ message: `It is not JSON in UTF-8 (${(error as Error).message})` }]);
  }
}

/** Fastify's own parser refuses a key such as "__proto__". Here it is a key like any other, since nothing is merged. */
export function readJsonBodies(api: Api): void {
  api.removeAllContentTypeParsers();
  const options = { parseAs: "buffer", bodyLimit: MAX_BODY_BYTES } as const;
  api.addContentTypeParser("application/json", options, async (_request: unknown, bytes: Buffer) => {
    const body = bytes.length === 0 ? undefined : parse(bytes);
    check(body, []);
    return body;
  });
}
