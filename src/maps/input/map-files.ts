import { show, WayfareError } from "../../base/errors.ts";
import { invalid, requireArray } from "../../base/validation.ts";
import { Allowance, MAX_FILE_BYTES, MAX_FILES, MAX_UNPACKED_BYTES } from "../limits.ts";
import type { LoadOptions } from "../load-options.ts";

/** Where a map's files come from: a disk, a web server or the caller. */
export interface FileSystem {
  read: NonNullable<LoadOptions["readFile"]>;
  /** The names in a folder, where that can be known. */
  list?: LoadOptions["listFolder"];
  /** What to add when a file is missing. */
  advice?: string;
  dracoDecoder?: LoadOptions["dracoDecoder"];
}

export function toBytes(name: string, expected: string, contents: unknown): Uint8Array {
  if (typeof contents === "string") return new TextEncoder().encode(contents);
  if (contents instanceof ArrayBuffer) return new Uint8Array(contents);
  if (ArrayBuffer.isView(contents)) return new Uint8Array(contents.buffer, contents.byteOffset, contents.byteLength);
  throw invalid(name, expected, contents);
}

/** With its closing slash, or empty. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** The path of what the file `from` calls `reference`, with forward slashes. */
export function resolvePath(from: string, reference: string): string {
  const absolute = /^([a-z]:)?[\\/]/i.test(reference);
  const parts: string[] = [];
  for (const part of (absolute ? reference : folderOf(from) + reference).split(/[\\/]/)) {
    if (part === ".." && parts.length > 0 && !["", ".."].includes(parts[parts.length - 1])) parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

/** The files of one load, and what it may still use. */
export class MapFiles {
  private readonly system: FileSystem;
  readonly unpacked = new Allowance("The map unpacks to too many bytes", MAX_UNPACKED_BYTES);
  readonly bytes = new Allowance("The map's files have too many bytes", MAX_FILE_BYTES);
  private readonly count = new Allowance("The map refers to too many files", MAX_FILES);

  constructor(system: FileSystem) {
    this.system = system;
  }

  get dracoDecoder(): LoadOptions["dracoDecoder"] {
    return this.system.dracoDecoder;
  }

  /** For a file that only changes how a map looks, so that no fault in it stops the map. */
  readIfPresent(path: string): Promise<Uint8Array | undefined> {
    return this.afresh()
      .read("file", path)
      .catch(() => undefined);
  }

  /** For files that are read after the load, and so may be read any number of times. */
  afresh(): MapFiles {
    return new MapFiles(this.system);
  }

  /** Sorted. Undefined where folders cannot be listed. */
  async list(folder: string): Promise<string[] | undefined> {
    const { list } = this.system;
    return (
      list &&
      requireArray("what listFolder gives", await list(folder))
        .map(String)
        .sort()
    );
  }

  /** `what` says what the file is, such as "tileset"; `from` is the file that refers to it. */
  async read(what: string, path: string, from?: string): Promise<Uint8Array> {
    this.count.spend(1);
    let contents: unknown;
    let failure: unknown;
    try {
      contents = await this.system.read(path);
    } catch (error) {
      if (error instanceof WayfareError) throw error;
      failure = error;
    }
    if (contents === undefined) {
      const name = show(path.slice(folderOf(path).length));
      const cause = `The ${what} ${name}${from ? `, which ${from} refers to,` : ""} was not found`;
      const advice = this.system.advice ? `${this.system.advice}. ` : "";
      throw new WayfareError("missing-file", `${cause}. ${advice}The path tried was ${path}`, { cause: failure });
    }
    const bytes = toBytes("what readFile gives", "bytes, text or undefined", contents);
    this.bytes.spend(bytes.length);
    return bytes;
  }
}
