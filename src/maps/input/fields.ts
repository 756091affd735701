import { show } from "../../base/errors.ts";
import { malformed } from "../map-error.ts";
import { isTrue } from "./names.ts";

/** Larger than any pixel or id in a real map, and small enough that sums and products stay finite. */
const LARGEST_NUMBER = 2 ** 40;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Checked access to one record of a file. Numbers may be text, as in XML. A field without a fallback is required. */
export class Fields {
  readonly record: Record<string, unknown>;
  /** The file and the part of it, for errors. */
  readonly where: string;

  constructor(record: unknown, where: string) {
    if (!isRecord(record)) throw malformed(where, `should be an object, but is ${show(record)}`);
    this.record = record;
    this.where = where;
  }

  has(key: string): boolean {
    return this.record[key] !== undefined && this.record[key] !== null;
  }

  number(key: string, fallback?: number): number {
    const given = this.record[key] ?? fallback;
    const value = typeof given === "string" && given.trim() !== "" ? Number(given) : given;
    if (typeof value !== "number" || !(Math.abs(value) <= LARGEST_NUMBER)) throw this.wrong(key, "a number");
    return value;
  }

  integer(key: string, fallback?: number): number {
    const value = this.number(key, fallback);
    if (!Number.isInteger(value)) throw this.wrong(key, "a whole number");
    return value;
  }

  size(key: string, fallback?: number): number {
    const value = this.integer(key, fallback);
    if (value < 1) throw this.wrong(key, "at least 1");
    return value;
  }

  text(key: string, fallback?: string): string {
    const value = this.record[key] ?? fallback;
    if (typeof value !== "string" && typeof value !== "number") throw this.wrong(key, "text");
    return String(value);
  }

  /** Without regard to case. */
  choice<const Choice extends string>(key: string, choices: readonly Choice[], fallback: Choice): Choice {
    const given = this.text(key, fallback).toLowerCase();
    const choice = choices.find((known) => known.toLowerCase() === given);
    if (choice === undefined) throw this.wrong(key, `one of ${choices.map(show).join(", ")}`);
    return choice;
  }

  flag(key: string): boolean {
    return isTrue(this.record[key]);
  }

  /** Empty when absent. */
  array(key: string): unknown[] {
    const value = this.record[key] ?? [];
    if (!Array.isArray(value)) throw this.wrong(key, "a list");
    return value;
  }

  list(key: string): Fields[] {
    return this.array(key).map((item, i) => {
      const name = isRecord(item) ? (item.name ?? item.identifier ?? item.__identifier) : undefined;
      return new Fields(item, `${this.where}, ${key}[${typeof name === "string" && name ? show(name) : i}]`);
    });
  }

  /** Empty when absent. */
  child(key: string): Fields {
    return new Fields(this.record[key] ?? {}, `${this.where}, ${key}`);
  }

  wrong(key: string, expected: string): Error {
    const found = this.has(key) ? `it is ${show(this.record[key])}` : "it is missing";
    return malformed(`In ${this.where},`, `"${key}" should be ${expected}, but ${found}`);
  }
}
