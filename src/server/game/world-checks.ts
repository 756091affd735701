import { show, WayfareError } from "../../base/errors.ts";
import {
  invalid,
  requireArray,
  requireBoolean,
  requireChoice,
  requireFunction,
  requireNumber,
  requireObject,
  requirePoint,
  requireText,
} from "../../base/validation.ts";
import type { MessageTypes } from "../../protocol/values/game-types.ts";
import { MAX_VIEW_RADIUS } from "../../protocol/view.ts";
import type { Addon } from "./addon.ts";
import { checkMigrations } from "./migration.ts";
import type { ServiceDefinition, TrackerDefinition } from "./service.ts";
import { findMap } from "./units.ts";
import type { MapDefinition, WorldDefinition } from "./world.ts";

const MAX_MAP_NAME = 100;
const HOOKS = ["onCreate", "onStart", "onJoin", "onLeave"] as const;
/** An add-on's name is a member of each `Player`, beside these. */
const PLAYER_MEMBERS = ["account", "claims", "zone", "ground", "realm", "players", "character", "send"];

function checkMessages({ messages = {}, onMessage = {} }: WorldDefinition): void {
  const { toServer = {} } = requireObject("messages", messages);
  for (const type of Object.keys(toServer))
    requireFunction(`onMessage[${show(type)}]`, Object.hasOwn(onMessage, type) ? onMessage[type] : undefined);
  const undeclared = Object.keys(requireObject("onMessage", onMessage)).find((type) => !Object.hasOwn(toServer, type));
  if (undeclared)
    throw new WayfareError(
      "invalid-argument",
      `onMessage handles ${show(undeclared)}. Give its type in messages.toServer.`,
    );
}

function checkPlace(name: string, place: MapDefinition["entrance"]): void {
  if (place !== undefined && typeof place !== "function") requirePoint(name, place);
}

function checkDuration(name: string, ms: number | undefined): void {
  if (ms !== undefined) requireNumber(name, ms, { min: 0, max: 1e13 });
}

