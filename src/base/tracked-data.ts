// Hears of every change to a game's data, so that a store need never look through what nobody touched.
//
// What the game reads from its data is a proxy (or a Map or Set with its methods replaced), which reports writes and
// refuses what cannot be stored. An object that the game passed in is different: the game may have kept the original,
// and nothing can intercept a write to that. Such an object is "exposed", and is compared with a shallow copy.
import { type Access, type Collection, makeCollectionMethods, makeTraps } from "./data-views.ts";
import { DEEPEST, flawOf, forEachMember, isObject, notPlainData, stepTo } from "./plain-data.ts";
import { ShallowCopy } from "./shallow-copy.ts";
import { WatchList } from "./watch-list.ts";

export type Data = Record<string, unknown>;

/** Whoever has data: a number, which may be used again, or the key of a member of the one object that is `split`. */
export type DataHolder = number | string;

export interface DataOwners {
  dataOf(owner: DataHolder): Data | undefined;
  /** The object from which errors give their paths, and its name. */
  rootOf(owner: DataHolder): Data | undefined;
  nameOf(owner: DataHolder): string;
  /** The game is about to write to its data. The same writes always give the same calls. */
  onWrite(owner: DataHolder): void;
  /** Its data may have changed, and is to be watched again. */
  onDoubt(owner: DataHolder): void;
}

/** An object that the game has seen. */
interface Tracked {
  readonly target: object;
  /** What is handed out for it. */
  view: object | undefined;
  /** Whose data it is in, or once was: a needless report costs one comparison, and a missed one loses data. */
  readonly owner: DataHolder;
  others: Set<DataHolder> | undefined;
  /** How many objects it lay within when it was last put somewhere, at most. */
  depth: number;
  exposed: boolean;
  /** While it is exposed and in watched data: what it held when last compared, and how many owners watch it. */
  copy: ShallowCopy | undefined;
  watchers: number;
}

/**
 * Tracks the data of all the owners in one zone, which may share objects and hand them to each other.
 *
 * Proxies report writes, and refuse what cannot be stored. Nothing can intercept a write to an original that the game
 * passed in and kept, nor to a `Date` or bytes that it has read. Those are compared with shallow copies: all of them
 * before any commit that the game caused, so that none holds half a trade, and otherwise a few each tick. Each member
 * of `zone.data` is a row of its own.
 */
export class DataTracker {
  /** Members of exposed objects that `compareAll` reads. */
  exposedSize = 0;
  private readonly owners: DataOwners;
  /** By target, and by view. */
  private readonly tracked = new WeakMap<object, Tracked>();
  private readonly watchedBy = new Map<DataHolder, Tracked[]>();
  private readonly watched = new WatchList<Tracked>();
  private round = this.watched.values();
  private credit = 0;
  private splitRoot: object | undefined;
  private readonly traps: ProxyHandler<object>;
  private readonly methods: Record<"map" | "set", PropertyDescriptorMap>;

  constructor(owners: DataOwners) {
    const known = (holder: object): Tracked => this.tracked.get(holder) as Tracked;
    const access: Access = {
      targetOf: this.targetOf,
      formsOf: (value) =>
        isObject(value) && this.tracked.has(value) ? [known(value).target, this.viewOf(known(value))] : [value],
      read: (holder, value, key) => (isObject(value) ? this.viewOf(this.memberOf(known(holder), value, key)) : value),
      handOutBare: (holder, value, key) =>
        this.targetOf(value) === value && this.expose(this.memberOf(known(holder), value, key)),
      write: (holder, key, value) => this.write(known(holder), key, value),
      refuse: (holder, key, what) => this.refuse(known(holder), key, undefined, what),
    };
    this.owners = owners;
    this.traps = makeTraps(access);
    this.methods = makeCollectionMethods(access);
  }

  readonly targetOf = (held: object): object => this.tracked.get(held)?.target ?? held;

  /** What the game gets for an owner's data. */
  open(owner: DataHolder, data: Data): Data {
    return this.viewOf(this.tracked.get(data) ?? this.track(data, owner, 0)) as Data;
  }

