import { Command } from "commander";
import { printLines } from "../terminal.ts";

const HELP = `
Examples:
  wayfare codegen game.ts --csharp Assets/Scripts/Generated
  wayfare codegen game.ts --csharp client --namespace MyGame.Net

It writes one file, named after the namespace. Run it again when the game's kinds, fields or messages change.`;

export function codegenCommand(): Command {
  return new Command("codegen")
    .summary("write typed C# for a game's kinds, fields and messages")
    .description("Write C# types for a game's kinds, fields and messages, for the client in Unity or Godot.")
    .argument("<game>", "a .ts or .js file that exports defineWorld({ ... })")
    .requiredOption("--csharp <folder>", "where to write the file")
    .option("--namespace <name>", "the namespace of the types", "Wayfare.Game")
    .addHelpText("after", HELP)
    .action(async (file: string, flags: { csharp: string; namespace: string }) => {
      const { writeCsharp } = await import("./write-csharp.ts");
      printLines([`Wrote ${await writeCsharp(file, flags.csharp, flags.namespace)}`]);
      // A timer that the game's file has started must not keep the command running.
      process.stdout.write("", () => process.exit());
    });
}