function checkMap(name: string, map: MapDefinition): void {
  const label = `maps[${show(name)}]`;
  if (!/^[^#:]+$/.test(requireText("A map's name", name, MAX_MAP_NAME)))
    throw invalid("A map's name", 'text without "#" or ":"', name);
  const { load, boot = false, instanced, generated, portals = [], leadsTo = [] } = requireObject(label, map);
  requireFunction(`${label}.load`, load);
  for (const hook of HOOKS) if (map[hook] !== undefined) requireFunction(`${label}.${hook}`, map[hook]);
  if (requireBoolean(`${label}.boot`, boot) && (instanced || generated))
    throw invalid(`${label}.boot`, "false for a map that is instanced or generated", boot);
  requireBoolean(`${label}.pinned`, map.pinned ?? false);
  checkDuration(`${label}.unloadAfterMs`, map.unloadAfterMs);
  checkPlace(`${label}.entrance`, map.entrance);
  if (generated !== undefined)
    requireNumber(`${label}.generated.version`, requireObject(`${label}.generated`, generated).version);
  if (instanced !== undefined) {
    const { of, lockoutMs, resetAfterMs } = requireObject(`${label}.instanced`, instanced);
    if (of !== undefined) requireFunction(`${label}.instanced.of`, of);
    checkDuration(`${label}.instanced.lockoutMs`, lockoutMs);
    checkDuration(`${label}.instanced.resetAfterMs`, resetAfterMs);
  }
  requireArray(`${label}.leadsTo`, leadsTo);
  for (const portal of typeof portals === "function" ? [] : requireArray(`${label}.portals`, portals))
    requireObject(`The portal of each of ${label}.portals`, portal?.portal);
}

/** It holds the game, which is sound in all else, so that `wayfare check` can go on to look at the rest. */
export class UnknownNeighbours extends WayfareError {
  readonly #world: WorldDefinition;

  constructor(world: WorldDefinition, complaints: string[]) {
    super("unknown-map", complaints.join("\n"));
    this.#world = world;
  }

  get world(): WorldDefinition {
    return this.#world;
  }
}

export function describePortal(name: string, map: string): string {
  return `The portal ${show(name)} on the map ${show(map)}`;
}

function checkNeighbours(world: WorldDefinition): void {
  const complaints = Object.entries(world.maps).flatMap(([map, { portals = [], leadsTo = [] }]) => {
    const listed = typeof portals === "function" ? [] : portals;
    const ways = [
      ...listed.map(({ name, portal }) => [describePortal(name, map), portal.map]),
      ...leadsTo.map((to) => [`maps[${show(map)}].leadsTo`, to]),
    ];
    return ways.flatMap(([way, to]) =>
      to === undefined || findMap(world, to) ? [] : `${way} leads nowhere: the game has no map ${show(to)}.`,
    );
  });
  if (complaints.length > 0) throw new UnknownNeighbours(world, complaints);
}

function checkService(label: string, service: ServiceDefinition | TrackerDefinition): void {
  requireFunction(`${label}.state`, requireObject(label, service).state);
  for (const [name, handler] of Object.entries(requireObject(`${label}.on`, service.on)))
    requireFunction(`${label}.on[${show(name)}]`, handler);
  for (const hook of ["exportAccount", "onDeleteAccount"] as const) {
    const given = (service as ServiceDefinition)[hook];
    if (given !== undefined) requireFunction(`${label}.${hook}`, given);
  }
  if (!("every" in service) || service.every === undefined) return;
  requireNumber(`${label}.every.ms`, requireObject(`${label}.every`, service.every).ms, { min: 50, max: 2 ** 31 - 1 });
  requireFunction(`${label}.every.run`, service.every.run);
}

export function checkWorld(definition: WorldDefinition): void {
  const { title = "", kinds, maps, newAccount, viewRadius = 1 } = requireObject("The world", definition);
  requireText("title", title, 256);
  checkMigrations(definition.version, definition.migrations);
  requireNumber("viewRadius", viewRadius, { above: 0, max: MAX_VIEW_RADIUS });
  for (const [name, map] of Object.entries(requireObject("maps", maps))) checkMap(name, map);
  for (const [name, service] of Object.entries(requireObject("services", definition.services ?? {})))
    checkService(`services[${show(requireText("A service's name", name, MAX_MAP_NAME))}]`, service);
  if (definition.tracker !== undefined) checkService("tracker", definition.tracker);
  requireChoice(
    "newAccount.map",
    requireObject("newAccount", newAccount).map,
    Object.keys(maps).filter((name) => !maps[name].generated),
  );
  requireChoice("newAccount.kind", newAccount.kind, Object.keys(requireObject("kinds", kinds)));
  checkPlace("newAccount.at", newAccount.at);
  for (const hook of ["onStart", "onJoin", "onLeave"] as const)
    if (definition[hook] !== undefined) requireFunction(hook, definition[hook]);
  checkMessages(definition);
  checkNeighbours(definition);
}

function messageNames({ toServer = {}, toClient = {} }: MessageTypes = {}): string[] {
  return [...Object.keys(toServer), ...Object.keys(toClient)];
}

/** Adds to the add-ons that a world has, and checks that all of them and the game keep out of each other's way. */
export function withAddons(world: WorldDefinition, more: readonly Addon[]): WorldDefinition {
  const allAddons = [...(world.allAddons ?? []), ...requireArray("addons", more)];
  const taken = new Set(PLAYER_MEMBERS);
  for (const addon of allAddons) {
    const name = requireText("An add-on's name", requireObject("Each of addons", addon).name, MAX_MAP_NAME);
    if (!/^[a-z][a-z\d-]*$/.test(name)) throw invalid("An add-on's name", 'lower-case letters, digits and "-"', name);
    if (taken.has(name))
      throw new WayfareError("invalid-argument", `The add-on name ${show(name)} is taken. Choose another.`);
    taken.add(name);
    for (const hook of ["zone", "observe", "serve"] as const)
      if (addon[hook] !== undefined) requireFunction(`The add-on ${show(name)}'s ${hook}`, addon[hook]);
    const isItsOwn = (type: string): boolean => type.startsWith(`${name}/`);
    const stray = messageNames(addon.messages).find((type) => !isItsOwn(type));
    if (stray !== undefined) throw invalid(`A message of the add-on ${show(name)}`, `named "${name}/…"`, stray);
    const reserved = addon.messages && messageNames(world.messages).find(isItsOwn);
    if (reserved)
      throw new WayfareError(
        "invalid-argument",
        `The message ${show(reserved)} has a name that is the ${name}'s. Rename it.`,
      );
  }
  return { ...world, allAddons };
}
