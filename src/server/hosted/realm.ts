import { show, WayfareError } from "../../base/errors.ts";
import { copyData, requirePlainData } from "../../base/plain-data.ts";
import { requireNumber, requireText } from "../../base/validation.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import type { Operations } from "../game/operations.ts";
import type { Realm } from "../game/player.ts";
import { requireMap, zoneUnit } from "../game/units.ts";
import { notInstanced, packCall, type Receiver, serviceReceiver, trackerReceiver } from "./calls.ts";
import type { HostCommand } from "./zone-commands.ts";
import type { ZoneRuntime } from "./zone-runtime.ts";

/** Past so many host commands at once, a zone's calls are refused, so that a dead service cannot fill its memory. */
const MAX_PENDING = 20_000;

export function realmOf({ world, name: { map, instance }, hostCommands, writes, log }: ZoneRuntime): Realm {
  function ask<Value>(what: string, begin: (id: string) => HostCommand): Promise<Value> {
    const answer =
      hostCommands.pending < MAX_PENDING
        ? hostCommands.promise<Value>(begin(hostCommands.newId()))
        : Promise.reject(new WayfareError("too-many-calls", `${MAX_PENDING} calls from this zone are unanswered.`));
    // Most callers wait for no answer, and a rejection that nothing handles would end the process.
    answer.catch((error: Error) => log.warn(`A call to ${show(what)} failed: ${error.message}`));
    return answer;
  }

  function call(receiver: Receiver, name: string, value: unknown): Promise<unknown> {
    const packed = packCall(receiver, { name, value, awaited: true });
    return ask(packed.to, (id) => {
      writes.add("calls", { id, ...packed });
      return { type: "result", unit: packed.to, call: id };
    });
  }

  function operation<Value>(name: keyof Operations): (...values: unknown[]) => Promise<Value> {
    return (...values) => {
      requirePlainData(`The arguments of ${name}`, values);
      return ask(name, () => ({ type: "operate", name, values: copyData(values) as unknown[] }));
    };
  }

  return {
    players: operation("players"),
    kick: operation("kick"),
    ban: operation("ban"),
    unban: operation("unban"),
    bans: operation("bans"),
    revokeTokens: operation("revokeTokens"),
    moveCharacter: operation("moveCharacter"),
    exportAccount: operation("exportAccount"),
    deleteAccount: operation("deleteAccount"),
    call: (service, name, value) => call(serviceReceiver(world, service), name, value),
    track: (account, name, value) => call(trackerReceiver(world, account), name, value),
    lockOut(account, forMs) {
      if (instance === undefined) throw notInstanced(map);
      requireText("account", account, MAX_NAME_LENGTH);
      requireNumber("forMs", forMs, { min: 0, max: 1e13 });
      writes.add("lockouts", { account, map, instance, forMs });
      return hostCommands.promise({ type: "save", all: false });
    },
    reset(other, owner) {
      if (!requireMap(world, other).definition.instanced) throw notInstanced(other);
      const unit = zoneUnit({ map: other, instance: requireText("instance", owner, MAX_NAME_LENGTH) });
      return ask(unit, (command) => ({ type: "ask", unit, question: { type: "reset", command } }));
    },
  };
}
