/** The ways that a link between two regions can be taken. */
export const OUT = 1;
export const IN = 2;
export const BOTH_WAYS = OUT | IN;
/** Marks a region that may have more links, since a chunk beside its own has no labels yet. */
export const UNEXPLORED = 4;

/** A part of one chunk within which a mover can go anywhere and back. */
export class Region {
  readonly chunkX: number;
  readonly chunkY: number;
  /** The neighbours, each with `OUT`, `IN` or both. Each of them has the same link the other way round. */
  readonly links = new Map<Region, number>();
  /** `UNEXPLORED`, and `OUT` and `IN` where it has a link that goes only that way. */
  marks = 0;
  /** Set once its chunk has been edited. It keeps its links until the regions that replace it have theirs. */
  isOutdated = false;
  private set = new District();

  constructor(chunkX: number, chunkY: number) {
    this.chunkX = chunkX;
    this.chunkY = chunkY;
  }

  get district(): District {
    this.set = this.set.root;
    return this.set;
  }

  /** Gives it other marks, or puts it in another district. */
  file(marks: number, district = this.district): void {
    this.district.tally(this, -1);
    this.marks = marks;
    this.set = district;
    district.tally(this, 1);
  }
}

/** All the districts that one leads to, or that lead to it, as of a revision. */
export interface Closure {
  readonly revision: number;
  readonly districts: ReadonlySet<District>;
}

/** Regions that two-way links join, as a set of a union-find. */
export class District {
  parent: District = this;
  size = 1;
  /** Its regions that have any mark, and how many have each. */
  rim: Set<Region> | undefined;
  unexplored = 0;
  exits = 0;
  entrances = 0;
  /** Whether a closure, or a flood that is finding one, may rest on it. */
  isCited = false;
  downstream: Closure | undefined;
  upstream: Closure | undefined;

  /** The district that it is a part of now. */
  get root(): District {
    let root: District = this;
    while (root.parent !== root) root = root.parent;
    return root;
  }

  /** Whether it is certain that no link leads that way, to or from another. */
  isClosed(way: number): boolean {
    return this.unexplored === 0 && (way === OUT ? this.exits : this.entrances) === 0;
  }

  tally(region: Region, change: 1 | -1): void {
    const { marks } = region;
    this.size += change;
    if (marks === 0) return;
    if (marks & UNEXPLORED) this.unexplored += change;
    if (marks & OUT) this.exits += change;
    if (marks & IN) this.entrances += change;
    if (change > 0) this.rim = (this.rim ?? new Set<Region>()).add(region);
    else if (this.rim?.delete(region) && this.rim.size === 0) this.rim = undefined;
  }

  absorb(other: District): void {
    const isWider = (this.rim?.size ?? 0) >= (other.rim?.size ?? 0);
    const [kept, poured] = isWider ? [this.rim, other.rim] : [other.rim, this.rim];
    for (const region of poured ?? []) kept?.add(region);
    this.rim = kept;
    this.size += other.size;
    this.unexplored += other.unexplored;
    this.exits += other.exits;
    this.entrances += other.entrances;
    other.parent = this;
    other.rim = other.downstream = other.upstream = undefined;
  }
}

/** Regions that a flood has found from one side of a gap, and the place among them of the first that it has yet to leave. */
interface Side {
  readonly regions: Region[];
  next: number;
}

function oneWaysOf({ links }: Region): number {
  let marks = 0;
  for (const ways of links.values()) if (ways !== BOTH_WAYS) marks |= ways;
  return marks;
}

/** Keeps regions in their districts as they come and go. */
export class Districts {
  /** Set by any change that a closure could rest on. */
  isDisturbed = false;

  /** For a new region that has been given its links. */
  admit(region: Region, isExplored: boolean): void {
    region.file(oneWaysOf(region) | (isExplored ? 0 : UNEXPLORED));
    for (const [other, ways] of region.links) {
      if (ways === BOTH_WAYS) this.unite(region.district, other.district);
      else this.refile(other);
    }
  }

  /**
   * Takes out an outdated region and all others that are joined to it, and parts their district if they held it together.
   * Floods take turns from each side of the gap until they meet, so that costs no more than the smaller part does. It
   * yields after each region, and no link may change until it has ended.
   */
  *remove(first: Region): Generator<void, void, void> {
    const gone = new Set([first]);
    const owners = new Map<Region, Side>();
    for (const region of gone) {
      for (const [other, ways] of region.links) {
        other.links.delete(region);
        if (ways !== BOTH_WAYS) this.refile(other);
        else if (other.isOutdated) gone.add(other);
        else owners.set(other, { regions: [other], next: 0 });
      }
      region.links.clear();
      this.isDisturbed ||= region.marks !== 0 && region.district.isCited;
      region.file(0, new District());
      yield;
    }
    for (const sides = new Set(owners.values()); sides.size > 1; ) {
      for (const side of sides) {
        if (sides.size === 1) return;
        if (side.next < side.regions.length) spread(side, owners, sides);
        else this.part(side, sides);
        yield;
      }
    }
  }

  private refile(region: Region): void {
    this.isDisturbed ||= region.district.isCited;
    region.file(oneWaysOf(region) | (region.marks & UNEXPLORED));
  }

  private unite(a: District, b: District): void {
    if (a === b) return;
    const [kept, other] = (a.isCited === b.isCited ? a.size >= b.size : a.isCited) ? [a, b] : [b, a];
    this.isDisturbed ||= kept.isCited && (other.isCited || other.rim !== undefined);
    kept.absorb(other);
  }

  private part(side: Side, sides: Set<Side>): void {
    const district = new District();
    sides.delete(side);
    this.isDisturbed ||= side.regions[0].district.isCited;
    for (const region of side.regions) region.file(region.marks, district);
  }
}

/** Takes a side one region further. Where it meets another, the larger takes over the smaller. */
function spread(first: Side, owners: Map<Region, Side>, sides: Set<Side>): void {
  let side = first;
  for (const [other, ways] of side.regions[side.next++].links) {
    const owner = owners.get(other);
    if (ways !== BOTH_WAYS || owner === side) continue;
    let taken = [other];
    if (owner) {
      const smaller = owner.regions.length > side.regions.length ? side : owner;
      side = smaller === side ? owner : side;
      taken = smaller.regions;
      sides.delete(smaller);
    }
    for (const region of taken) {
      owners.set(region, side);
      side.regions.push(region);
    }
  }
}
