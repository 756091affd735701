/**
 * Makes a sender of one item out of a sender of many. Those for one address that come in a run of promise callbacks go
 * together, as when one read or one tick settles the entries of all a zone's players.
 */
export function gathering<Item>(sendAll: (to: string, items: Item[]) => void): (to: string, item: Item) => void {
  const waiting = new Map<string, Item[]>();
  return (to, item) => {
    if (waiting.get(to)?.push(item)) return;
    const items = [item];
    waiting.set(to, items);
    void Promise.resolve().then(() => {
      waiting.delete(to);
      sendAll(to, items);
    });
  };
}
