// The lines of OBJ and MTL files.

/** Each statement's keyword, the rest of it, and its number. A backslash continues a line. */
export function* statementsOf(text: string): Generator<[string, string, number]> {
  let line = 0;
  for (const [, whole] of text.replace(/\\\r?\n/g, " ").matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    line++;
    const statement = whole.trim();
    const gap = statement.search(/\s|$/);
    if (gap > 0 && statement[0] !== "#") yield [statement.slice(0, gap), statement.slice(gap).trimStart(), line];
  }
}
