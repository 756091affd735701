import { show, WayfareError } from "../../base/errors.ts";
import { NO_SLOT } from "../../base/slot-lists.ts";
import { requireFunction, requireObject, requireText } from "../../base/validation.ts";
import type { EntityTable } from "../../sim/entities/entity-table.ts";
import { MAX_NAME_LENGTH } from "../../sim/entities/kind.ts";
import type { ConnectionOptions } from "../connection-options.ts";
import { readView } from "./viewpoint.ts";

export function requireSlot(table: EntityTable, id: number | undefined): number {
  const slot = id === undefined ? NO_SLOT : table.slotOf(id);
  if (id === undefined || slot !== NO_SLOT) return slot;
  throw new WayfareError("unknown-entity", `There is no entity ${show(id)} in this zone to control.`);
}

export function checkConnectOptions(table: EntityTable, options: ConnectionOptions): void {
  requireFunction("send", requireObject("options", options).send);
  for (const name of ["backlog", "onClose", "onMessage"] as const) {
    if (options[name] !== undefined) requireFunction(name, options[name]);
  }
  if (options.owner !== undefined) requireText("owner", options.owner, MAX_NAME_LENGTH);
  requireSlot(table, options.controls);
  readView(options.view ?? {});
}
