import { forEachMember, sameBytes } from "./plain-data.ts";

/** What an object held at one moment, to tell quickly whether it still does. Objects within it count by identity. */
export class ShallowCopy {
  private readonly form: "object" | "list" | "bytes" | "other";
  /** An object's keys and values in turn, a list's members, or bytes. */
  private readonly contents: unknown[] | Uint8Array;

  constructor(source: object) {
    if (source instanceof Uint8Array) {
      this.form = "bytes";
      this.contents = new Uint8Array(source);
    } else if (Array.isArray(source) && !source.includes(undefined)) {
      this.form = "list";
      this.contents = source.slice();
    } else {
      this.form = Object.getPrototypeOf(source) === Object.prototype ? "object" : "other";
      this.contents = contentsOf(source);
    }
  }

  /** The work of one comparison. */
  get size(): number {
    return 1 + this.contents.length;
  }

  /** A plain object's keys and values in turn. */
  get plainMembers(): readonly unknown[] | undefined {
    return this.form === "object" ? (this.contents as unknown[]) : undefined;
  }

  matches(source: object): boolean {
    const { form, contents } = this;
    if (form === "bytes") return sameBytes(source as Uint8Array, contents as Uint8Array);
    let i = 0;
    if (form === "object") {
      for (const key in source) {
        if (key !== contents[i++] || !Object.is((source as Record<string, unknown>)[key], contents[i++])) return false;
      }
      return i === contents.length;
    }
    const now = form === "list" ? (source as unknown[]) : contentsOf(source);
    while (i < now.length && Object.is(now[i], contents[i])) i++;
    return i === now.length && i === contents.length;
  }
}

function contentsOf(source: object): unknown[] {
  if (source instanceof Date) return [source.getTime()];
  const contents: unknown[] = Array.isArray(source) ? [source.length] : [];
  forEachMember(source, (member, key) => contents.push(key, member));
  return contents;
}
