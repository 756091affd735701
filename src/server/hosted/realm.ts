import { show, WayfareError } from "../../base/errors.ts";
import { copyData, requirePlainData } from "../../base/plain-data.ts";
import { requireChoice, requireNumber, requireText } from "../../base/validation.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import type { Question } from "../cluster/messages.ts";
import { requireMap, serviceUnit, trackersUnit, zoneUnit } from "../game/units.ts";
import type { Realm } from "../game/world.ts";
import type { Unit } from "../store/store.ts";
import type { ZoneRuntime } from "./zone-runtime.ts";

/** Past so many host commands at once, a zone's calls are refused, so that a dead service cannot fill its memory. */
const MAX_PENDING = 20_000;

export function realmOf({ world, name: { map, instance }, hostCommands, log }: ZoneRuntime): Realm {
  function ask<Value>(unit: Unit, question: Question): Promise<Value> {
    const answer =
      hostCommands.pending < MAX_PENDING
        ? hostCommands.promise<Value>({ type: "ask", unit, question })
        : Promise.reject(new WayfareError("too-many-calls", `${MAX_PENDING} calls from this zone are unanswered.`));
    // Most callers wait for no answer, and a rejection that nothing handles would end the process.
    answer.catch((error: Error) => log.warn(`A call to ${show(unit)} failed: ${error.message}`));
    return answer;
  }

  function call(unit: Unit, handlers: object, name: string, value: unknown, account?: string): Promise<unknown> {
    requireChoice("The handler's name", name, Object.keys(handlers));
    requirePlainData("value", value);
    return ask(unit, { type: "call", command: hostCommands.newId(), account, name, ...copyData({ value }) });
  }

  return {
    call(service, name, value) {
      const { services = {} } = world;
      return call(
        serviceUnit(service),
        services[requireChoice("service", service, Object.keys(services))].on,
        name,
        value,
      );
    },
    track(account, name, value) {
      if (!world.tracker) throw new WayfareError("no-tracker", "The game has no tracker. Give defineWorld one.");
      return call(
        trackersUnit(requireText("account", account, MAX_NAME_LENGTH)),
        world.tracker.on,
        name,
        value,
        account,
      );
    },
    lockOut(account, forMs) {
      if (instance === undefined) throw notInstanced(map);
      requireText("account", account, MAX_NAME_LENGTH);
      requireNumber("forMs", forMs, { min: 0, max: 1e13 });
      const bound = hostCommands.promise<void>({ type: "lock-out", account, to: { map, instance }, forMs });
      bound.catch((error: Error) => log.warn(`A lockout could not be stored: ${error.message}`));
      return bound;
    },
    reset(other, owner) {
      if (!requireMap(world, other).definition.instanced) throw notInstanced(other);
      const unit = zoneUnit({ map: other, instance: requireText("instance", owner, MAX_NAME_LENGTH) });
      return ask(unit, { type: "reset", command: hostCommands.newId() });
    },
  };
}

function notInstanced(map: string): WayfareError {
  return new WayfareError("not-instanced", `The map ${show(map)} has no instances.`);
}
