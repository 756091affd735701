// The pg client reads a URL in its own way. This makes one mean what it means to psql.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { requireChoice } from "../../../base/validation.ts";
import type { ServiceUrl } from "../../peers/service-url.ts";

/** What to try for each sslmode, in turn. */
const ATTEMPTS = {
  disable: ["disable"],
  allow: ["disable", "require"],
  prefer: ["require", "disable"],
  require: ["require"],
  "verify-ca": ["verify-ca"],
  "verify-full": ["verify-full"],
  // The pg client's own word.
  "no-verify": ["require"],
};
const MODES = Object.keys(ATTEMPTS) as (keyof typeof ATTEMPTS)[];
const SOCKET_FOLDERS = ["/var/run/postgresql", "/tmp"];

/** One string for each way of connecting that the URL allows, in the order in which to try them. */
export function connectionStrings(url: ServiceUrl, env = process.env): string[] {
  const { protocol, hostname, port, path, user, password, query } = url.reveal();
  const settings = new Map(Object.entries({ host: hostname, port, user, password }).filter(([, value]) => value));
  for (const [name, value] of query) settings.set(name, value);
  const socket = `.s.PGSQL.${settings.get("port") ?? env.PGPORT ?? 5432}`;
  const host = settings.get("host") || env.PGHOST || SOCKET_FOLDERS.find((folder) => existsSync(join(folder, socket)));
  if (host) settings.set("host", host);

  const ownRoot = join(homedir(), ".postgresql", "root.crt");
  const root = settings.get("sslrootcert") ?? env.PGSSLROOTCERT ?? (existsSync(ownRoot) ? ownRoot : undefined);
  const byFlag = { true: "require", 1: "require", false: "disable", 0: "disable" }[settings.get("ssl") ?? ""];
  const given = settings.get("sslmode") ?? byFlag ?? env.PGSSLMODE ?? (root === "system" ? "verify-full" : "prefer");
  const mode = requireChoice("The database's sslmode", given as (typeof MODES)[number], MODES);
  // Without one, the certificates that Node trusts are used.
  if (root && root !== "system") settings.set("sslrootcert", root);
  else settings.delete("sslrootcert");
  settings.delete("ssl");

  const database = settings.has("dbname") ? `/${encodeURI(settings.get("dbname") ?? "")}` : path;
  // A socket's folder is on this machine, and libpq never encrypts there.
  return (host?.startsWith("/") ? ATTEMPTS.disable : ATTEMPTS[mode]).map((sslmode) => {
    const all = new URLSearchParams({ ...Object.fromEntries(settings), sslmode, uselibpqcompat: "true" });
    return `${protocol}//${database || "/"}?${all}`;
  });
}
