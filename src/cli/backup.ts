import { Command } from "commander";
import { dataOption } from "./options.ts";

const HELP = `
Examples:
  wayfare backup backups/monday
  wayfare serve game.ts --data backups/monday      restore it, or copy it into place first

A world in PostgreSQL is backed up with: pg_dump --schema wayfare`;

export function backupCommand(): Command {
  return new Command("backup")
    .summary("copy the stored world, even while it is being served")
    .description("Copy the stored world as it is at one moment, and check the copy. The server can go on running.")
    .argument("<folder>", "a new or empty folder, which becomes a data folder")
    .addOption(dataOption())
    .addHelpText("after", HELP)
    .action(async (folder: string, { data }: { data: string }) => {
      const { backUp, SECRET_FILE } = await import("../server/store/sqlite/back-up.ts");
      const bytes = backUp(data, folder, [SECRET_FILE]);
      console.log(`Backed up ${data} to ${folder} (${(bytes / 1e6).toFixed(1)} MB), and checked the copy.`);
    });
}
