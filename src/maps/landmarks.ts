// Which of a map's objects are where players come in, and which are doors to show by name.

import type { Point } from "../base/point.ts";
import { wordsOf } from "./input/names.ts";

/** A door or a portal, for the viewer and the companion to show. */
export interface MapPlace extends Point {
  /** Its name in the editor, or else its class. */
  name: string;
  /** "door". */
  kind: string;
}

/** What is read of a map's object. */
interface Marker extends Point, Record<"type" | "name" | "layer" | "role" | "shape", string> {
  properties: Record<string, unknown>;
  points: Point[];
}

const PLAYER = /^(players?|player(start|spawn)[a-z]*|hero|heroes|avatar|pc)$/;
const START =
  /^(start|starting|startpoints?|startpos|startposition|entrance|entry|entrypoint|arrival|default|initial)$/;
const PLAIN = /^(spawns?|spawnpoints?|points?|pos|position|location|marker|area|zone)$/;
const CREATURE =
  /^(spawners?|monsters?|enemy|enemies|mobs?|npcs?|creatures?|critters?|beings?|animals?|boss|bosses|foes?|hostiles?|waves?|items?|loot|pickups?|chests?|coins?|(slime|goblin|orc|skeleton|zombie|bat|rat|spider|ghost|dragon|bandit|guard|troll|snake)s?|wolf|wolves)$/;
/** A layer of this name may hold the player too. */
const EVERYBODY = /^creatures?$/i;
/** A layer with one of these words holds more than creatures that the player meets. */
const SHARED = /^(players?|hero|heroes|items?|loot|pickups?|chests?|coins?)$/;
const DOOR = /^(doors?|doorways?)$/;
const LONGEST_NAME = 100;

/** The lower, the surer that it is the players'. Undefined where it is somebody else's. */
function rankOf({ type, name, layer, properties, shape, points }: Marker): number | undefined {
  const own = [...wordsOf(type), ...wordsOf(name)];
  const has = (words: string[], pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  // "PlayerHouse" is only something of the player's.
  const isPlace = (word: string): boolean => START.test(word) || PLAIN.test(word);
  const isPlayer = (label: string): boolean => PLAYER.test(wordsOf(label).join(" "));
  if (has(own, PLAYER) && (own.some(isPlace) || [type, name].some(isPlayer))) return 0;
  if (has(own, CREATURE)) return undefined;
  if (has(own, PLAYER)) return 4;
  const stated = Object.entries(properties).flatMap(([key, value]) =>
    value && value !== "false" ? wordsOf(typeof value === "string" ? `${key} ${value}` : key) : [],
  );
  const round = [...wordsOf(layer), ...stated];
  const isBare = own.every((word) => PLAIN.test(word));
  const isOwnStart = has(own, START);
  if ((isBare || isOwnStart) && EVERYBODY.test(layer) && !has(stated, CREATURE)) return isOwnStart ? 1 : 4;
  // A start may say what the player has, such as coins, but one on the monsters' layer is theirs.
  if (isOwnStart) return has(wordsOf(layer), CREATURE) && !has(wordsOf(layer), SHARED) ? undefined : 1;
  if (has(round, CREATURE)) return undefined;
  if (has(round, PLAYER) || has(round, START)) return 1;
  if (isBare) return 2;
  // A wide area with a name of its own is where something of that name roams.
  const isWide = shape === "polygon" && Math.hypot(points[0].x - points[2]?.x, points[0].y - points[2]?.y) > 4;
  return isWide ? undefined : 3;
}

/** The spawns that are for players, the surest first. */
export function entrancesAmong<Spawn extends Marker>(spawns: readonly Spawn[]): Spawn[] {
  return spawns
    .flatMap((spawn) => {
      const rank = rankOf(spawn);
      return rank === undefined ? [] : [{ spawn, rank }];
    })
    .sort((a, b) => a.rank - b.rank)
    .map(({ spawn }) => spawn);
}

/** Portals, and whatever is called a door or has the property "door". */
export function doorsAmong(objects: readonly Marker[]): MapPlace[] {
  return objects.flatMap(({ role, type, name, layer, properties, shape, x, y }) => {
    const isCalledDoor = [type, name || (type ? "" : layer)].flatMap(wordsOf).some((word) => DOOR.test(word));
    const isDoor = role !== "spawn" && shape !== "polyline" && (isCalledDoor || Boolean(properties.door));
    if (role !== "portal" && !isDoor) return [];
    const label = (name || type || (isDoor ? "Door" : "Portal")).replaceAll("_", " ").slice(0, LONGEST_NAME);
    return [{ name: label, x, y, kind: "door" }];
  });
}
