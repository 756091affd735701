// Records that were saved while their kinds had other fields or minds.
import { show, WayfareError } from "../../base/errors.ts";
import { type FieldShapes, fitFields, type StoredFields } from "../../replication/stored-fields.ts";
import type { MindState } from "../../sim/ai/minds.ts";
import type { OrderRecord } from "../../sim/orders/order-handler.ts";

/** The parts of an entity's record that depend on its kind. */
interface KindBound {
  id: number;
  kind: string;
  fields?: StoredFields;
  order?: OrderRecord;
  mind?: MindState;
  mindSignature?: string;
}

/** Gives the same record if nothing changes. */
export function withFittedFields<Saved extends KindBound>(record: Saved, shapes: FieldShapes): Saved {
  try {
    const fields = fitFields(record.fields, shapes);
    return fields === record.fields ? record : { ...record, fields };
  } catch (cause) {
    const message =
      `Entity ${record.id}, a ${show(record.kind)}, has a field that no longer fits: ${(cause as Error).message} ` +
      "Give the field a type that takes the saved value, and change the value before you narrow it.";
    throw new WayfareError("field-mismatch", message, { cause });
  }
}

/** Without the progress of its mind, and any order that the mind gave. */
export function withFreshMind<Saved extends KindBound>(record: Saved): Saved {
  const { order, mind } = record;
  const fresh = { ...record };
  if (order?.fromMind) delete fresh.order;
  if (mind) fresh.mind = { home: mind.home, kept: [], overruled: mind.overruled };
  return fresh;
}

/** `signature` is that of the kind's mind, if it has one. A record without a signature is taken to have the same. */
export function withMind<Saved extends KindBound>(record: Saved, signature: string | undefined): Saved {
  const isSame = signature !== undefined && (record.mindSignature ?? signature) === signature;
  return !record.mind || isSame ? record : withFreshMind(record);
}
