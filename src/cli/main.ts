#!/usr/bin/env node
import { Command } from "commander";
import { WayfareError } from "../base/errors.ts";
import { DESCRIPTION, VERSION } from "../server/threads/package-files.ts";
import { adminCommand } from "./admin/admin.ts";
import { backupCommand } from "./backup.ts";
import { checkCommand } from "./check/check.ts";
import { codegenCommand } from "./codegen/codegen.ts";
import { initCommand } from "./init/init.ts";
import { inspectCommand } from "./inspect/inspect.ts";
import { loadCommand } from "./load/load.ts";
import { migrateCommand } from "./migrate.ts";
import { pathCommand } from "./path.ts";
import { replayCommand } from "./replay/replay.ts";
import { serveCommand } from "./serve/serve.ts";
import { testCommand } from "./test.ts";
import { tokenCommand } from "./token.ts";

const EXAMPLES = `
Examples:
  wayfare serve                                   a generated world, to play in a browser
  wayfare serve town.tmx --creatures 500          your own map, with creatures on it
  wayfare init my-game --map town.tmx             a game of one file to start from
  wayfare serve game.ts                           your own game
  wayfare test                                    its tests, in stepped time
  wayfare check game.ts                           what it would migrate, and what does not fit
  wayfare codegen game.ts --csharp Generated      typed C# for it, for Unity or Godot
  wayfare inspect town.tmx --png town.png         what blocks on a map, and what cannot be reached
  wayfare path town.tmx --from 2,3 --to 40,25     a path across it
  wayfare admin players                           who is on; also kick, ban, move, export and delete
  wayfare token alice                             a token that signs in an account
  wayfare load http://127.0.0.1:4650              bots, to measure a server of your own
  wayfare backup --help                           more examples, as for every command`;

function oneLine(text: string): string {
  return text.trim().replace(/\s*\n\s*/g, " ");
}

/** A mistyped flag or path is quoted back, and may hold a database's URL. The pattern that a hint shows is none. */
function withoutPasswords(text: string): string {
  return text.replace(/:\/\/(?!user:password@host)\S*@/g, "://***@").replace(/password=[^&'\s]+/g, "password=***");
}

/** Bad input takes one line. Only a choice that is left to the user keeps its list. */
function describe({ code, message }: WayfareError): string {
  return `error: ${withoutPasswords(code === "no-match" ? oneLine(message) : message)}`;
}

const program = new Command("wayfare")
  .description(DESCRIPTION)
  .version(VERSION)
  .addHelpText("after", EXAMPLES)
  .configureOutput({ outputError: (text, write) => write(`${withoutPasswords(oneLine(text))}\n`) });
for (const command of [
  initCommand(),
  serveCommand(),
  testCommand(),
  checkCommand(),
  codegenCommand(),
  inspectCommand(),
  pathCommand(),
  replayCommand(),
  adminCommand(),
  tokenCommand(),
  loadCommand(),
  backupCommand(),
  migrateCommand(),
]) {
  program.addCommand(command.copyInheritedSettings(program));
  for (const subcommand of command.commands) subcommand.configureOutput(program.configureOutput());
}

// A reader such as `head` may stop reading early, which is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  // Anything else is a fault in code, a game's or ours, and its stack is what will find it.
  console.error(error instanceof WayfareError ? describe(error) : error);
  process.exit(1);
}
