import { InvalidArgumentError, Option } from "commander";

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^-?\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
  };
}

export function dataOption(): Option {
  const description = "the folder for the stored world and the secret that signs tokens";
  return new Option("--data <folder>", description).default(".wayfare");
}

export function databaseOption(): Option {
  return new Option("--database <url>", "a PostgreSQL database, in place of the data folder").env("WAYFARE_DATABASE");
}
