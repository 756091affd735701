import { show, WayfareError } from "../../base/errors.ts";
import { decodeData } from "../../base/plain-data.ts";
import type { Platform } from "../cluster/platform.ts";
import { type Asker, hasCode } from "../cluster/requests.ts";
import type { CallOutcome } from "../hosted/calls.ts";
import { errorOf } from "../platform/log.ts";
import type { SentCall } from "../store/store.ts";

/** How operations get at the world, from a node or from a zone's thread. */
export interface OperationContext extends Platform {
  asker: Asker;
}

/** Before an entity that was on the move is looked for again. */
export const LOOK_AGAIN_MS = 50;

/** Whether a zone refused because it cannot run at all, so that only the store holds what is in it. */
export function cannotRun(error: unknown): boolean {
  return hasCode(error, "out-of-service") || hasCode(error, "unknown-map");
}

/** Stores a call that is `awaited`, and gives what its handler returns. */
export async function runCall({ store, asker }: OperationContext, call: Omit<SentCall, "id">): Promise<unknown> {
  const id = asker.newId();
  await store.sendCall({ id, ...call });
  const [outcome] = await asker.ask(call.to, { type: "results", calls: [id] }).catch((cause: unknown) => {
    const message = `${show(call.to)} does not answer. The call is stored and will run once it does, so do not repeat it.`;
    throw new WayfareError("unavailable", message, { cause });
  });
  const { value, failure } = decodeData(outcome) as CallOutcome;
  if (failure) throw errorOf(failure);
  return value;
}