  /** Makes each member of `data` an owner of its own. */
  split(data: Data): void {
    this.splitRoot = data;
  }

  /** Takes in an owner's first data, checked already, whose members come from the game. */
  adopt(owner: DataHolder, data: Data): void {
    const root = this.track(data, owner, 0);
    forEachMember(data, (member) => this.attach(member, root, true));
  }

  /** From now on every change to the owner's data is reported or found by `compareAll`. Call it again after each. */
  watch(owner: DataHolder): void {
    const found = new Set<Tracked>();
    const visit = (value: unknown, exposed: boolean, within: object[]): void => {
      if (!isObject(value) || within.length > DEEPEST) return;
      const target = this.targetOf(value);
      if (within.includes(target)) return;
      const bare = exposed && target === value;
      const known = this.tracked.get(value) ?? (bare ? this.track(value, owner, within.length) : undefined);
      if (known) {
        this.share(known, owner);
        if (bare) this.expose(known, owner);
        if (known.exposed && (hasHiddenState(target) || !Object.isFrozen(target))) found.add(known);
      }
      within.push(target);
      forEachMember(target, (member) => visit(member, known?.exposed ?? false, within));
      within.pop();
    };
    visit(this.owners.dataOf(owner), false, []);
    for (const known of found) {
      // Another owner may not have heard yet of a change that the new copy would hide.
      if (known.copy) this.check(known, owner);
      else this.remember(known, new ShallowCopy(known.target));
      known.watchers++;
    }
    for (const known of this.watchedBy.get(owner) ?? [])
      if (!found.has(known) && !Object.isFrozen(known.target)) known.others?.delete(owner);
    this.unwatch(owner);
    if (found.size > 0) this.watchedBy.set(owner, [...found]);
  }

  unwatch(owner: DataHolder): void {
    for (const known of this.watchedBy.get(owner) ?? []) if (--known.watchers === 0) this.remember(known, undefined);
    this.watchedBy.delete(owner);
  }

  /** Finds the changes to exposed objects. */
  compareAll(): void {
    this.watched.forEachDoubtful((known) => this.check(known));
  }

  /** Like `compareAll`, for about so many members, going on from where the last call stopped. */
  compareSome(members: number): void {
    for (this.credit = Math.min(this.credit, 0) + members; this.credit > 0; ) {
      const { value: known } = this.round.next();
      if (!known) {
        this.round = this.watched.values();
        return;
      }
      this.credit -= this.check(known);
    }
  }

  /** Returns how much it read. */
  private check(known: Tracked, except?: DataHolder): number {
    const copy = known.copy as ShallowCopy;
    if (!copy.matches(known.target)) {
      this.remember(known, new ShallowCopy(known.target));
      this.doubt(known, except);
    }
    return copy.size;
  }

  private remember(known: Tracked, copy: ShallowCopy | undefined): void {
    this.exposedSize += (copy?.size ?? 0) - (known.copy?.size ?? 0);
    known.copy = copy;
    this.watched.update(known);
  }

  private track(target: object, owner: DataHolder, depth: number): Tracked {
    const known = {
      target,
      view: undefined,
      owner,
      others: undefined,
      depth,
      exposed: false,
      copy: undefined,
      watchers: 0,
    };
    this.tracked.set(target, known);
    return known;
  }

  private share(known: Tracked, owner: DataHolder): void {
    if (owner === known.owner) return;
    known.others ??= new Set();
    known.others.add(owner);
  }

  private doubt({ owner, others }: Tracked, except?: DataHolder): void {
    if (owner !== except) this.owners.onDoubt(owner);
    if (others) for (const other of others) if (other !== except) this.owners.onDoubt(other);
  }

  private ownerOf(holder: Tracked, key: unknown): DataHolder {
    return holder.target === this.splitRoot ? String(key) : holder.owner;
  }

  private memberOf(holder: Tracked, value: object, key: unknown): Tracked {
    const known = this.tracked.get(value);
    if (known) return known;
    const member = this.track(value, this.ownerOf(holder, key), holder.depth + 1);
    member.others = holder.others && new Set(holder.others);
    member.exposed = holder.exposed;
    return member;
  }

