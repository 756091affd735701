import type { ErrorCode } from "../../../base/error-codes.ts";
import { WayfareError } from "../../../base/errors.ts";
import type { ServiceUrl } from "../../peers/service-url.ts";
import { keyTooLong } from "../database.ts";

/** PostgreSQL ended the transaction to let another pass. Running it again is all that it takes. */
export const CONFLICT = "store-conflict";

/** Turns what the client threw into a coded error, by its SQLSTATE. One that has none never reached the server. */
export function explain(error: unknown, url: ServiceUrl): WayfareError {
  const { code = "", severity } = error as { code?: string; severity?: string };
  const state = severity === undefined ? "08" : code;
  const fault = (name: ErrorCode, what: string, mend: string): WayfareError =>
    new WayfareError(name, `PostgreSQL at ${url.shown} ${what}: ${url.describe(error)}. ${mend}`);
  if (/^(23514|54000)/.test(state)) return keyTooLong();
  if (/^2[23]/.test(state)) return fault("invalid-argument", "cannot keep a value", "Nothing was written.");
  if (/^40(001|P01)/.test(state)) return fault(CONFLICT, "undid a write", "Try again.");
  if (state === "53100") return fault("store-full", "has no room", "Make room on its disk; nothing stored is harmed.");
  if (/^(28|3D|42501)/.test(state)) {
    return fault(
      "store-refused",
      "refused",
      "Check the user, the password and the database, which the user should own.",
    );
  }
  if (
    severity === undefined &&
    /SSL|TLS|CERT/i.test(`${code} ${url.describe(error)}`) &&
    !/disconnected/.test(url.describe(error))
  ) {
    const mend = "Name the certificate of its authority with sslrootcert=FILE in the URL, or choose another sslmode.";
    return fault("store-refused", "cannot be reached as the URL's sslmode asks", mend);
  }
  if (/^(08|57P|53300|25P03)/.test(state)) {
    return fault("store-unreachable", "cannot be reached", "Check that it is running, and the network to it.");
  }
  return fault("store-failed", "failed", "Its own log may say more.");
}
