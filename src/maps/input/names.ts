import type { Properties } from "../load-options.ts";

export function foldName(name: string): string {
  return name.trim().normalize("NFKC").toLowerCase();
}

/** Tests names against a pattern, without regard to case or to spaces at the ends. `*` matches anything. */
export function nameMatcher(pattern: string): (name: string) => boolean {
  const [first, ...rest] = foldName(pattern).split("*");
  const last = rest.pop();
  return (given) => {
    const name = foldName(given);
    if (last === undefined) return name === first;
    if (!name.startsWith(first)) return false;
    let next = first.length;
    for (const part of rest) {
      const found = name.indexOf(part, next);
      if (found < 0) return false;
      next = found + part.length;
    }
    return name.length - last.length >= next && name.endsWith(last);
  };
}

/** Old editors kept every property as text. */
export function isTrue(value: unknown): boolean {
  return value === true || value === 1 || (typeof value === "string" && ["true", "1"].includes(foldName(value)));
}

/** Tests whether a property whose name matches the pattern is true. */
export function propertyTest(pattern: string): (properties: Properties) => boolean {
  const matches = nameMatcher(pattern);
  return (properties) => Object.entries(properties).some(([name, value]) => isTrue(value) && matches(name));
}

export function findProperty(properties: Properties, name: string): unknown {
  const wanted = foldName(name);
  return Object.entries(properties).find(([key]) => foldName(key) === wanted)?.[1];
}

/** "PlayerStart_2" gives "player", "start". */
export function wordsOf(name: string): string[] {
  return foldName(name.replace(/([a-z])([A-Z])/g, "$1 $2")).match(/[a-z]+/g) ?? [];
}
