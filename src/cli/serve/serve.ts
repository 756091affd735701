import { Command, InvalidArgumentError, Option } from "commander";
import { WayfareError } from "../../base/errors.ts";
import { bundleGame, GAME_FILE } from "../../server/game/game-file.ts";
import { type GameSource, loadGame } from "../../server/game/game-source.ts";
import { DEFAULT_HOST, DEFAULT_PORT, ROLES, type ServerOptions } from "../../server/server-options.ts";
import type { Server } from "../../server/start-server.ts";
import { addMapOptions, type MapFlags } from "../maps/map-options.ts";
import { databaseOption, dataOption, wholeNumber } from "../options.ts";
import { MAX_CREATURES, MAX_SIZE, sandboxSource } from "../sandbox/sandbox.ts";
import { progressBar, terminalLogger } from "../terminal.ts";
import { watchFiles } from "./watch.ts";

interface ServeFlags
  extends MapFlags,
    Pick<ServerOptions, "database" | "nats" | "role" | "workers" | "gateways" | "proxies"> {
  workerHeap?: number;
  hangMs?: number;
  limit?: Record<string, number>;
  metrics?: boolean;
  watch?: boolean;
  admin?: string[] | false;
  record?: string;
  recordZone?: string;
  port: number;
  host: string;
  data: string;
  guests?: boolean;
  build?: boolean;
  origin?: string[];
  creatures?: number;
  seed?: number;
  size: number;
}

const EXAMPLES = `
Examples:
  wayfare serve --seed 7 --size 32000
  wayfare serve town.tmx --collision-layer Collision --creatures 5000
  wayfare serve game.ts --host 0.0.0.0 --guests`;

/** A flag that does nothing for what is served is a mistake, and is not passed over in silence. */
function refuseUnused(command: Command, options: readonly Option[], subject: string): void {
  const given = options.find((option) => command.getOptionValueSource(option.attributeName()) === "cli");
  if (given) throw new WayfareError("invalid-argument", `${given.long} does not apply to ${subject}.`);
}

async function gameOf(file: string | undefined, command: Command): Promise<GameSource> {
  const flags = command.opts<ServeFlags>();
  const named = (...names: string[]): Option[] => command.options.filter((option) => names.includes(option.name()));
  const mapOptions = addMapOptions(new Command()).options;
  if (flags.record === undefined) refuseUnused(command, named("record-zone"), "a server without --record");
  if (flags.workers === 0) refuseUnused(command, named("worker-heap", "hang-ms"), "a server without workers");
  if (file === undefined) {
    refuseUnused(command, named("watch"), "a generated world, which has no file");
    refuseUnused(command, mapOptions, "a generated world: name a map file");
    return sandboxSource(file, flags);
  }
  if (GAME_FILE.test(file)) {
    refuseUnused(
      command,
      [...mapOptions, ...named("creatures", "seed", "size")],
      "a game file, which makes its own world",
    );
    return bundleGame(file);
  }
  refuseUnused(command, named("size"), "a map file");
  return sandboxSource(file, flags);
}

function addLimit(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const [, name, value] = /^(\w+)=(\d+)$/.exec(text) ?? [];
  if (name === undefined)
    throw new InvalidArgumentError("It must be a name and a whole number, as in connections=500.");
  return { ...earlier, [name]: Number(value) };
}

function complain(error: unknown): void {
  console.error(error instanceof WayfareError ? `error: ${error.message}` : error);
}

