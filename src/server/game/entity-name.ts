/** What an entity is called, from its replicated fields. Spread it into a view of the entity. */
export function nameIn(fields: Record<string, unknown> | undefined): { name?: string } {
  const name = fields?.name;
  return typeof name === "string" && name !== "" ? { name } : {};
}
