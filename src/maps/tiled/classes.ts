// Tiled saves a custom class's defaults in its project, and in a map only the values that differ from them.
import { type Fields, isRecord } from "../input/fields.ts";
import { Allowance, MAX_CLASS_MEMBERS, MAX_NESTING, tooLarge } from "../limits.ts";
import type { Properties } from "../load-options.ts";

export class Classes {
  /** Whether any default has been given out. */
  used = false;
  private readonly members = new Map<string, Fields[]>();
  private readonly given = new Allowance("The map's classes give too many values", MAX_CLASS_MEMBERS);

  /** `types` are a project's classes and enums. */
  constructor(types: Fields[] = []) {
    for (const type of types) {
      const members = type.list("members");
      // Whatever has no class has the empty name.
      if (members.length > 0 && type.text("name") !== "") this.members.set(type.text("name"), members);
    }
  }

  get isEmpty(): boolean {
    return this.members.size === 0;
  }

  /** A value as a game would have it: a class with its defaults, and a list without the type that the file gives each item. */
  plain(value: unknown, className: string, depth = 0): unknown {
    if (depth > MAX_NESTING) throw tooLarge("The map's properties are nested too deeply", depth, MAX_NESTING);
    if (Array.isArray(value)) {
      return value.map((item) =>
        isRecord(item) && "type" in item ? this.plain(item.value, String(item.propertytype ?? ""), depth + 1) : item,
      );
    }
    if (!isRecord(value)) return value;
    const members = Object.entries(value).map(([name, member]) => [name, this.plain(member, "", depth + 1)]);
    return this.fill(className, Object.fromEntries(members), depth);
  }

  /** `values` over the defaults of the class. */
  fill(className: string, values: Properties, depth = 0): Properties {
    const members = this.members.get(className);
    if (!members) return values;
    if (depth > MAX_NESTING) throw tooLarge("The project's classes are nested too deeply", depth, MAX_NESTING);
    this.given.spend(members.length);
    this.used = true;
    const filled = members.map((member) => {
      const name = member.text("name");
      const value = overlay(
        this.plain(member.record.value, "", depth + 1),
        Object.hasOwn(values, name) ? values[name] : undefined,
      );
      return [name, isRecord(value) ? this.fill(member.text("propertyType", ""), value, depth + 1) : value];
    });
    return { ...values, ...Object.fromEntries(filled) };
  }
}

/** A value that is itself of a class holds only the members that were changed. */
function overlay(under: unknown, over: unknown): unknown {
  if (!isRecord(under) || !isRecord(over)) return over ?? under;
  const changed = Object.entries(over).map(([name, value]) => [
    name,
    Object.hasOwn(under, name) ? overlay(under[name], value) : value,
  ]);
  return { ...under, ...Object.fromEntries(changed) };
}
