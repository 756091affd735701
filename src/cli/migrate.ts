import { Command, Option } from "commander";
import { readSecret, STORED_SECRET } from "../server/access/tokens.ts";
import { dataOption } from "./options.ts";

const HELP = `
Example:
  wayfare migrate --database postgres://wayfare@db.example.com/world

The data folder keeps its world, so you can go back to it.`;

export function migrateCommand(): Command {
  return new Command("migrate")
    .summary("copy a stopped SQLite world into PostgreSQL")
    .description("Copy a stopped SQLite world into an empty PostgreSQL database, and compare every row of the two.")
    .addOption(dataOption())
    .addOption(new Option("--database <url>", "the PostgreSQL database").env("WAYFARE_DATABASE").makeOptionMandatory())
    .addHelpText("after", HELP)
    .action(async ({ data, database }: { data: string; database: string }) => {
      const { copyWorld } = await import("../server/store/copy-world.ts");
      const { requireWorldIn } = await import("../server/store/sqlite/data-folder.ts");
      requireWorldIn(data);
      // A guest has nothing but a token, so a new secret would lock every one of them out for good.
      const secret = { name: STORED_SECRET, value: await readSecret(data) };
      const counts = Object.entries(await copyWorld(data, database, [secret])).filter(([, rows]) => rows > 0);
      for (const [table, rows] of counts) console.log(`${String(rows).padStart(10)}  ${table}`);
      const total = counts.reduce((sum, [, rows]) => sum + rows, 0);
      console.log(`Copied and verified ${total} rows. Serve the game with the same --database from now on.`);
    });
}
