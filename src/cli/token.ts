import { Command } from "commander";
import { DEFAULT_TOKEN_DAYS, Tokens } from "../server/access/tokens.ts";
import { openStore } from "../server/store/open-store.ts";
import { databaseOption, dataOption, wholeNumber } from "./options.ts";

async function tokensOf(data: string, database: string | undefined): Promise<Tokens> {
  if (database === undefined) return Tokens.open(data);
  const store = await openStore({ database });
  return Tokens.shared(store).finally(() => store.close());
}

export function tokenCommand(): Command {
  return new Command("token")
    .summary("print a token that signs in an account")
    .description("Print a token that signs in an account, on a server with the same data folder.")
    .argument("<account>", "any name")
    .addOption(dataOption())
    .addOption(databaseOption())
    .option("--days <count>", "how long it lasts", wholeNumber(1, 3650), DEFAULT_TOKEN_DAYS)
    .addHelpText("after", "\nExample:\n  wayfare token alice      then open the viewer at /#token=THE_TOKEN")
    .action(async (account: string, { data, database, days }: { data: string; database?: string; days: number }) => {
      console.log(await (await tokensOf(data, database)).issue(account, days));
    });
}
