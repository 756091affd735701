// Calls to the handlers of services, trackers and zones. Each is a row that its sender's commit adds and its receiver's
// commit deletes, so it takes effect exactly once, and only if its cause was stored.
import { show, WayfareError } from "../../base/errors.ts";
import { decodeData, encodeData, requirePlainData } from "../../base/plain-data.ts";
import { requireChoice, requireObject, requireText } from "../../base/validation.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import { requireMap, serviceUnit, trackersUnit, type ZoneName, zoneUnit } from "../game/units.ts";
import type { WorldDefinition } from "../game/world.ts";
import type { Failure } from "../platform/log.ts";
import type { SentCall, Unit } from "../store/store.ts";

/** What a stored call holds. */
export interface CallContents {
  name: string;
  value?: unknown;
  /** For a tracker. */
  account?: string;
  /** In place of a handler: the account that is being deleted. */
  erases?: string;
  /** Whether its sender asks for the outcome, which must then be stored. */
  awaited?: boolean;
}

export interface CallOutcome {
  value?: unknown;
  failure?: Failure;
}

export interface Receiver {
  unit: Unit;
  handlers: object;
  account?: string;
}

export function serviceReceiver({ services = {} }: WorldDefinition, service: string): Receiver {
  const { on } = services[requireChoice("service", service, Object.keys(services))];
  return { unit: serviceUnit(service), handlers: on };
}

export function trackerReceiver({ tracker }: WorldDefinition, account: string): Receiver {
  if (!tracker) throw new WayfareError("no-tracker", "The game has no tracker. Give defineWorld one.");
  return { unit: trackersUnit(requireText("account", account, MAX_NAME_LENGTH)), handlers: tracker.on, account };
}

export function zoneReceiver(world: WorldDefinition, zone: string | ZoneName): Receiver {
  const { map, instance } = typeof zone === "string" ? { map: zone, instance: undefined } : requireObject("zone", zone);
  if (requireMap(world, map).definition.instanced) requireText("The zone's instance", instance, MAX_NAME_LENGTH);
  else if (instance !== undefined) throw notInstanced(map);
  return { unit: zoneUnit({ map, instance }), handlers: world.onCall ?? {} };
}

export function notInstanced(map: string): WayfareError {
  return new WayfareError("not-instanced", `The map ${show(map)} has no instances.`);
}

export function packCall({ unit, handlers, account }: Receiver, call: CallContents): Omit<SentCall, "id"> {
  requireChoice("The handler's name", call.name, Object.keys(handlers));
  requirePlainData("value", call.value);
  return { to: unit, contents: encodeData({ ...call, account }).slice() };
}

export function openCall(contents: Uint8Array): CallContents {
  return decodeData(contents) as CallContents;
}

/** A call may have been stored by an earlier version of the game. */
export function handlerOf<Handler>(handlers: Record<string, Handler>, name: string): Handler {
  if (Object.hasOwn(handlers, name)) return handlers[name];
  throw new WayfareError("unknown-handler", `The game has no handler ${show(name)} any more.`);
}
