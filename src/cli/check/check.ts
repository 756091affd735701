import { Command } from "commander";
import { databaseOption, dataOption } from "../options.ts";
import { printLines } from "../terminal.ts";

const EXIT_MS = 500;

const HELP = `
Examples:
  wayfare check game.ts
  wayfare check game.ts --data backups/monday

It runs the game's migrations on what it reads, and writes nothing, so the server can go on running.
It exits with 1 if the game would be refused, a map does not start or a portal leads nowhere.`;

export function checkCommand(): Command {
  return new Command("check")
    .summary("see what a changed game would do to the stored world")
    .description("Report what a game would migrate, what does not fit it, and the portals that lead nowhere.")
    .argument("<game>", "a .ts or .js file that exports defineWorld({ ... })")
    .addOption(dataOption())
    .addOption(databaseOption())
    .addHelpText("after", HELP)
    .action(async (file: string, flags: { data: string; database?: string }) => {
      const { checkGame } = await import("./report.ts");
      const { lines, isSound } = await checkGame(file, flags);
      printLines(lines);
      process.exitCode = isSound ? 0 : 1;
      // SQLite removes its working files only at an ordinary exit, which a timer that the game has left would hold up.
      process.stdout.write("", () => setTimeout(() => process.exit(), EXIT_MS).unref());
    });
}
