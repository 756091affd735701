import { expect, test } from "vitest";
import { ShallowCopy } from "./shallow-copy.ts";
import { WatchList } from "./watch-list.ts";

test.each([
  ["a value", (object) => (object.b = 0)],
  ["a new member", (object) => (object.c = null)],
  ["the last member's deletion", (object) => delete object.b],
  ["the order", (object) => delete object.a && Object.assign(object, { a: null })],
  ["a list", (object) => object.b.push(1)],
])("among many objects at rest, a change of %s is found, and only its neighbours are checked", (_, change) => {
  const list = new WatchList();
  const renew = (item) => list.update(Object.assign(item, { copy: new ShallowCopy(item.target) }));
  const objects = Array.from({ length: 600 }, () => ({ a: null, b: [] }));
  for (const target of objects.flatMap((object) => [object, object.b])) renew({ target });
  const compare = () => {
    const seen = { checked: 0, changed: 0 };
    list.forEachDoubtful((item) => {
      seen.checked++;
      if (item.copy.matches(item.target)) return;
      seen.changed++;
      renew(item);
    });
    return seen;
  };
  for (const index of [0, 127, 128, 511]) {
    compare();
    expect(compare()).toEqual({ checked: 0, changed: 0 });
    change(objects[index]);
    expect(compare()).toEqual({ checked: 256, changed: 1 });
  }
});
