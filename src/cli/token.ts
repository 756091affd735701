import { Command } from "commander";
import { DEFAULT_TOKEN_DAYS, Tokens } from "../server/tokens.ts";
import { dataOption, wholeNumber } from "./options.ts";

export function tokenCommand(): Command {
  return new Command("token")
    .summary("print a token that signs in an account")
    .description("Print a token that signs in an account, on a server with the same data folder.")
    .argument("<account>", "any name")
    .addOption(dataOption())
    .option("--days <count>", "how long it lasts", wholeNumber(1, 3650), DEFAULT_TOKEN_DAYS)
    .addHelpText("after", "\nExample:\n  wayfare token alice      then open the viewer at /#token=THE_TOKEN")
    .action(async (account: string, { data, days }: { data: string; days: number }) => {
      console.log(await (await Tokens.open(data)).issue(account, days));
    });
}
