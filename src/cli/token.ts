import { Command } from "commander";
import { WayfareError } from "../base/errors.ts";
import { DEFAULT_TOKEN_DAYS, OWNER_DAYS, Tokens } from "../server/access/tokens.ts";
import { openStore } from "../server/store/open-store.ts";
import type { Store } from "../server/store/store.ts";
import { databaseOption, dataOption, wholeNumber } from "./options.ts";

interface TokenFlags {
  data: string;
  database?: string;
  days?: number;
  owner?: boolean;
}

export async function tokensOf(data: string, database: string | undefined): Promise<Tokens> {
  if (database === undefined)
    return (await Tokens.open(data)).keepingGuestsIn({
      async keepGuest(account, forMs) {
        const { keepGuestInFolder } = await import("../server/store/sqlite/data-folder.ts");
        await keepGuestInFolder(data, account, forMs);
      },
    });
  const withStore = async <Result>(use: (store: Store) => Promise<Result>): Promise<Result> => {
    const store = await openStore({ database });
    return use(store).finally(() => store.close());
  };
  return (await withStore(Tokens.shared)).keepingGuestsIn({
    keepGuest: (account, forMs) => withStore((store) => store.keepGuest(account, forMs)),
  });
}

export function tokenCommand(): Command {
  return new Command("token")
    .summary("print a token that signs in an account")
    .description("Print a token that signs in an account, on a server with the same data folder.")
    .argument("[account]", "any name")
    .option("--owner", "in place of an account: the secret of a new owner's link")
    .addOption(dataOption())
    .addOption(databaseOption())
    .option(
      "--days <count>",
      `how long it lasts (default: ${DEFAULT_TOKEN_DAYS}, with --owner ${OWNER_DAYS})`,
      wholeNumber(1, 3650),
    )
    .addHelpText("after", "\nExample:\n  wayfare token alice      then open the viewer at /#token=THE_TOKEN")
    .action(async (account: string | undefined, { data, database, days, owner = false }: TokenFlags) => {
      if (owner === (account !== undefined))
        throw new WayfareError("invalid-argument", "Name either an account or --owner.");
      const tokens = await tokensOf(data, database);
      console.log(await (account === undefined ? tokens.issueOwnerSecret(days) : tokens.issue(account, days)));
    });
}
