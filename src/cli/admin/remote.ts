// Reaching a running server as one of its admins.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ErrorCode } from "../../base/error-codes.ts";
import { WayfareError } from "../../base/errors.ts";
import type { Administration } from "../../server/game/operations.ts";
import { tokensOf } from "../token.ts";

/** Longer than a deletion may take. */
const PATIENCE_MS = 120_000;
/** Ten minutes, which covers clocks that differ. */
const REQUEST_DAYS = 1 / 144;

export interface RemoteFlags {
  url: string;
  data: string;
  database?: string;
  token?: string;
  as?: string;
  json?: boolean;
}

/** Whoever can read the world's secret can sign in as anyone. */
export async function tokenFor({ token, as, data, database }: RemoteFlags, days?: number): Promise<string> {
  if (token !== undefined) return token.replace(/^.*#token=/, "");
  if (database === undefined && !existsSync(join(data, "secret"))) {
    const message = `There is no world in ${data}. Name the server's --data or --database, or give an admin's --token.`;
    throw new WayfareError("no-world", message);
  }
  const tokens = await tokensOf(data, database);
  return as === undefined ? tokens.issueOwnerSecret(days) : tokens.issue(as, days);
}

export async function request<Name extends keyof Administration>(
  flags: RemoteFlags,
  name: Name,
  fields: object = {},
): Promise<Awaited<ReturnType<Administration[Name]>>> {
  const { url } = flags;
  const response = await fetch(`${url}/admin/api/${name}`, {
    method: "POST",
    headers: { authorization: `Bearer ${await tokenFor(flags, REQUEST_DAYS)}`, "content-type": "application/json" },
    body: JSON.stringify(fields),
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch((cause: unknown) => {
    throw new WayfareError("unreachable", `No world answers at ${url}. Start it, or name it with --url.`, { cause });
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer !== undefined) return answer as never;
  const { code, message } = (answer ?? {}) as { code?: ErrorCode; message?: string };
  if (code === undefined || response.status === 404)
    throw new WayfareError(
      "http-error",
      `${url} answered ${response.status}. Name a node that takes players with --url.`,
    );
  const isOwnerRefused = code === "unauthorized" && flags.token === undefined && flags.as === undefined;
  const advice = " Name the server's own --data or --database, and if it has admins, one of them with --as.";
  throw new WayfareError(code, `${message}${isOwnerRefused ? advice : ""}`);
}
