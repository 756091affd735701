import type { Point } from "../src/base/point.ts";
import { Random } from "../src/base/random.ts";

/** Things to do, each with its weight. */
export type Menu<Action> = Readonly<Record<string, readonly [weight: number, action: Action]>>;

/** The one source of chance in a run. */
export class Dice extends Random {
  chance(share: number): boolean {
    return this.next() < share;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** A point within `metres` each way. */
  around({ x, y }: Point, metres: number): Point {
    return { x: x + this.between(-metres, metres), y: y + this.between(-metres, metres) };
  }

  choose<Action>(menu: Menu<Action>): [name: string, action: Action] {
    const entries = Object.entries(menu);
    let left = this.next() * entries.reduce((sum, [, [weight]]) => sum + weight, 0);
    for (const [name, [weight, action]] of entries) {
      left -= weight;
      if (left < 0) return [name, action];
    }
    throw new Error("The menu has nothing with a weight.");
  }
}
