import { createInterface } from "node:readline/promises";
import { Command, InvalidArgumentError, Option } from "commander";
import { show, WayfareError } from "../../base/errors.ts";
import type { Point } from "../../base/point.ts";
import { zoneNameOf } from "../../server/game/units.ts";
import { DEFAULT_HOST, DEFAULT_PORT } from "../../server/server-options.ts";
import { databaseOption, dataOption, wholeNumber } from "../options.ts";
import { printJson, printLines } from "../terminal.ts";
import { type RemoteFlags, request, tokenFor } from "./remote.ts";
import { auditLines, banLines, playerLines, statusLines } from "./tables.ts";

const UNITS_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

const EXAMPLES = `
It signs in with the secret in --data or --database, or else with --token.

Examples:
  wayfare admin players
  wayfare admin ban mallory "Duplicating swords" --for 7d
  wayfare admin move alice town --at 10,12
  wayfare admin call bell ring 3
  wayfare admin export alice > alice.json`;

function duration(text: string): number {
  const [, count, unit] = /^(\d+(?:\.\d+)?)([smhdw])$/.exec(text) ?? [];
  if (Number(count) > 0) return Number(count) * UNITS_MS[unit];
  throw new InvalidArgumentError("It must be a time such as 30m, 12h, 7d or 2w.");
}

function point(text: string): Point {
  const [x, y, z, ...more] = text.split(",").map((part) => (part.trim() === "" ? Number.NaN : Number(part)));
  if ([x, y, z ?? 0].every(Number.isFinite) && more.length === 0) return { x, y, z };
  throw new InvalidArgumentError("It must be x,y or x,y,z, in metres.");
}

function json(text: string): { value: unknown } {
  try {
    return { value: JSON.parse(text) };
  } catch {
    throw new InvalidArgumentError(`It must be JSON. Text needs its own quotes, as in '"hello"'.`);
  }
}

function serverAddress(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text.replace(/\/*(#.*)?$/, "");
  throw new InvalidArgumentError(`It must be an address such as http://${DEFAULT_HOST}:${DEFAULT_PORT}.`);
}

async function confirmDeletion(account: string): Promise<void> {
  if (!process.stdin.isTTY)
    throw new WayfareError("invalid-argument", "A deletion cannot be undone. Confirm it with --yes.");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const typed = await terminal.question("This cannot be undone. Type the account's name: ").catch(() => undefined);
  terminal.close();
  if (typed !== account)
    throw new WayfareError("invalid-argument", `That is not ${show(account)}. Nothing was deleted.`);
}

export function adminCommand(): Command {
  const admin = new Command("admin")
    .summary("list, kick, ban, move, export and delete a running world's players; drain a node")
    .description("Operate a running world, on one machine or through any gateway of a cluster.")
    .addOption(
      new Option("--url <url>", "the server")
        .env("WAYFARE_URL")
        .default(`http://${DEFAULT_HOST}:${DEFAULT_PORT}`)
        .argParser(serverAddress),
    )
    .addOption(dataOption())
    .addOption(databaseOption())
    .addOption(new Option("--token <token>", "an admin's token, or the owner's link").env("WAYFARE_TOKEN"))
    .option("--as <account>", "act as this admin, on a server that names its admins")
    .option("--json", "print lists as JSON")
    .configureHelp({ showGlobalOptions: true })
    .addHelpText("after", EXAMPLES);
  const flags = (): RemoteFlags => admin.opts();
  const add = (usage: string, description: string): Command => admin.command(usage).description(description);
  const list = <Value>(value: Value, lines: (value: Value) => string[]): void =>
    flags().json ? printJson(value) : printLines(lines(value));
  const change = async (name: Parameters<typeof request>[1], fields: object, done: string): Promise<void> => {
    await request(flags(), name, fields);
    printLines([done]);
  };

  add("status", "nodes, zones, services and recent faults").action(async () =>
    list(await request(flags(), "status"), statusLines),
  );
  add("players", "who is logged in").action(async () => list(await request(flags(), "players"), playerLines));
  add("kick <account> <reason>", "log a player out").action((account: string, reason: string) =>
    change("kick", { account, reason }, `Kicked ${account}.`),
  );
  add("ban <account> <reason>", "log a player out, and keep the account out")
    .option("--for <time>", "how long, such as 30m, 12h or 7d (default: until unban)", duration)
    .action((account: string, reason: string, term: { for?: number }) =>
      change("ban", { account, reason, forMs: term.for }, `Banned ${account}.`),
    );
  add("unban <account>", "end a ban").action((account: string) =>
    change("unban", { account }, `${account} is not banned now.`),
  );
  add("bans", "the bans that last").action(async () => list(await request(flags(), "bans"), banLines));
  add("revoke <account>", "void an account's tokens, a paired phone's too").action((account: string) =>
    change("revokeTokens", { account }, `Revoked the tokens of ${account}.`),
  );
  add("move <account> <map>", "move a character, logged in or not, to a map or to map#instance")
    .addOption(new Option("--at <x,y>", "a point (default: the map's entrance)").argParser(point).conflicts("area"))
    .option("--area <name>", "an area of the map")
    .action(async (account: string, zone: string, { at, area }: { at?: Point; area?: string }) => {
      const destination = { ...zoneNameOf(zone), ...at, area };
      const result = await request(flags(), "moveCharacter", { account, destination });
      if (!result.moved) throw new WayfareError("no-room", `${show(account)} was not moved: ${result.reason}.`);
      printLines([`Moved ${account} to ${zone}.`]);
    });
  add("call <service> <handler>", "run a service's handler, and print its answer")
    .argument("[value]", "as JSON", json)
    .action(async (service: string, name: string, given?: { value: unknown }) =>
      printJson(await request(flags(), "call", { service, name, ...given })),
    );
  add("state <service>", "print a service's state").action(async (service: string) =>
    printJson(await request(flags(), "serviceState", { service })),
  );
  add("export <account>", "print all that is kept about an account, as JSON").action(async (account: string) =>
    printJson(await request(flags(), "exportAccount", { account })),
  );
  add("delete <account>", "delete an account for good")
    .option("--yes", "do not ask first")
    .action(async (account: string, { yes }: { yes?: boolean }) => {
      if (!yes) await confirmDeletion(account);
      await change("deleteAccount", { account }, `Deleted ${account}.`);
    });
  add("drain <node>", "move a node's zones to the other hosts; status lists the nodes").action((node: string) =>
    change("drain", { node }, `${node} runs no zones now, and takes none until it is undrained or restarted.`),
  );
  add("undrain <node>", "let a drained node take zones again").action((node: string) =>
    change("undrain", { node }, `${node} takes zones.`),
  );
  add("log", "who did what, newest first")
    .option("--limit <count>", "how many (default: 100)", wholeNumber(1, 1000))
    .option("--before <number>", "only entries numbered below this", wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .action(async (page: object) => list(await request(flags(), "auditLog", page), auditLines));
  add("page", "print a link to the operator's page; keep it secret").action(async () =>
    console.log(`${flags().url}/admin#token=${await tokenFor(flags())}`),
  );
  return admin;
}
