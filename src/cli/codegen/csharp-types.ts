// C# for the types of fields and messages: their names, their declarations, and how they convert to and from a `Value`.
import type { ValueType, ValueTypes } from "../../protocol/values/value-type.ts";

/** In full, since a game's own names may hide any other. */
export const LIBRARY = "global::Wayfare";
const VALUE = `${LIBRARY}.Value`;
const OBJECT_MEMBERS = [
  "Equals",
  "Finalize",
  "GetHashCode",
  "GetType",
  "MemberwiseClone",
  "ReferenceEquals",
  "ToString",
];
/** With their combining marks, without which Hindi or Thai is misspelt. */
const WORDS = /[\p{L}\p{Nd}][\p{L}\p{Nd}\p{Mn}\p{Mc}]*/gu;

export interface CsharpType {
  /** Without the `?` of one that is optional. */
  name: string;
  isOptional?: boolean;
  isClass?: boolean;
  /** What a member starts as, where C#'s default would be a null that it may not hold. */
  blank?: string;
  read(value: string): string;
  write(item: string): string;
}

/** Hands out identifiers in Pascal case, which no keyword is in, and which differ from each other. */
export class Scope {
  readonly #taken: Set<string>;

  constructor(...reserved: string[]) {
    this.#taken = new Set([...OBJECT_MEMBERS, ...reserved]);
  }

