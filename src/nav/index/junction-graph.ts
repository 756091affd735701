import { CHUNK_COLUMNS, CHUNK_SHIFT, chunkKey, chunkXOf, chunkYOf, columnOf } from "../../terrain/chunk.ts";
import { DIRECTION_X, DIRECTION_Y, ONE_WAY_NODE, opposite, WalkChunk } from "../../terrain/walk/walk-chunk.ts";
import type { WalkMap } from "../../terrain/walk/walk-map.ts";
import type { Budget } from "../budget.ts";
import { ChunkGrid, NO_CHUNK } from "../grid/chunk-grid.ts";
import { ArcFinder } from "./arc-finder.ts";
import { turnsOf } from "./arcs.ts";
import { FIELD_SHIFT, JunctionTable, X, Y } from "./junction-table.ts";
import { Sightings } from "./sightings.ts";
import { NO_JUNCTION, Tile, type Tiles } from "./tile.ts";
import { changesBetween, NodeBox } from "./tile-changes.ts";

/** Enough for 4,096² cells wherever their origin lies. */
const MOST_WHOLE_TILES = 129 * 129;
/** What is kept of a map that can be held whole, and of any other. An arc takes 8 bytes. */
const WHOLE_LIMITS = { tiles: MOST_WHOLE_TILES, junctions: 2 ** 21 - 2 ** 17, arcs: 2 ** 24 };
const PARTIAL_LIMITS = { tiles: 4096, junctions: 2 ** 18, arcs: 2 ** 22 };
/** Chunks from a junction beyond which none is marked for its sake, on a map that is not held whole. */
const FARTHEST_SIGHT = 8;
/** Includes making the chunk, which on the largest maps is likely to be a generator's work. */
const WORK_PER_TILE = 128;
const WORK_PER_FAR_TILE = 2048;
const WORK_PER_MOVED_ARC = 1 / 32;
const WORK_PER_WATCHER = 1 / 2;
/** Once this share of the junctions has new arcs, measuring from the landmarks afresh is less work than mending. */
const MOST_LOGGED = 1 / 8;
/** Tiles are also kept in a table of this many each way, by the low bits of their place. */
const RECENT_SIDE = 64;
/** No chunk lies this far out. */
const NOWHERE = 2 ** 29;

const recentIndex = (chunkX: number, chunkY: number): number =>
  (chunkY & (RECENT_SIDE - 1)) * RECENT_SIDE + (chunkX & (RECENT_SIDE - 1));

const isOneWay = (flags: number): boolean => (flags & ONE_WAY_NODE) !== 0;

/** Hears of the junctions that are new, of how many have been given arcs, and of those arcs that they did not have. */
export interface GraphLog {
  readonly added: number[];
  links: number;
  /** The junction, the target and the cost of each. */
  readonly arcs: number[];
  /** Set once there are too many to list. */
  isFull: boolean;
}

/**
 * The junctions of a walk map and the arcs between them, along which some cheapest path between any two nodes runs.
 * Tiles are marked and junctions linked when they are first needed, and again where an edit reaches what they read.
 *
 * One junction graph serves all ground, and is repaired in place. Its nodes are where a cheapest path may have to
 * turn, and each remembers what ground its arcs were found from, so an edit unlinks only those. Landmarks steer it
 * because their distances stay sound when ground grows dearer. A contraction hierarchy answers somewhat faster on a map
 * that never changes, but an edit reaches to its top. Forks of a map adopt one index of its source, and each zone is
 * charged the whole work of that, so that none depends on which went first.
 */
export class JunctionGraph implements Tiles {
  readonly walk: WalkMap;
  readonly grid: ChunkGrid;
  readonly finder: ArcFinder;
  readonly sightings: Sightings;
  readonly tiles = new Map<number, Tile>();
  table = new JunctionTable();
  log: GraphLog | undefined;
  /** Whether all of the map may be held at once. */
  fits: boolean;
  /** Grows whenever a junction or an arc is dropped. */
  revision = 0;
  /** No metre of any tile has cost less. */
  cheapest = Infinity;
  /** Whether any tile has had more than one floor, and whether any has had one that is not at height 0. */
  layered = false;
  hilly = false;
  /** Whether any has had a cost other than 1, and whether any has had a leap or a step that cannot be taken back. */
  weighted = false;
  directed = false;
  /** Work that may still go into tiles and arcs that are missing. */
  credit = 0;
  /** Set when a tile was needed and could not be marked. Cleared by `link` and by the caller. */
  missed = false;
  /** Junctions that a repair has left without arcs. Some may have been linked or removed since. */
  readonly orphans: number[] = [];
  private readonly nowhere = new Tile(NOWHERE, NOWHERE, Object.assign(new WalkChunk(), { plain: true }));
  private readonly recent: Tile[] = new Array(RECENT_SIDE * RECENT_SIDE).fill(this.nowhere);
  /** The tile whose junction is being linked. */
  private reader = this.nowhere;
  private work = 0;
  /** Keys of tiles that were edited up to `version`, and of those that only lie beside an edit that may concern them. */
  private readonly edited = new Set<number>();
  private readonly bordering = new Set<number>();
  private version: number;

