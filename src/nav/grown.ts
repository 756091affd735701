/** A longer copy of a typed array. */
export function grown<Items extends Int32Array | Float32Array | Float64Array | Uint8Array>(
  items: Items,
  length: number,
): Items {
  const longer = new (items.constructor as new (length: number) => Items)(length);
  longer.set(items);
  return longer;
}