  claim(text: string): string {
    // C# takes no letter from beyond the basic plane.
    const words = text.replace(/[\ud800-\udfff]/g, " ").match(WORDS) ?? ["Unnamed"];
    const stem = words.map((word) => word[0].toUpperCase() + word.slice(1)).join("");
    const first = /^\p{Nd}/u.test(stem) ? `_${stem}` : stem;
    let name = first;
    for (let nth = 2; this.#taken.has(name); nth++) name = `${first}${nth}`;
    this.#taken.add(name);
    return name;
  }
}

/** A C# string. It is all ASCII, since C# ends a line at more characters than JSON does. */
export function literal(text: string): string {
  return JSON.stringify(text).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A doc comment, in which `%` stands for one of the game's names. */
export function summary(text: string, name = ""): string {
  const escaped = literal(name).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return `/// <summary>${text.replace("%", () => escaped)}</summary>`;
}

/** A declaration with a blank line between its members. */
export function block(head: string[], members: string[][]): string[] {
  const body = members.flatMap((lines, i) => (i > 0 ? ["", ...lines] : lines));
  return [...head, "{", ...body.map((line) => line && `    ${line}`), "}"];
}

export function spell({ name, isOptional }: CsharpType): string {
  return isOptional ? `${name}?` : name;
}

function simple(name: string, reader: string, blank?: string): CsharpType {
  return { name, blank, isClass: blank !== undefined, read: (value) => `${value}.${reader}()`, write: (item) => item };
}

const PRIMITIVES: Record<ValueType & string, CsharpType> = {
  boolean: simple("bool", "AsBoolean"),
  integer: simple("long", "AsInteger"),
  number: simple("double", "AsNumber"),
  text: simple("string", "AsText", '""'),
  bytes: simple("byte[]", "AsBytes", "global::System.Array.Empty<byte>()"),
  action: {
    name: `${LIBRARY}.EntityAction`,
    isOptional: true,
    read: (value) => `${LIBRARY}.EntityAction.FromValue(${value})`,
    write: (item) => `${LIBRARY}.EntityAction.ToValue(${item})`,
  },
};

export function optional(inner: CsharpType): CsharpType {
  if (inner.isOptional) return inner;
  return {
    name: inner.name,
    isOptional: true,
    read: (value) => `${value}.IsNone ? (${inner.name}?)null : ${inner.read(value)}`,
    write: (item) =>
      `${item} is null ? ${VALUE}.None : (${VALUE})${inner.write(inner.isClass ? item : `${item}.Value`)}`,
  };
}

/** The enums and classes of one namespace. */
export class Declarations {
  /** A kind with no letter in its name would be `Entity`, as one of its own members is. */
  readonly scope = new Scope("Kinds", "ToServer", "ToClient", "Wire", "Entity");
  readonly blocks: string[][] = [];
  /** Members of the class `Wire`, which convert them. */
  readonly converters: string[][] = [];
  readonly #prefix: string;

  constructor(namespace: string) {
    this.#prefix = `global::${namespace}.`;
  }

  /** Declares whatever the type needs, under a name made from `hint`. */
  typeOf(type: ValueType, hint: string, depth = 0): CsharpType {
    if (typeof type === "string") return PRIMITIVES[type];
    if ("optional" in type) return optional(this.typeOf(type.optional, hint, depth));
    if ("oneOf" in type) return this.#declareEnum(this.scope.claim(hint), type.oneOf);
    if ("record" in type) return this.#declareClass(this.scope.claim(hint), type.record);
    const inner = this.typeOf(type.listOf, `${hint} item`, depth + 1);
    const each = `item${depth || ""}`;
    return {
      name: `global::System.Collections.Generic.IReadOnlyList<${spell(inner)}>`,
      isClass: true,
      blank: `global::System.Array.Empty<${spell(inner)}>()`,
      read: (value) => `${value}.AsList<${spell(inner)}>(${each} => ${inner.read(each)})`,
      write: (item) => `${VALUE}.List(${item}, ${each} => ${inner.write(each)})`,
    };
  }

  #converted(own: string, read: string[], write: string[]): CsharpType {
    const name = this.#prefix + own;
    const indented = (lines: string[]): string[] => lines.map((line) => `    ${line}`);
    this.converters.push(
      [`public static ${name} Read${own}(${VALUE} value) =>`, ...indented(read)],
      [`public static ${VALUE} Write${own}(${name} item) =>`, ...indented(write)],
    );
    return {
      name,
      read: (value) => `${this.#prefix}Wire.Read${own}(${value})`,
      write: (item) => `${this.#prefix}Wire.Write${own}(${item})`,
    };
  }

  #declareEnum(own: string, choices: readonly string[]): CsharpType {
    const scope = new Scope();
    const members = choices.map((choice) => [summary("%.", choice), `${scope.claim(choice)},`]);
    const head = summary("A choice. One that the game has added since this file was written reads as -1.");
    this.blocks.push(block([head, `public enum ${own}`], members));
    this.converters.push([
      `private static readonly string[] ChoicesOf${own} = { ${choices.map(literal).join(", ")} };`,
    ]);
    const read = `(${this.#prefix}${own})global::System.Array.IndexOf(ChoicesOf${own}, value.AsText());`;
    // What is no choice stays a number, which `Send` refuses by its place in the message.
    const write = `(uint)item < ${choices.length} ? ChoicesOf${own}[(int)item] : (${VALUE})(int)item;`;
    return this.#converted(own, [read], [write]);
  }

  #declareClass(own: string, types: ValueTypes): CsharpType {
    const scope = new Scope(own);
    const members = Object.entries(types).map(([key, type]) => ({
      key,
      name: scope.claim(key),
      type: this.typeOf(type, `${own} ${key}`),
    }));
    const properties = members.map(({ key, name, type }) => [
      summary("The member %.", key),
      `public ${spell(type)} ${name} { get; set; }${type.blank ? ` = ${type.blank};` : ""}`,
    ]);
    this.blocks.push(block([summary("A record."), `public sealed partial class ${own}`], properties));
    const reads = members.map(({ key, name, type }) => `    ${name} = ${type.read(`value[${literal(key)}]`)},`);
    const writes = members.map(({ key, name, type }) => `    (${literal(key)}, ${type.write(`item.${name}`)}),`);
    const read = [`new ${this.#prefix}${own}`, "{", ...reads, "};"];
    const write = [`item is null ? ${VALUE}.None : ${VALUE}.Record(new (string, ${VALUE})[]`, "{", ...writes, "});"];
    return { ...this.#converted(own, read, write), isClass: true, blank: `new ${this.#prefix}${own}()` };
  }
}
