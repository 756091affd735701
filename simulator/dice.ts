import type { Point } from "../src/base/point.ts";
import { Random } from "../src/base/random.ts";

/** Things to do, each with its weight. */
export type Menu<Action> = Readonly<Record<string, readonly [weight: number, action: Action]>>;

const LEANINGS = [0.1, 1, 1, 1, 6];

/** The one source of chance in a run. */
export class Dice extends Random {
  private readonly leanings = new Map<string, number>();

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

  /** Each thing's weight has a factor that lasts for the run, so that what is rare in most runs is common in some. */
  choose<Action>(menu: Menu<Action>): [name: string, action: Action] {
    const entries = Object.entries(menu).map(([name, [weight, action]]) => {
      const leaning = this.leanings.get(name) ?? this.pick(LEANINGS);
      this.leanings.set(name, leaning);
      return [name, [weight * leaning, action]] as const;
    });
    let left = this.next() * entries.reduce((sum, [, [weight]]) => sum + weight, 0);
    for (const [name, [weight, action]] of entries) {
      left -= weight;
      if (left < 0) return [name, action];
    }
    throw new Error("The menu has nothing with a weight.");
  }
}