async function serve(file: string | undefined, flags: ServeFlags, command: Command): Promise<void> {
  const { host, data, database, nats, role, workers, gateways, guests, build, metrics, proxies } = flags;
  const options = {
    ...{ host, data, database, nats, role, workers, gateways, guests, build, metrics, proxies },
    ...{
      port: flags.port,
      origins: flags.origin,
      workerHeapMb: flags.workerHeap,
      hangMs: flags.hangMs,
      limits: flags.limit,
    },
    ...{ admins: flags.admin === false ? [] : flags.admin, record: flags.record, recordZone: flags.recordZone },
    logger: terminalLogger(),
    onProgress: progressBar(),
  };
  let server: Server | undefined;
  let stopWatching = (): void => {};
  let turn = Promise.resolve();
  let stopping = false;

  async function start(): Promise<void> {
    const game = await gameOf(file, command);
    // A game that does not compile or check leaves the one before it running.
    if (server) await loadGame(game);
    stopWatching();
    if (flags.watch && file !== undefined) stopWatching = watchFiles("inputs" in game ? game.inputs : [file], restart);
    await server?.close().catch(complain);
    // Only now, so that every other command, and a mistake in this one, is spared loading the HTTP server.
    server = await (await import("../../server/start-server.ts")).serveGame(game, options);
    options.port = Number(new URL(server.url).port || 80);
    const link = await server.ownerLink();
    console.log(`listening on ${server.url}${link ? `\nowner's link, with every tool (keep it secret): ${link}` : ""}`);
  }

  function restart(): void {
    turn = turn.then(() => (stopping ? undefined : start())).catch(complain);
  }

  async function stop(): Promise<void> {
    await turn;
    await server?.close();
    process.exit(0);
  }

  // A terminal and a parent such as npm can each send the same Ctrl-C, so repeats are let be.
  function onSignal(): void {
    if (!server) process.exit(0);
    // After SIGHUP the terminal is gone, and a line that cannot be written must not cut the save short.
    for (const output of [process.stdout, process.stderr]) output.on("error", () => {});
    stopping = true;
    stop().catch((error: unknown) => {
      complain(error);
      process.exit(1);
    });
  }

  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, onSignal);
  // A change while the first start is under way waits for it.
  turn = start();
  await turn;
  // A promise that a game forgot to handle must not end everyone's world.
  process.on("unhandledRejection", (error) => console.error("error in a promise that nothing waits for:", error));
}

export function serveCommand(): Command {
  const command = new Command("serve")
    .summary("serve a map or a game, to play in a browser")
    .description("Serve a map, a game file or, with neither, a generated world. Open the address in a browser to play.")
    .argument("[map-or-game]", "a map in any format, or a .ts or .js file that exports defineWorld({ ... })")
    .option("--port <number>", "0 takes any free port", wholeNumber(0, 65_535), DEFAULT_PORT)
    .option("--host <address>", "0.0.0.0 lets other machines connect", DEFAULT_HOST)
    .addOption(dataOption())
    .option("--guests", "let anyone join without a token (default: this machine, or with --proxies nobody)")
    .option("--no-guests", "let nobody join without a token")
    .option("--build", "give every player the build tools (default: only admins)")
    .option("--no-build", "give nobody the build tools")
    .option("--origin <url>", "let pages from this site join too", (url, earlier: string[] = []) => [...earlier, url])
    .option("--watch", "restart when the game or a map changes, and keep the world")
    .optionsGroup("Debugging:")
    .option(
      "--admin <account>",
      "give this account the inspector and the build tools, in place of the owner's link",
      (account, earlier?: string[] | false) => [...(earlier || []), account],
    )
    .option("--no-admin", "have no admin, and print no owner's link")
    .option("--record <file>", "add a zone's commands to a file, for wayfare replay")
    .option("--record-zone <name>", "a map, or map#instance (default: where new accounts enter)")
    .optionsGroup("Running it for real:")
    .option("--workers <count>", "threads for zones; 0 for none, to debug (default: by the cores)", wholeNumber(0, 256))
    .option(
      "--gateways <count>",
      "processes for players' sockets (default: as needed, by the cores)",
      wholeNumber(1, 256),
    )
    .option("--worker-heap <MB>", "of each worker (default: 2048)", wholeNumber(32, 1_000_000))
    .option(
      "--hang-ms <ms>",
      "a worker that is stuck for this long is ended (default: 5000)",
      wholeNumber(500, 2 ** 31),
    )
    .option("--limit <name=number>", "such as connections=500; repeat it for more", addLimit)
    .option("--proxies <count>", "reverse proxies in front, whose X-Forwarded-For is believed", wholeNumber(0, 16))
    .option("--metrics", "let anyone read /metrics (default: admins, and this machine without --proxies)")
    .addOption(databaseOption())
    .addOption(new Option("--nats <url>", "a NATS server, to run as one node of several").env("WAYFARE_NATS"))
    .addOption(new Option("--role <role>", "what this node of a cluster does").choices(ROLES).env("WAYFARE_ROLE"))
    .optionsGroup("Without a game file:")
    .option("--creatures <count>", "wanderers (default: up to 300, by the room)", wholeNumber(0, MAX_CREATURES))
    .option("--seed <number>", "of the creatures, and of a generated world (default: 1)", wholeNumber(0, 2 ** 32))
    .option("--size <metres>", "of a generated world", wholeNumber(1000, MAX_SIZE), 8000);
  return addMapOptions(command).addHelpText("after", EXAMPLES).action(serve);
}
