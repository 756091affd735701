/** JSON for a game's plain data: a `Map` as a list of pairs, a `Set` or bytes as a list, and a `bigint` as its digits. */
export function toJson(value: unknown): string {
  return JSON.stringify(value ?? null, (_key, part: unknown) => {
    if (typeof part === "bigint") return String(part);
    return part instanceof Map || part instanceof Set || part instanceof Uint8Array ? [...part] : part;
  });
}
