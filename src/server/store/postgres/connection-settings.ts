// The pg client reads a URL in its own way. This makes one mean what it means to psql.
import { existsSync, readFileSync } from "node:fs";
import { isIP } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { type ConnectionOptions, checkServerIdentity } from "node:tls";
import type pg from "pg";
import { WayfareError } from "../../../base/errors.ts";
import { invalid, requireChoice, requireNumber } from "../../../base/validation.ts";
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
/** The values of target_session_attrs that allow a server which can be written to. */
const TARGETS = ["any", "read-write", "primary"];
const SOCKET_FOLDERS = ["/var/run/postgresql", "/tmp"];
const VARIABLES = {
  host: "PGHOST",
  hostaddr: "PGHOSTADDR",
  port: "PGPORT",
  sslmode: "PGSSLMODE",
  sslrootcert: "PGSSLROOTCERT",
  sslcert: "PGSSLCERT",
  sslkey: "PGSSLKEY",
  target_session_attrs: "PGTARGETSESSIONATTRS",
};

type Settings = Record<string, string | undefined>;

/** The URL's parameters win over its other parts, and those over the environment. */
function settingsOf(url: ServiceUrl, env: NodeJS.ProcessEnv): Settings {
  const { servers, name, user, password, query } = url.reveal();
  const [host, port] = [servers.map(({ host }) => host).join(), servers.map(({ port }) => port).join()];
  const byFlag = { true: "require", 1: "require", false: "disable", 0: "disable" }[new Map(query).get("ssl") ?? ""];
  const inherited = Object.entries(VARIABLES).map(([key, variable]) => [key, env[variable]]);
  const parts = Object.entries({ host, port, dbname: name, user, password, sslmode: byFlag });
  return Object.fromEntries([...inherited, ...parts, ...query].filter(([, value]) => value));
}

/** `name` is what its certificate must say, and `host` where it is: a name, an address or a socket's folder. */
function serversOf({ host, hostaddr, port = "" }: Settings): { name: string; host: string; port: number }[] {
  const [names, addresses, ports] = [host?.split(","), hostaddr?.split(","), port.split(",")];
  const count = (addresses ?? names)?.length ?? 1;
  if ((names && names.length !== count) || (ports.length > 1 && ports.length !== count)) {
    const message = `The database's URL must have as many of host, hostaddr and port, or one port for all, but has ${names?.length ?? 0}, ${addresses?.length ?? 0} and ${ports.length}.`;
    throw new WayfareError("invalid-argument", message);
  }
  return Array.from({ length: count }, (_, i) => {
    const number = Number((ports[i] ?? ports[0]) || 5432);
    const port = requireNumber("The database's port", number, { whole: true, min: 1, max: 65_535 });
    const [name, address] = [names?.[i], addresses?.[i]];
    if (address && !isIP(address)) throw invalid("The database's hostaddr", "an IP address", address);
    const hasSocket = (folder: string): boolean => existsSync(join(folder, `.s.PGSQL.${port}`));
    const host = address || name || SOCKET_FOLDERS.find(hasSocket) || "localhost";
    return { name: name || host, host, port };
  });
}

function readKey(setting: string, path: string | undefined): string | undefined {
  try {
    return path && readFileSync(path, "utf8");
  } catch (cause) {
    throw new WayfareError("store-refused", `The database's ${setting} cannot be read: ${(cause as Error).message}.`);
  }
}

function tlsFor(mode: string, name: string, settings: Settings): ConnectionOptions | false {
  if (mode === "disable") return false;
  const { sslrootcert, sslcert, sslkey, sslpassword } = settings;
  // Without one, the certificates that Node trusts are used.
  const ca = sslrootcert === "system" ? undefined : readKey("sslrootcert", sslrootcert);
  if (mode === "verify-ca" && !ca) {
    const message = "sslmode=verify-ca needs the certificate of the database's authority: add sslrootcert=FILE.";
    throw new WayfareError("store-refused", message);
  }
  return {
    ...{ ca, cert: readKey("sslcert", sslcert), key: readKey("sslkey", sslkey), passphrase: sslpassword },
    servername: isIP(name) ? undefined : name,
    rejectUnauthorized: mode !== "require" || ca !== undefined,
    checkServerIdentity: (_, seen) => (mode === "verify-full" ? checkServerIdentity(name, seen) : undefined),
  };
}

/** For each server that the URL lists, each way of connecting that it allows, both in the order in which to try them. */
export function connectionSettings(url: ServiceUrl, env = process.env): pg.ClientConfig[][] {
  const settings = settingsOf(url, env);
  const ownRoot = join(homedir(), ".postgresql", "root.crt");
  if (existsSync(ownRoot)) settings.sslrootcert ??= ownRoot;
  const { sslmode = settings.sslrootcert === "system" ? "verify-full" : "prefer", dbname: database } = settings;
  const mode = requireChoice("The database's sslmode", sslmode as (typeof MODES)[number], MODES);
  requireChoice("The database's target_session_attrs", settings.target_session_attrs ?? "any", TARGETS);
  return serversOf(settings).map(({ name, host, port }) =>
    // A socket's folder is on this machine, and libpq never encrypts there.
    (host.startsWith("/") ? ATTEMPTS.disable : ATTEMPTS[mode]).map((attempt) => ({
      ...settings,
      ...{ host, port, database, ssl: tlsFor(attempt, name, settings) },
    })),
  );
}
