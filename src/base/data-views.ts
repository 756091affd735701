// What a game holds in place of its stored objects: proxies, and Maps and Sets with methods of their own.
import { isNamedInList, isObject, NAMED_IN_LIST } from "./plain-data.ts";

export type Collection = Map<unknown, unknown> | Set<unknown>;

/** What a view asks of its tracker. `holder` is the object behind the view. */
export interface Access {
  targetOf(held: object): object;
  /** A value, or a known object and then its view. */
  formsOf(value: unknown): unknown[];
  /** What to hand out for a member. */
  read(holder: object, value: unknown, key?: unknown): unknown;
  /** For a member that has to be handed out as it is. */
  handOutBare(holder: object, value: object, key: unknown): void;
  /** Checks a value that is about to go in, and reports the write. Returns the form to put there. */
  write(holder: object, key: unknown, value: unknown): unknown;
  /** Throws, unless `holder` is in nobody's data. */
  refuse(holder: object, key: unknown, what: string): boolean;
}

export function makeTraps(tracker: Access): ProxyHandler<object> {
  const arrayMethods = makeArrayMethods(tracker);
  const read = (target: object, key: string | symbol, own: PropertyDescriptor, value: unknown): unknown => {
    if (typeof key === "symbol" || !isObject(value)) return value;
    if (own.configurable || own.writable) return tracker.read(target, value, key);
    // A proxy must give a frozen member as it is.
    tracker.handOutBare(target, value, key);
    return value;
  };
  const { refuse } = tracker;
  const checkKey = (target: object, key: string | symbol): void => {
    if (typeof key === "symbol") refuse(target, key, "keyed by a symbol");
    else if (isNamedInList(target, key)) refuse(target, key, NAMED_IN_LIST);
  };
  return {
    get: (target, key, receiver) => {
      const value = Reflect.get(target, key, receiver);
      if (typeof value === "function") return arrayMethods.get(value) ?? value;
      const own = isObject(value) ? Reflect.getOwnPropertyDescriptor(target, key) : undefined;
      return own ? read(target, key, own, value) : value;
    },
    getOwnPropertyDescriptor: (target, key) => {
      const own = Reflect.getOwnPropertyDescriptor(target, key);
      if (own && "value" in own) own.value = read(target, key, own, own.value);
      return own;
    },
    set: (target, key, value, receiver) => {
      if (tracker.targetOf(receiver) !== target) return Reflect.set(target, key, value, receiver);
      const has = Object.hasOwn(target, key);
      if (has && Object.is(Reflect.get(target, key), value)) return true;
      checkKey(target, key);
      const held = tracker.write(target, key, value);
      if (has || key !== "__proto__") return Reflect.set(target, key, held);
      return Reflect.defineProperty(target, key, {
        value: held,
        writable: true,
        enumerable: true,
        configurable: true,
      });
    },
    defineProperty: (target, key, given) => {
      if (given.get || given.set) refuse(target, key, "an accessor");
      checkKey(target, key);
      tracker.write(target, key, given.value);
      return Reflect.defineProperty(target, key, given);
    },
    deleteProperty: (target, key) => {
      if (Object.hasOwn(target, key)) tracker.write(target, key, undefined);
      return Reflect.deleteProperty(target, key);
    },
    setPrototypeOf: (target, prototype) =>
      refuse(target, "__proto__", "a new prototype") && Reflect.setPrototypeOf(target, prototype),
  };
}

/** By the language's own method. Those that insert check all first, so that a refusal leaves no member moved. */
function makeArrayMethods(tracker: Access): Map<unknown, unknown> {
  const { includes, indexOf, lastIndexOf, push, shift, splice, unshift } = Array.prototype;
  const search = (native: (sought: unknown, ...from: never[]) => unknown) =>
    function (this: unknown[], sought: unknown, ...from: never[]) {
      return native.call(this, tracker.formsOf(sought).at(-1), ...from);
    };
  /** The arguments from `first` on are new members, which go in at `placeIn`. */
  const change = (native: unknown, first: number, placeIn: (list: unknown[], start: unknown) => number) =>
    function (this: unknown[], ...given: unknown[]) {
      const list = tracker.targetOf(this) as unknown[];
      const run = (on: unknown[], args: unknown[]): unknown => Reflect.apply(native as () => unknown, on, args);
      if (list === this) return run(this, given);
      const place = placeIn(list, given[0]) - first;
      const args = given.map((value, i) => (i < first ? value : tracker.write(list, place + i, value)));
      tracker.write(list, place, undefined);
      const result = run(list, args);
      if (native !== splice) return tracker.read(list, result);
      return (result as unknown[]).map((member) => tracker.read(list, member));
    };
  return new Map<unknown, unknown>([
    ...[includes, indexOf, lastIndexOf].map((native) => [native, search(native)] as const),
    ...[shift, unshift].map((native) => [native, change(native, 0, () => 0)] as const),
    [push, change(push, 0, (list) => list.length)],
    [splice, change(splice, 2, (_, start) => Number(start))],
  ]);
}

export function makeCollectionMethods(tracker: Access): { map: PropertyDescriptorMap; set: PropertyDescriptorMap } {
  const native = (of: Collection) => (of instanceof Map ? Map.prototype : Set.prototype) as Map<unknown, unknown>;
  /** An object and its view are one key. */
  const keyIn = (collection: Collection, key: unknown): unknown => {
    return tracker.formsOf(key).find((form) => native(collection).has.call(collection, form)) ?? key;
  };
  const common = {
    has(this: Collection, key: unknown) {
      return native(this).has.call(this, keyIn(this, key));
    },
    delete(this: Collection, key: unknown) {
      if (this.has(key)) tracker.write(this, key, undefined);
      return native(this).delete.call(this, keyIn(this, key));
    },
    clear(this: Collection) {
      tracker.write(this, undefined, undefined);
      native(this).clear.call(this);
    },
  };
  function add(this: Set<unknown>, member: unknown): Set<unknown> {
    return this.has(member) ? this : Set.prototype.add.call(this, tracker.write(this, this.size, member));
  }
  function* entries(this: Map<unknown, unknown>): Generator<[unknown, unknown]> {
    for (const [key, value] of Map.prototype.entries.call(this)) yield [key, tracker.read(this, value)];
  }
  const map = {
    entries,
    [Symbol.iterator]: entries,
    get(this: Map<unknown, unknown>, key: unknown) {
      return tracker.read(this, Map.prototype.get.call(this, keyIn(this, key)));
    },
    set(this: Map<unknown, unknown>, key: unknown, value: unknown) {
      const held = this.has(key) ? keyIn(this, key) : tracker.write(this, this.size, key);
      return Map.prototype.set.call(this, held, tracker.write(this, key, value));
    },
    *values(this: Map<unknown, unknown>) {
      for (const [, value] of this) yield value;
    },
    forEach(this: Map<unknown, unknown>, visit: (value: unknown, key: unknown, map: unknown) => void, self?: unknown) {
      for (const [key, value] of this) visit.call(self, value, key, this);
    },
  };
  const hidden = (methods: object): PropertyDescriptorMap =>
    Object.fromEntries(
      Reflect.ownKeys(methods).map((name) => [
        name,
        { value: Reflect.get(methods, name), writable: true, configurable: true },
      ]),
    );
  return { map: hidden({ ...common, ...map }), set: hidden({ ...common, add }) };
}
