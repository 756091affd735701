/**
 * Work that may still be done, in nodes of about 0.1 µs. A piece of work that has begun is finished, so `left` can
 * fall below zero; the next grant then pays that off first.
 */
export class Budget {
  left = 0;
  /** All that has been charged or paid. */
  spent = 0;

  /** Counts work that has been done, and returns whether it is time to pause. */
  charge(nodes: number): boolean {
    this.spent += nodes;
    this.left -= nodes;
    return this.left <= 0;
  }

  /** Pays for work that cannot be split without going below zero, over as many slices as that takes. */
  *pay(nodes: number): Sliced<void> {
    let owed = nodes;
    for (; owed > this.left; yield) {
      owed -= this.left;
      this.charge(this.left);
    }
    this.charge(owed);
  }

  /** Lets `work` spend up to `nodes` more, and returns how many of those it did. */
  grant(nodes: number, work: () => void): number {
    const granted = Math.min(nodes, UNLIMITED);
    this.left += granted;
    if (this.left > 0) work();
    const unused = Math.max(0, Math.floor(this.left));
    this.left -= unused;
    return granted - unused;
  }
}

/** Stands for no limit, and is small enough that fractions of a node still add up exactly. */
export const UNLIMITED = 2 ** 40;

/** Work that yields whenever its budget has run out. */
export type Sliced<Result> = Generator<void, Result, void>;
