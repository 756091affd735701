/** So many keys go into one reading. It is within what both databases take as parameters. */
const MOST_KEYS = 500;

interface Waiter<Value> {
  key: string;
  resolve(value: Value): void;
  reject(error: unknown): void;
}

/**
 * Makes a read of one key out of a read of many, which gives their values in order. Calls that come while a reading is
 * under way share the next one, so none is answered from a moment before it was made.
 */
export function gatherReads<Value>(readAll: (keys: string[]) => Promise<Value[]>): (key: string) => Promise<Value> {
  const waiting: Waiter<Value>[] = [];
  let isReading = false;

  async function work(): Promise<void> {
    isReading = true;
    while (waiting.length > 0) {
      const batch = waiting.splice(0, MOST_KEYS);
      try {
        const values = await readAll(batch.map(({ key }) => key));
        for (const [i, { resolve }] of batch.entries()) resolve(values[i]);
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    isReading = false;
  }

  return (key) =>
    new Promise((resolve, reject) => {
      waiting.push({ key, resolve, reject });
      if (!isReading) void work();
    });
}
