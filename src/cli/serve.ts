import { Command, type Option } from "commander";
import { WayfareError } from "../base/errors.ts";
import { GAME_FILE } from "../server/game-file.ts";
import { DEFAULT_HOST, DEFAULT_PORT, type Server, type ServerOptions, startServer } from "../server/start-server.ts";
import { addMapOptions, type MapFlags } from "./map-options.ts";
import { dataOption, wholeNumber } from "./options.ts";
import { progressBar } from "./progress.ts";
import { generatedSandbox, mapSandbox } from "./sandbox.ts";

interface ServeFlags extends MapFlags {
  port: number;
  host: string;
  data: string;
  guests?: boolean;
  build?: boolean;
  origin?: string[];
  creatures?: number;
  seed: number;
  size: number;
}

const MAX_CREATURES = 1_000_000;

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

function gameOf(file: string | undefined, command: Command): ServerOptions["game"] {
  const flags = command.opts<ServeFlags>();
  const named = (...names: string[]): Option[] => command.options.filter((option) => names.includes(option.name()));
  const mapOptions = addMapOptions(new Command()).options;
  if (file === undefined) {
    refuseUnused(command, mapOptions, "a generated world: name a map file");
    return generatedSandbox(flags);
  }
  if (GAME_FILE.test(file)) {
    refuseUnused(
      command,
      [...mapOptions, ...named("creatures", "seed", "size")],
      "a game file, which makes its own world",
    );
    return file;
  }
  refuseUnused(command, named("size"), "a map file");
  return mapSandbox(file, flags);
}

function stopOnSignal(server: Server): void {
  // A terminal and a parent such as npm can each send the same Ctrl-C, so repeats are let be.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.close().then(() => process.exit(0)));
}

async function serve(file: string | undefined, flags: ServeFlags, command: Command): Promise<void> {
  const { port, host, data, guests, build, origin: origins } = flags;
  const game = gameOf(file, command);
  const server = await startServer({ game, port, host, data, guests, build, origins, onProgress: progressBar() });
  // A promise that a game forgot to handle must not end everyone's world.
  process.on("unhandledRejection", (error) => console.error("error in a promise that nothing waits for:", error));
  stopOnSignal(server);
  console.log(`listening on ${server.url}`);
}

export function serveCommand(): Command {
  const command = new Command("serve")
    .summary("serve a map or a game, to play in a browser")
    .description("Serve a map, a game file or, with neither, a generated world. Open the address in a browser to play.")
    .argument("[map-or-game]", "a map in any format, or a .ts or .js file that exports defineWorld({ ... })")
    .option("--port <number>", "0 takes any free port", wholeNumber(0, 65_535), DEFAULT_PORT)
    .option("--host <address>", "0.0.0.0 lets other machines connect", DEFAULT_HOST)
    .addOption(dataOption())
    .option("--guests", "let anyone join without a token (default: only from this machine)")
    .option("--no-guests", "let nobody join without a token")
    .option("--build", "give every player the build tools (default: only on this machine)")
    .option("--no-build", "give nobody the build tools")
    .option("--origin <url>", "let pages from this site join too", (url, earlier: string[] = []) => [...earlier, url])
    .optionsGroup("Without a game file:")
    .option("--creatures <count>", "wanderers (default: up to 300, by the room)", wholeNumber(0, MAX_CREATURES))
    .option("--seed <number>", "of the creatures, and of a generated world", wholeNumber(0, 2 ** 32), 1)
    .option("--size <metres>", "of a generated world", wholeNumber(1000, 131_072), 8000);
  return addMapOptions(command).addHelpText("after", EXAMPLES).action(serve);
}
