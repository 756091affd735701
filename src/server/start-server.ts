import {
  invalid,
  requireArray,
  requireChoice,
  requireFunction,
  requireNumber,
  requireObject,
  requireText,
} from "../base/validation.ts";
import { importGameFile } from "./game-file.ts";
import type { AdmissionRules, Audience, Authenticate } from "./gateway/admission.ts";
import { Gateway } from "./gateway/gateway.ts";
import { type Limits, readLimits } from "./gateway/limits.ts";
import { hostWorld, type OnProgress } from "./hosting/host-world.ts";
import { systemClock } from "./hosting/tick-loop.ts";
import { Log } from "./log.ts";
import { createSite, listen } from "./site.ts";
import { Tokens } from "./tokens.ts";
import { requireWorld, type World, type WorldDefinition } from "./world.ts";

export const DEFAULT_HOST = "127.0.0.1";
export const DEFAULT_PORT = 4650;
const AUDIENCES: readonly Audience[] = [true, false, "loopback"];

export interface ServerOptions {
  /** The path of a game file, or what `defineWorld` gave. */
  game: string | World;
  /** Default 4650. 0 takes any free port. */
  port?: number;
  /** Default "127.0.0.1", which only this machine can reach. */
  host?: string;
  /** The folder for the secret that signs tokens. Without one, tokens last only as long as the process. */
  data?: string;
  /** Who may join without a token. Default "loopback". */
  guests?: Audience;
  /** Who gets the viewer's build tools. Default "loopback". */
  build?: Audience;
  /** Other sites whose pages may join, as in "https://game.example". */
  origins?: readonly string[];
  authenticate?: Authenticate;
  limits?: Partial<Limits>;
  /** Hears warnings, and what the game's callbacks throw. Default `console.error`. */
  log?(entry: string): void;
  onProgress?: OnProgress;
}

export interface Server {
  /** For a browser, or for `connect`. */
  readonly url: string;
  /** Says goodbye to every player and stops. Safe to repeat. */
  close(): Promise<void>;
}

function readOrigin(origin: string): string {
  const site = URL.canParse(origin) ? new URL(origin) : undefined;
  if (!site?.host) throw invalid("An origin", 'a site\'s address, as in "https://game.example"', origin);
  return `${site.protocol}//${site.host}`;
}

async function readAdmissionRules(options: ServerOptions): Promise<AdmissionRules> {
  const { guests = "loopback", build = "loopback", origins = [], authenticate, data } = options;
  return {
    guests: requireChoice("guests", guests, AUDIENCES),
    build: requireChoice("build", build, AUDIENCES),
    origins: requireArray("origins", origins).map(readOrigin),
    authenticate: authenticate && requireFunction("authenticate", authenticate),
    tokens: await Tokens.open(data),
  };
}

async function readGame(game: ServerOptions["game"]): Promise<WorldDefinition> {
  if (typeof game !== "string") return requireWorld("game", game);
  return requireWorld(`The default export of ${game}`, await importGameFile(game));
}

/** Loads a game, runs it, and serves it with the viewer. Resolves once players can join. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const { port = DEFAULT_PORT, host = DEFAULT_HOST, onProgress = () => {} } = requireObject("options", options);
  requireNumber("port", port, { whole: true, min: 0, max: 65_535 });
  // Node would take an empty host to mean every address.
  if (requireText("host", host, 255) === "") throw invalid("host", `an address such as "${DEFAULT_HOST}"`, host);
  const limits = readLimits(options.limits);
  const rules = await readAdmissionRules(options);
  const log = new Log(options.log ?? console.error);

  const site = await createSite();
  const hosting = await hostWorld(await readGame(options.game), { clock: systemClock, log, onProgress });
  const gateway = new Gateway(hosting, rules, limits, log);
  site.server.on("upgrade", (request, stream, head) => gateway.upgrade(request, stream, head));

  const shutDown = async (): Promise<void> => {
    await gateway.close();
    hosting.close();
    await site.close();
  };
  const url = await listen(site, host, port).catch(async (error: unknown) => {
    await shutDown();
    throw error;
  });
  let closing: Promise<void> | undefined;
  return {
    url,
    close() {
      closing ??= shutDown();
      return closing;
    },
  };
}
