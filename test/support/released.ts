import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

export const RELEASED = join(import.meta.dirname, "../fixtures/released");
export const RELEASES = readdirSync(RELEASED).filter((name) => /^\d/.test(name));

/** A file as that release wrote it. */
export const writtenBy = (release: string, name: string) =>
  gunzipSync(readFileSync(join(RELEASED, release, `${name}.gz`)));

/** What that release found on opening its own files. */
export const foundBy = (release: string) => JSON.parse(readFileSync(join(RELEASED, release, "found.json"), "utf8"));
