// Throwaway PostgreSQL and NATS servers on free loopback ports. Nothing here needs a test runner.
import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";

const PASSWORD = "throwaway-pa55";

export function findProgram(name: string, debianPackage: string) {
  const versions = existsSync("/usr/lib/postgresql") ? readdirSync("/usr/lib/postgresql") : [];
  const debian = versions.sort((a, b) => Number(b) - Number(a)).map((version) => `/usr/lib/postgresql/${version}/bin`);
  const folders = [...(process.env.PATH ?? "").split(delimiter), ...debian, "/usr/sbin"];
  const program = folders.map((folder) => join(folder, name)).find((path) => existsSync(path));
  if (program) return program;
  throw new Error(
    `${name} is not on the PATH. Install it: apt-get install ${debianPackage}, or brew install ${debianPackage}`,
  );
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((closed) => server.close(closed));
  return port;
}

/** A server that can be stopped and started again on the same port. It counts as started when its log says `ready`. */
async function supervise(folder: string, launch: () => ChildProcess, ready: RegExp, stopSignal: NodeJS.Signals) {
  let child: ChildProcess | undefined;
  const kill = () => void child?.kill(stopSignal);
  const start = () =>
    new Promise<void>((started, failed) => {
      let log = "";
      child = launch();
      child.stderr?.on("data", (text) => {
        log = (log + text).slice(-4000);
        if (ready.test(log)) started();
      });
      child.on("error", failed).on("exit", (code) => failed(new Error(`The server exited with ${code}: ${log}`)));
    });
  const stop = async () => {
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    kill();
    await once(child, "exit");
  };
  const remove = async () => {
    process.off("exit", kill);
    await stop();
    rmSync(folder, { recursive: true, force: true });
  };
  process.on("exit", kill);
  await start();
  const pid = () => child?.pid as number;
  return { pid, start, /** Abruptly, as in a crash. */ stop, /** Stops it and deletes its files. */ remove };
}

/** PostgreSQL and PgBouncer refuse to run as root. */
function ownerFor(folder: string) {
  if (process.getuid?.() !== 0) return undefined;
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" })));
  chownSync(folder, uid, gid);
  return { uid, gid };
}

export async function startPostgres() {
  const initdb = findProgram("initdb", "postgresql");
  const folder = mkdtempSync(join(tmpdir(), "wayfare-postgres-"));
  const user = ownerFor(folder);
  const [data, passwordFile] = [join(folder, "data"), join(folder, "password")];
  writeFileSync(passwordFile, PASSWORD, { mode: 0o644 });
  const options = { cwd: folder, ...user };
  const setup = [
    "-U",
    "wayfare",
    "-A",
    "scram-sha-256",
    "--pwfile",
    passwordFile,
    "-E",
    "UTF8",
    "--locale",
    "C",
    "--no-sync",
  ];
  await promisify(execFile)(initdb, ["-D", data, ...setup], options);

  const port = await freePort();
  const flags = ["-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", folder, "-N", "200"];
  const launch = () =>
    spawn(findProgram("postgres", "postgresql"), flags, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  const server = await supervise(folder, launch, /ready to accept connections/, "SIGQUIT");
  const urlOf = (database: string) => `postgres://wayfare:${PASSWORD}@127.0.0.1:${port}/${database}`;
  let databases = 0;
  const createDatabase = async (settings = "") => {
    const name = `world${++databases}`;
    await queryPostgres(urlOf("postgres"), `create database ${name} ${settings}`);
    return urlOf(name);
  };
  return {
    ...server,
    port,
    /** Holds its socket, and its files in data/. */ folder,
    password: PASSWORD,
    url: urlOf("postgres"),
    /** Gives an empty one's URL. */ createDatabase,
  };
}

export async function queryPostgres(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** In transaction mode, with so few connections to the database that each serves several nodes in turn. */
export async function startPgBouncer(database: string, connections: number) {
  const program = findProgram("pgbouncer", "pgbouncer");
  const folder = mkdtempSync(join(tmpdir(), "wayfare-pgbouncer-"));
  const [url, port] = [new URL(database), await freePort()];
  const settings = [
    ...["[databases]", `* = host=127.0.0.1 port=${url.port}`, "[pgbouncer]"],
    ...["listen_addr = 127.0.0.1", `listen_port = ${port}`, "unix_socket_dir ="],
    ...["auth_type = scram-sha-256", "auth_file = users.txt", "log_connections = 0", "log_disconnections = 0"],
    ...["pool_mode = transaction", `default_pool_size = ${connections}`, "server_round_robin = 1"],
  ];
  writeFileSync(join(folder, "pgbouncer.ini"), `${settings.join("\n")}\n`, { mode: 0o644 });
  writeFileSync(join(folder, "users.txt"), `"wayfare" "${PASSWORD}"\n`, { mode: 0o644 });
  const options = { cwd: folder, ...ownerFor(folder) };
  const launch = () => spawn(program, ["pgbouncer.ini"], { ...options, stdio: ["ignore", "ignore", "pipe"] });
  const server = await supervise(folder, launch, /process up/, "SIGKILL");
  return { ...server, url: Object.assign(url, { port }).href };
}

/** Servers that pass messages on to each other. */
export async function startNatsCluster(size: number) {
  const ports: number[] = [];
  while (ports.length < size) ports.push(await freePort());
  const routes = JSON.stringify(ports.map((port) => `nats://127.0.0.1:${port}`));
  const members: Awaited<ReturnType<typeof startNats>>[] = [];
  for (const port of ports)
    members.push(await startNats(`cluster { name: wayfare, listen: "127.0.0.1:${port}", routes: ${routes} }`));
  return members;
}

/** `settings` are lines of a nats-server configuration file. */
export async function startNats(settings = "") {
  const program = findProgram("nats-server", "nats-server");
  const folder = mkdtempSync(join(tmpdir(), "wayfare-nats-"));
  const port = await freePort();
  const file = join(folder, "nats.conf");
  writeFileSync(
    file,
    `listen: "127.0.0.1:${port}"\nauthorization { user: wayfare, password: "${PASSWORD}" }\n${settings}\n`,
  );
  const launch = () => spawn(program, ["-c", file], { stdio: ["ignore", "ignore", "pipe"] });
  const server = await supervise(folder, launch, /Server is ready/, "SIGKILL");
  return { ...server, port, password: PASSWORD, url: `nats://wayfare:${PASSWORD}@127.0.0.1:${port}` };
}
