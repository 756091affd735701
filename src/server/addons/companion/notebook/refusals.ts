import type { ErrorCode } from "../../../../base/error-codes.ts";
import { type Particulars, ProblemError } from "../../../../companion/problem-error.ts";
import type { SchemaIssue } from "../../../game/companion-options.ts";

const MOST_ISSUES = 8;
const LONGEST_TEXT = 200;

function fieldOf(whole: string, path: SchemaIssue["path"] = []): string {
  const keys = path.map((step) => (typeof step === "object" ? step.key : step));
  const steps = keys.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`));
  return steps.join("").replace(/^\./, "") || whole;
}

/** A 400 that names each wrong field, as in "waypoints[0].x". `whole` stands for a value that is wrong altogether. */
export function wrongFields(whole: string, issues: readonly SchemaIssue[]): ProblemError {
  const errors = issues.slice(0, MOST_ISSUES).map(({ path, message }) => ({
    field: fieldOf(whole, path).slice(0, LONGEST_TEXT),
    detail: message.slice(0, LONGEST_TEXT).replace(/\.$/, ""),
  }));
  const message = errors.map(({ field, detail }) => `${field}: ${detail}.`).join(" ");
  return new ProblemError(400, "invalid-argument", message, { errors });
}

export function pastLimit(
  status: number,
  code: ErrorCode,
  limit: Required<Particulars>["limit"],
  cause: string,
): ProblemError {
  return new ProblemError(status, code, `${cause} The limit ${limit.name} is ${limit.value}.`, { limit });
}
