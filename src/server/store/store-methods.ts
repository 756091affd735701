import type { NotebookStore } from "./notebook-store.ts";
import type { Store } from "./store.ts";

type StoreMethod = Exclude<keyof (Store & NotebookStore), "answerAt">;

/** What a thread may ask of another's store. It is written as a record so that the compiler notices a gap. */
export const STORE_METHODS = Object.keys({
  heartbeat: true,
  forgetExpired: true,
  sweep: true,
  keepGuest: true,
  restingIn: true,
  livingHosts: true,
  retireHost: true,
  place: true,
  neglectedUnits: true,
  acquire: true,
  release: true,
  takeIds: true,
  loadZone: true,
  readInbox: true,
  commit: true,
  findCommand: true,
  readState: true,
  beginSession: true,
  readAccount: true,
  findEntity: true,
  entitiesOf: true,
  knowledgeOf: true,
  journeyEndsOf: true,
  lockOut: true,
  lockoutsOf: true,
  lockoutsTo: true,
  keepFirst: true,
  putEntry: true,
  deleteEntry: true,
  readEntry: true,
  listEntries: true,
  keepPairingCode: true,
  redeemPairingCode: true,
} satisfies Record<StoreMethod, true>) as readonly StoreMethod[];
