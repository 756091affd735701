type Column = Float64Array | Float32Array | Int32Array | Uint32Array | Uint16Array | Uint8Array;

/** A copy of `column` with room for index `needed` and as much again. New entries hold `filler`. */
export function grown<Values extends Column>(column: Values, needed: number, filler = 0): Values {
  const larger = new (column.constructor as new (length: number) => Values)(Math.max(64, 2 * needed));
  larger.set(column);
  if (filler !== 0) larger.fill(filler, column.length);
  return larger;
}

/** Sets an entry without leaving holes before it, which would turn a large array into a slow dictionary. */
export function setDense<Item>(list: (Item | undefined)[], index: number, item: Item | undefined): void {
  while (list.length < index) list.push(undefined);
  list[index] = item;
}
