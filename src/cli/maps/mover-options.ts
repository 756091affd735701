import { type Command, Option } from "commander";
import { type Mover, type MoverRules, readMover } from "../../terrain/walk/mover.ts";
import { parseNumber } from "./map-options.ts";

export type MoverFlags = Pick<
  Mover,
  "radius" | "height" | "climb" | "drop" | "wade" | "swims" | "flies" | "opensDoors" | "climbsLadders" | "movement"
>;

export function addMoverOptions(command: Command): Command {
  const defaults = readMover();
  const metres = (name: keyof MoverFlags, description: string): Option =>
    new Option(`--${name} <metres>`, `${description} (default: ${defaults[name]})`).argParser(parseNumber);
  const options = [
    metres("radius", "of its body"),
    metres("height", "the headroom that it needs"),
    metres("climb", "its highest step up"),
    metres("drop", "its deepest step down"),
    metres("wade", "the deepest water that it walks through"),
    new Option("--swims", "it swims"),
    new Option("--flies", "it flies"),
    new Option("--opens-doors", "it passes shut doors"),
    new Option("--climbs-ladders", "it climbs ladders"),
    new Option("--movement <kind>", "any angle, or from tile to tile").choices(["free", "tiles-4", "tiles-8"]),
  ];
  for (const option of options) command.addOption(option.helpGroup("The mover:"));
  return command;
}

/** `flags` may hold a command's other options too. */
export function moverFromOptions(flags: MoverFlags): MoverRules {
  return readMover(flags, "the mover");
}
