import type { ShallowCopy } from "./shallow-copy.ts";

const PAGE_SIZE = 256;

/** An object, and what it held when last compared. */
export interface Watched {
  readonly target: object;
  copy: ShallowCopy | undefined;
}

interface Page<Item> {
  readonly items: Set<Item>;
  /** While none has changed: each plain object, its keys and values in turn, and `END`. Other objects stand as their items. */
  packed: { plain: unknown[]; others: Item[] } | undefined;
}

const END = null;

function isUnchanged({ plain, others }: NonNullable<Page<Watched>["packed"]>): boolean {
  for (let i = 0; i < plain.length; ) {
    const object = plain[i++] as Record<string, unknown>;
    for (const key in object) if (key !== plain[i++] || !Object.is(object[key], plain[i++])) return false;
    if (plain[i++] !== END) return false;
  }
  return others.every(({ target, copy }) => copy?.matches(target));
}

/** The objects that are compared, in the order in which they came. Copies lie all over the heap, so those at rest are packed. */
export class WatchList<Item extends Watched> {
  private readonly pages = new Set<Page<Item>>();
  private readonly pageOf = new Map<Item, Page<Item>>();
  private last: Page<Item> | undefined;

  values(): Iterator<Item, undefined> {
    return this.pageOf.keys();
  }

  /** After its copy has been set, replaced or taken away. */
  update(item: Item): void {
    const page = this.pageOf.get(item) ?? this.add(item);
    page.packed = undefined;
    if (item.copy) return;
    this.pageOf.delete(item);
    page.items.delete(item);
    if (page.items.size === 0 && page !== this.last) this.pages.delete(page);
  }

  /** Calls `check` for all that may have changed. It must `update` those that have. */
  forEachDoubtful(check: (item: Item) => void): void {
    for (const page of this.pages) {
      if (page.packed && isUnchanged(page.packed)) continue;
      const packed: Page<Item>["packed"] = { plain: [], others: [] };
      page.packed = packed;
      for (const item of page.items) check(item);
      // A page that changes all the time is not worth packing.
      if (!page.packed) continue;
      for (const item of page.items) {
        const members = item.copy?.plainMembers;
        if (members && members.length <= PAGE_SIZE) packed.plain.push(item.target, ...members, END);
        else packed.others.push(item);
      }
    }
  }

  private add(item: Item): Page<Item> {
    if (!this.last || this.last.items.size >= PAGE_SIZE) {
      this.last = { items: new Set(), packed: undefined };
      this.pages.add(this.last);
    }
    this.last.items.add(item);
    this.pageOf.set(item, this.last);
    return this.last;
  }
}