  constructor(walk: WalkMap) {
    this.walk = walk;
    this.grid = new ChunkGrid(walk.bounds);
    this.fits = this.grid.count <= MOST_WHOLE_TILES;
    this.finder = new ArcFinder(this, walk.diagonals);
    this.sightings = new Sightings(this.grid, walk.diagonals);
    this.version = walk.version;
  }

  /** A graph of another map, which has the same ground but for the chunks `differing`. This one must be current. */
  fork(walk: WalkMap, differing: Iterable<number>): JunctionGraph {
    const fork = new JunctionGraph(walk);
    for (const [key, tile] of this.tiles) fork.tiles.set(key, tile.copy());
    for (const tile of fork.tiles.values()) fork.introduce(tile, true);
    [fork.table, fork.fits, fork.cheapest, fork.layered] = [this.table.fork(), this.fits, this.cheapest, this.layered];
    [fork.weighted, fork.directed, fork.hilly] = [this.weighted, this.directed, this.hilly];
    for (const key of differing) fork.noteEdit(key);
    return fork;
  }

  /** Whether every tile is as the ground has it. Nothing may be read or linked otherwise. */
  get isCurrent(): boolean {
    return this.version === this.walk.version && this.edited.size + this.bordering.size === 0;
  }

  get isFull(): boolean {
    const limits = this.fits ? WHOLE_LIMITS : PARTIAL_LIMITS;
    const { table } = this;
    return this.tiles.size > limits.tiles || table.numbersInUse > limits.junctions || table.arcCount > limits.arcs;
  }

  /** The work done since it was last asked. */
  takeWork(): number {
    const work = this.work + this.finder.takeWork();
    this.work = 0;
    return work;
  }

  tileOf(x: number, y: number): Tile {
    const chunkX = x >> CHUNK_SHIFT;
    const chunkY = y >> CHUNK_SHIFT;
    let tile = this.recent[recentIndex(chunkX, chunkY)];
    if (tile.chunkX !== chunkX || tile.chunkY !== chunkY) tile = this.fetch(chunkX, chunkY);
    if (this.reader !== this.nowhere) this.noteRead(tile);
    return tile;
  }

  noteRead(tile: Tile): void {
    const { reader } = this;
    if (reader === this.nowhere || tile.lastWatcher === reader.key || tile === this.nowhere) return;
    tile.lastWatcher = reader.key;
    if (!tile.watchers.includes(reader.key)) tile.watchers = tile.watchers.concat(reader.key);
  }

  /** Gives an unlinked junction its arcs, unless that takes tiles that cannot be marked. Returns whether it did. */
  link(junction: number): boolean {
    const { finder, table, log } = this;
    const at = junction << FIELD_SHIFT;
    const x = table.fields[at + X];
    const y = table.fields[at + Y];
    const layer = table.layerOf(junction);
    this.missed = false;
    this.reader = this.tileOf(x, y);
    const tile = this.tileOf(x, y);
    const ways = finder.findAtJunction(tile, x, y, layer);
    this.reader = this.nowhere;
    const work = finder.takeWork();
    this.work += work;
    this.credit -= work;
    if (this.missed) {
      finder.forgetBlocks();
      return false;
    }
    const { chunk } = tile;
    const slot = chunk.slotOf(columnOf(x, y), layer);
    const turns = turnsOf(this.walk.diagonals ? chunk.flags[slot] : ONE_WAY_NODE, chunk.links[slot]);
    if (log) {
      log.isFull ||= ++log.links > 256 + table.count * MOST_LOGGED;
      if (!log.isFull) table.listNewArcs(junction, finder.arcs, log.arcs);
    }
    table.link(junction, tile.axesAt(slot), turns, finder.arcs, ways, finder.scan.rays, finder.scan.extent);
    table.dropSightings(junction, this.sightings);
    return true;
  }

  /** Marks edited tiles again and links what that leaves without arcs, until the budget is down to `keep`. */
  repair(budget: Budget, keep: number): void {
    const { walk, edited, bordering, orphans } = this;
    if (this.version !== walk.version) for (const key of walk.changedSince(this.version)) this.noteEdit(key);
    this.version = walk.version;
    if (orphans.length === 0 && !this.log?.arcs.length) this.table.release();
    for (const keys of [edited, bordering]) {
      for (const key of keys) {
        if (budget.left <= keep || this.table.numbersInUse > WHOLE_LIMITS.junctions) return;
        edited.delete(key);
        bordering.delete(key);
        this.remark(this.tiles.get(key) as Tile, keys === edited);
        budget.charge(this.takeWork());
      }
    }
    this.credit = 0;
    while (orphans.length > 0 && budget.left > keep) {
      const junction = orphans.pop() as number;
      if (this.table.isUnlinked(junction)) this.link(junction);
      budget.charge(this.takeWork());
    }
    if (orphans.length === 0) budget.charge(this.table.compact() * WORK_PER_MOVED_ARC);
  }