  /** `bare` says that the game can reach `value` without a view, unless it is one. */
  private attach(value: unknown, holder: Tracked, bare: boolean, key?: unknown): void {
    if (!isObject(value)) return;
    const known = this.memberOf(holder, value, key);
    this.share(known, this.ownerOf(holder, key));
    for (const other of holder.others ?? []) this.share(known, other);
    known.depth = Math.max(known.depth, holder.depth + 1);
    known.exposed ||= bare && known.target === value && known.view !== value;
    forEachMember(known.target, (member, name) => this.attach(member, known, known.exposed, name));
  }

  private expose(known: Tracked, except?: DataHolder): void {
    if (known.exposed) return;
    known.exposed = true;
    this.doubt(known, except);
  }

  private viewOf(known: Tracked): object {
    if (known.view) return known.view;
    const { target } = known;
    if (isCollection(target) && Object.isExtensible(target) && !Object.hasOwn(target, "clear")) {
      // A proxy would not pass for a Map or a Set with the language's own functions.
      known.view = Object.defineProperties(target, target instanceof Map ? this.methods.map : this.methods.set);
      for (const key of target.keys())
        if (isObject(key) && this.targetOf(key) === key) this.expose(this.memberOf(known, key, key));
    } else if (hasHiddenState(target) || Object.isFrozen(target)) {
      known.view = target;
      this.expose(known);
    } else {
      known.view = new Proxy(target, this.traps);
      this.tracked.set(known.view, known);
    }
    return known.view;
  }

  private write(holder: Tracked, key: unknown, value: unknown): unknown {
    if (typeof value === "object" || typeof value === "function" || typeof value === "symbol") {
      const flaw = flawOf(value, new Array(holder.depth + 1).fill(holder.target), this.targetOf);
      if (flaw && this.refuse(holder, key, value, flaw.what)) return value;
      if (!flaw) this.attach(value, holder, true, key);
    }
    this.owners.onWrite(this.ownerOf(holder, key));
    this.doubt(holder, holder.owner);
    // The game's own array keeps the game's own objects, through a sort or a splice too.
    const known = isObject(value) ? this.tracked.get(value) : undefined;
    return known?.exposed ? known.target : value;
  }

  /** Throws if the write would spoil some owner's data. Returns true if `holder` is in none, so that anything goes. */
  private refuse(holder: Tracked, key: unknown, value: unknown, what: string): boolean {
    let attached = false;
    for (const owner of [holder.owner, ...(holder.others ?? [])]) {
      const within: object[] = [];
      const path = this.pathTo(holder.target, this.owners.rootOf(owner), within);
      if (path === undefined) continue;
      attached = true;
      const flaw = value === undefined ? { path: "", what } : flawOf(value, within, this.targetOf);
      if (flaw)
        throw notPlainData(this.owners.nameOf(owner) + path + stepTo(holder.target, key) + flaw.path, flaw.what);
      holder.depth = within.length - 1;
      this.attach(value, holder, true, key);
    }
    return !attached;
  }

  /** Leaves in `within` the objects from `from` to `goal`. */
  private pathTo(goal: object, from: unknown, within: object[]): string | undefined {
    if (!isObject(from) || within.includes(this.targetOf(from))) return undefined;
    const holder = this.targetOf(from);
    within.push(holder);
    let path = holder === goal ? "" : undefined;
    forEachMember(holder, (member, key) => {
      const rest = path === undefined ? this.pathTo(goal, member, within) : undefined;
      if (rest !== undefined) path = stepTo(holder, key) + rest;
    });
    if (path === undefined) within.pop();
    return path;
  }
}

function isCollection(value: object): value is Collection {
  return value instanceof Map || value instanceof Set;
}

/** Whether it keeps its contents where neither a proxy nor freezing reaches. */
function hasHiddenState(value: object): boolean {
  return isCollection(value) || value instanceof Date || value instanceof Uint8Array;
}
