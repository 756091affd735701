/** A binary heap of numbers, lowest priority first. */
export class MinHeap {
  readonly #items: number[] = [];
  readonly #priorities: number[] = [];
  size = 0;

  /** The priority of the item that `pop` would return. */
  get lowest(): number {
    return this.size > 0 ? this.#priorities[0] : Infinity;
  }

  clear(): void {
    this.size = 0;
  }

  push(item: number, priority: number): void {
    const items = this.#items;
    const priorities = this.#priorities;
    let at = this.size++;
    while (at > 0) {
      const parent = (at - 1) >> 1;
      if (priorities[parent] <= priority) break;
      items[at] = items[parent];
      priorities[at] = priorities[parent];
      at = parent;
    }
    items[at] = item;
    priorities[at] = priority;
  }

  /** The heap must not be empty. */
  pop(): number {
    const items = this.#items;
    const priorities = this.#priorities;
    const top = items[0];
    const size = --this.size;
    const priority = priorities[size];
    let at = 0;
    for (let child = 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && priorities[child + 1] < priorities[child]) child++;
      if (priorities[child] >= priority) break;
      items[at] = items[child];
      priorities[at] = priorities[child];
      at = child;
    }
    items[at] = items[size];
    priorities[at] = priority;
    return top;
  }
}
