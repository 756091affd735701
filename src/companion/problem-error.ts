import type { ErrorCode } from "../base/error-codes.ts";
import { WayfareError } from "../base/errors.ts";
import type { Problem } from "./api-types.ts";

/** What a refusal says beyond its code and message. */
export type Particulars = Pick<Problem, "errors" | "limit" | "revision">;

/** A refusal by the HTTP API. */
export class ProblemError extends WayfareError {
  /** The HTTP status. */
  readonly status: number;
  /** The fields that are wrong, the limit that was passed, or the revision that stood in the way. */
  readonly particulars: Particulars;

  constructor(status: number, code: ErrorCode, message: string, particulars: Particulars = {}) {
    super(code, message);
    this.status = status;
    this.particulars = particulars;
  }
}
