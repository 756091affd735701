import type { Clock } from "../../base/clock.ts";
import { grown } from "../../base/columns.ts";
import { NO_SLOT, SlotLists } from "../../base/slot-lists.ts";
import { DRIVEN, type EntityTable } from "../entities/entity-table.ts";

/** Nodes in one owner's turn. Most short searches take fewer. */
const TURN = 1024;
/** The lists that a share can be in. */
const [NEWCOMERS, IN_ROTATION, SET_ASIDE] = [0, 1, 2];

/** Whom a request is charged to. Requests with the same owner share one share, as do all those with none. */
export type Owner = string | number | object | undefined;

/** An entity that a client steers is a player, even if the game gave it no owner. */
export function ownerOf(table: EntityTable, slot: number): Owner {
  return table.owner[slot] ?? (table.has(slot, DRIVEN) ? table.id[slot] : undefined);
}

/**
 * Says whose request is next, by deficit round robin. Owners take turns of equal work however many requests each has,
 * and one owner's requests keep the order in which they came. An owner who was not waiting goes first, for one turn.
 * Requests are small whole numbers, such as slots.
 */
export class FairQueue {
  private readonly clock: Clock;
  /** One list for each share. */
  private readonly requests = new SlotLists(0);
  private readonly shares = new SlotLists(3);
  private readonly shareByOwner = new Map<Owner, number>();
  private readonly owners: Owner[] = [];
  /** By share, the nodes left of its turn. Below zero after work that could not be split. */
  private readonly credits: number[] = [];
  private readonly unusedShares: number[] = [];
  private askedAt = new Float64Array(0);

  constructor(clock: Clock) {
    this.clock = clock;
  }

  get size(): number {
    return this.requests.size;
  }

  /** Ticks that the oldest request has waited. */
  get longestWait(): number {
    let oldest = this.clock.tick;
    for (const share of this.shareByOwner.values()) {
      const request = this.requests.first(share);
      if (request !== NO_SLOT) oldest = Math.min(oldest, this.askedAt[request]);
    }
    return this.clock.tick - oldest;
  }

  has(request: number): boolean {
    return this.requests.has(request);
  }

  /** A request that is waiting already keeps its place. */
  add(request: number, owner: Owner): void {
    if (this.has(request)) return;
    if (request >= this.askedAt.length) this.askedAt = grown(this.askedAt, request);
    this.askedAt[request] = this.clock.tick;
    this.requests.append(this.shareByOwner.get(owner) ?? this.open(owner), request);
  }

  remove(request: number): void {
    if (!this.has(request)) return;
    this.requests.remove(request);
    // While others wait, an empty share stays until its turn, or asking anew would be a way to go first every time.
    if (this.size === 0) for (const share of this.shareByOwner.values()) this.close(share);
  }

  /** The request whose turn it is, or `NO_SLOT`. */
  next(): number {
    const { shares, requests, credits } = this;
    for (;;) {
      const isNew = shares.first(NEWCOMERS) !== NO_SLOT;
      const share = shares.first(isNew ? NEWCOMERS : IN_ROTATION);
      if (share === NO_SLOT) return NO_SLOT;
      const request = requests.first(share);
      if (request !== NO_SLOT && credits[share] > 0) return request;
      if (request === NO_SLOT && !isNew) {
        this.close(share);
      } else {
        credits[share] = Math.min(credits[share], 0) + TURN;
        shares.append(IN_ROTATION, share);
      }
    }
  }

  /** The nodes that a request may use before another owner has a turn. */
  turnOf(request: number): number {
    return this.shares.size === 1 ? Infinity : this.credits[this.requests.listOf(request)];
  }

  /** Work that kept nobody waiting is not held against its owner. */
  charge(request: number, nodes: number): void {
    const share = this.requests.listOf(request);
    this.credits[share] = this.shares.size === 1 ? 0 : this.credits[share] - nodes;
  }

  /** Passes over the request's owner from now on, or no longer. */
  setAside(request: number, aside: boolean): void {
    this.shares.append(aside ? SET_ASIDE : IN_ROTATION, this.requests.listOf(request));
  }

  /** Throws if a request could be lost or never reached. For tests. */
  validate(): void {
    let count = 0;
    for (const [owner, share] of this.shareByOwner) {
      if (this.owners[share] !== owner || !this.shares.has(share)) throw new Error(`Share ${share} has no turn.`);
      for (let at = this.requests.first(share); at !== NO_SLOT; at = this.requests.next(at)) count++;
    }
    if (count !== this.size) throw new Error(`${this.size - count} requests belong to no owner.`);
    if (count > 0 && this.shares.first(NEWCOMERS) === NO_SLOT && this.shares.first(IN_ROTATION) === NO_SLOT)
      throw new Error("Every owner is set aside.");
  }

  private open(owner: Owner): number {
    const share = this.unusedShares.pop() ?? this.owners.length;
    this.owners[share] = owner;
    this.credits[share] = TURN;
    this.shareByOwner.set(owner, share);
    this.shares.append(NEWCOMERS, share);
    return share;
  }

  private close(share: number): void {
    this.shareByOwner.delete(this.owners[share]);
    this.owners[share] = undefined;
    this.shares.remove(share);
    this.unusedShares.push(share);
  }
}
