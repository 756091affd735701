import type { ErrorCode } from "wayfare";

const OUT_OF_REACH = "The world cannot be reached just now.";
const TOO_FAST = "That was too much at once. Wait a moment, and try again.";
const NOT_HERE = "That creature is not here just now.";
const FULL = "The world is full. Try again in a while.";

const TROUBLES: Partial<Record<ErrorCode, string>> = {
  unreachable: OUT_OF_REACH,
  unavailable: OUT_OF_REACH,
  "timed-out": OUT_OF_REACH,
  "http-error": OUT_OF_REACH,
  "not-connected": OUT_OF_REACH,
  closed: OUT_OF_REACH,
  silent: "The connection was lost.",
  "too-slow": "The connection is too slow to keep up with the world.",
  "shutting-down": "The world is closing for now.",
  "out-of-service": "That part of the world is closed for now.",
  "server-full": FULL,
  "too-many-connections": FULL,
  "protocol-version": "The game has been updated.",
  "taken-over": "You are now playing in another window, or on another device.",
  unauthorized: "You are not signed in to this world. Your link may be too old, or for another world.",
  "rate-limit": TOO_FAST,
  "too-many-bytes": TOO_FAST,
  "too-many-commands": TOO_FAST,
  "too-many-messages": TOO_FAST,
  "too-many-orders": TOO_FAST,
  "too-many-streams": "This page is open in too many places. Close one of them.",
  "too-many-waypoints": "That journey has too many waypoints.",
  "entity-dead": "The dead cannot travel.",
  "entity-removed": NOT_HERE,
  "unknown-entity": NOT_HERE,
  "not-owned": NOT_HERE,
  "not-here": NOT_HERE,
  "is-carrier": "That cannot travel on foot.",
  "out-of-bounds": "That is beyond the edge of the map.",
  "unknown-map": "That map is not open to you.",
  "unknown-entry": "That has been forgotten on another device.",
  conflict: "That was changed on another device. Try again.",
  "collection-full": "There is no room for more. Forget one first.",
  "too-large": "That is too long to keep.",
  "bad-code": "The code has been used, or is too old. Scan a new one.",
  "no-pairing": "This game cannot be played from a phone.",
};

/** What went wrong, in a player's words. The error's own are for programmers, and go to the console. */
export function tellTrouble({ code, message }: Error & { code?: string }): string {
  // An operator wrote these for the player.
  if (code === "kicked" || code === "banned") return message;
  console.info(message);
  if (message.includes("WebGL")) return "This browser cannot show the world, because its 3D graphics are turned off.";
  return TROUBLES[code as ErrorCode] ?? "That did not work.";
}
