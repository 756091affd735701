import { InvalidArgumentError, Option } from "commander";

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^-?\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

/** A slip for --database would otherwise start an empty world, in a folder named after the password. */
function folderPath(text: string): string {
  if (/^\w{2,}:\/\//.test(text)) throw new InvalidArgumentError("It must be a folder. For PostgreSQL, use --database.");
  return text;
}

export function dataOption(): Option {
  const description = "the folder for the stored world and the secret that signs tokens";
  return new Option("--data <folder>", description).default(".wayfare").argParser(folderPath);
}

export function databaseOption(): Option {
  return new Option("--database <url>", "a PostgreSQL database, in place of the data folder").env("WAYFARE_DATABASE");
}