  /** Drops the tile that has been held longest. The graph must be current. */
  evict(): void {
    const [tile] = this.tiles.values();
    const all = new NodeBox();
    for (const column of [0, CHUNK_COLUMNS - 1]) all.include(tile.xOf(column), tile.yOf(column));
    const orphans = this.orphans.length;
    this.unlinkWatchers(tile, all);
    this.orphans.length = orphans;
    for (const junction of tile.junctions) this.table.remove(junction);
    this.table.release();
    this.tiles.delete(tile.key);
    this.introduce(tile, false);
    this.recent[recentIndex(tile.chunkX, tile.chunkY)] = this.nowhere;
    this.work += WORK_PER_TILE;
  }

  private fetch(chunkX: number, chunkY: number): Tile {
    let tile = this.tiles.get(chunkKey(chunkX, chunkY));
    if (!tile) {
      if (this.grid.indexOf(chunkX, chunkY) === NO_CHUNK) return this.nowhere;
      const { reader, fits } = this;
      const sight = Math.max(Math.abs(chunkX - reader.chunkX), Math.abs(chunkY - reader.chunkY));
      if (this.credit <= 0 || this.isFull || (!fits && reader !== this.nowhere && sight > FARTHEST_SIGHT)) {
        this.missed = true;
        return this.nowhere;
      }
      tile = new Tile(chunkX, chunkY, this.nowhere.chunk);
      this.mark(tile, this.addJunction);
      this.tiles.set(tile.key, tile);
      this.introduce(tile, true);
      this.credit -= fits ? WORK_PER_TILE : WORK_PER_FAR_TILE;
      this.work += fits ? WORK_PER_TILE : WORK_PER_FAR_TILE;
    }
    this.recent[recentIndex(chunkX, chunkY)] = tile;
    return tile;
  }

  /** Tells a tile of its neighbours, and them whether it is there. */
  private introduce(tile: Tile, isThere: boolean): void {
    for (let direction = 0; direction < 4; direction++) {
      const other = this.tiles.get(
        chunkKey(tile.chunkX + DIRECTION_X[direction], tile.chunkY + DIRECTION_Y[direction]),
      );
      tile.beside[direction] = other;
      if (other) other.beside[opposite(direction)] = isThere ? tile : undefined;
    }
  }

  private readonly addJunction = (x: number, y: number, layer: number): number => {
    const junction = this.table.add(x, y, layer);
    this.log?.added.push(junction);
    return junction;
  };

  private mark(tile: Tile, numberOf: (x: number, y: number, layer: number) => number): void {
    tile.mark(this.walk, numberOf);
    this.cheapest = Math.min(this.cheapest, tile.chunk.cheapest);
    this.layered ||= tile.chunk.upperStart !== undefined;
    this.hilly ||= tile.chunk.levels !== undefined || tile.chunk.rises !== undefined;
    this.weighted ||= tile.chunk.costs !== undefined;
    this.directed ||= tile.chunk.rough && (!!tile.chunk.leaps || tile.chunk.flags.some(isOneWay));
  }

  private noteEdit(key: number): void {
    if (this.tiles.has(key)) this.edited.add(key);
    else if (this.grid.indexOf(chunkXOf(key), chunkYOf(key)) !== NO_CHUNK) this.noteBordering(key);
  }

  private noteBordering(key: number): void {
    for (let d = 0; d < 8; d++) {
      const other = chunkKey(chunkXOf(key) + DIRECTION_X[d], chunkYOf(key) + DIRECTION_Y[d]);
      if (this.tiles.has(other)) this.bordering.add(other);
    }
  }

  /** A node that was a junction and still is keeps its number, so arcs to it stay good. */
  private remark(tile: Tile, wasEdited: boolean): void {
    const { table } = this;
    const before = tile.copy();
    this.mark(tile, (x, y, layer) => {
      const known = before.junctionOf(x, y, layer);
      if (known !== NO_JUNCTION) return known;
      const junction = this.addJunction(x, y, layer);
      this.orphans.push(junction);
      return junction;
    });
    this.work += WORK_PER_TILE;
    if (wasEdited && (before.chunk.rough || tile.chunk.rough)) this.noteBordering(tile.key);
    const changes = changesBetween(before, tile);
    if (changes.isEmpty) return;
    if (this.sightings.isInUse) this.sightings.drop(changes.left, changes.top, changes.right, changes.bottom);
    for (const junction of before.junctions) {
      const { x, y, layer } = table.nodeOf(junction);
      if (tile.junctionOf(x, y, layer) === junction) continue;
      table.dropSightings(junction, this.sightings);
      table.remove(junction);
    }
    this.unlinkWatchers(tile, changes);
  }

  private unlinkWatchers(tile: Tile, changes: NodeBox): void {
    const { table } = this;
    this.revision++;
    this.finder.forgetBlocks();
    for (const key of tile.watchers) {
      const watcher = this.tiles.get(key);
      if (!watcher) continue;
      const { marks } = watcher;
      for (let at = watcher.numbersAt; at < marks.length; at++) {
        if (!table.dependsOn(marks[at], changes)) continue;
        table.dropSightings(marks[at], this.sightings);
        table.unlink(marks[at]);
        this.orphans.push(marks[at]);
      }
      this.work += WORK_PER_WATCHER;
    }
  }
}
