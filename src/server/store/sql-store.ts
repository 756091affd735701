import type { Database, Transaction } from "./database.ts";
import { gatherReads } from "./gathered-reads.ts";
import type { NotebookStore } from "./notebook-store.ts";
import {
  beginSession,
  keepPairingCode,
  lockOut,
  lockoutsOf,
  lockoutsTo,
  readAccounts,
  redeemPairingCode,
} from "./queries/accounts.ts";
import { commit } from "./queries/commit.ts";
import { entitiesOf, findEntity, restingIn } from "./queries/entities.ts";
import { forgetExpired, keepGuest, sweep, wipeExpired } from "./queries/expiry.ts";
import { readGame } from "./queries/game.ts";
import { journeyEndsOf } from "./queries/journey-ends.ts";
import {
  acquire,
  evictHost,
  type HasGone,
  heartbeat,
  holdEpoch,
  livingHosts,
  neglectedUnits,
  place,
  release,
  retireHost,
} from "./queries/leases.ts";
import { deleteEntry, listEntries, putEntry, readEntry } from "./queries/notebook.ts";
import {
  countCalls,
  eraseAccount,
  listActions,
  noteAction,
  notebookOf,
  noteFailure,
  rescueEntity,
  sendCall,
} from "./queries/operating.ts";
import { rehearseRevision, reviseGame } from "./queries/revise-game.ts";
import { deleteBan, listBans, putBan, readStandings, revokeTokens } from "./queries/standings.ts";
import { keepSurvey, surveysSince } from "./queries/surveys.ts";
import { findCommand, keepFirst, readState, takeIds } from "./queries/world-values.ts";
import { knowledgeOf, loadZone, readHeader, readInbox } from "./queries/zones.ts";
import type { Revisable } from "./revision.ts";
import type { Store } from "./store.ts";
import type { UnitWrite } from "./unit-writes.ts";

/** A store as the one who opened it holds it. Its methods need no `this`. */
export interface OpenStore extends Store, NotebookStore, Revisable {
  /** Finishes the calls that were made, and refuses later ones. Safe to repeat. */
  close(): Promise<void>;
}

type Query<Args extends unknown[], Result> = (transaction: Transaction, ...args: Args) => Promise<Result>;

const UNIT_QUERIES: Record<UnitWrite, Query<never, unknown>> = {
  ...{ takeIds, lockOut, keepSurvey, beginSession, putBan, deleteBan, revokeTokens },
  ...{ eraseAccount, rescueEntity, sendCall, noteAction, noteFailure },
};

async function writeAs(
  transaction: Transaction,
  ...[lease, write, values]: Parameters<Store["writeAs"]>
): ReturnType<Store["writeAs"]> {
  if (!(await holdEpoch(transaction, lease))) return undefined;
  return { result: await Reflect.apply(UNIT_QUERIES[write], undefined, [transaction, ...values]) };
}

/** What only some databases offer. */
export interface StoreMeans {
  /** Without it, no host is known to have gone, or to be connected. */
  hasGone?: HasGone;
  /** Opens the same database without its limits on time. */
  openPatient?(): Promise<Database>;
  /** Copies what is committed, and gives the copy's folder. */
  backUp?(name: string): string;
}

async function revise(
  usual: Database,
  { openPatient, backUp }: StoreMeans,
  ...[reviser, mode]: Parameters<Revisable["reviseGame"]>
): Promise<string | undefined> {
  const database = (await openPatient?.()) ?? usual;
  try {
    if (mode === "rehearse") return await database.read((transaction) => rehearseRevision(transaction, reviser));
    return await database.write(async (transaction) => {
      const backup = await reviseGame(transaction, reviser);
      // Last, so that a start which is refused leaves no backup. Others still see the world as it was.
      return backup && backUp?.(backup);
    });
  } finally {
    if (database !== usual) await database.close();
  }
}

/** The store's contracts over either database: each method is one query in one transaction. */
export function storeOver(database: Database, means: StoreMeans = {}): OpenStore {
  const runBy =
    (access: "read" | "write") =>
    <Args extends unknown[], Result>(query: Query<Args, Result>) =>
    (...args: Args): Promise<Result> =>
      database[access]((transaction) => query(transaction, ...args));
  const [read, write] = [runBy("read"), runBy("write")];
  return {
    heartbeat: (beat) => database.write((transaction) => heartbeat(transaction, beat), true),
    forgetExpired: write(forgetExpired),
    sweep: write(sweep),
    wipeExpired: write(wipeExpired),
    keepGuest: write(keepGuest),
    restingIn: read(restingIn),
    livingHosts: read(livingHosts),
    retireHost: write(retireHost),
    place: write((transaction, unit: string) => place(transaction, unit, means.hasGone)),
    neglectedUnits: read(neglectedUnits),
    acquire: write(acquire),
    release: write(release),
    evictHost: write(
      async (transaction, host: string, leftMs: number) =>
        (await means.hasGone?.(transaction, host)) === true && evictHost(transaction, host, leftMs),
    ),
    readGame: read(readGame),
    reviseGame: (reviser, mode) => revise(database, means, reviser, mode),
    takeIds: write(takeIds),
    loadZone: read(loadZone),
    readInbox: read(readInbox),
    commit: write(commit),
    writeAs: write(writeAs),
    findCommand: read(findCommand),
    readState: read(readState),
    beginSession: write(beginSession),
    // A zone that moves brings all its players' logins at once.
    readAccount: gatherReads(read(readAccounts)),
    findEntity: read(findEntity),
    entitiesOf: read(entitiesOf),
    knowledgeOf: read(knowledgeOf),
    readHeader: read(readHeader),
    journeyEndsOf: read(journeyEndsOf),
    lockOut: write(lockOut),
    lockoutsOf: read(lockoutsOf),
    lockoutsTo: read(lockoutsTo),
    keepSurvey: write(keepSurvey),
    surveysSince: read(surveysSince),
    keepFirst: write(keepFirst),
    readStanding: read(async (transaction, account: string) => (await readStandings(transaction, [account]))[0]),
    putBan: write(putBan),
    deleteBan: write(deleteBan),
    listBans: read(listBans),
    revokeTokens: write(revokeTokens),
    eraseAccount: write(eraseAccount),
    rescueEntity: write(rescueEntity),
    notebookOf: read(notebookOf),
    sendCall: write(sendCall),
    countCalls: read(countCalls),
    noteAction: write(noteAction),
    noteFailure: write(noteFailure),
    listActions: read(listActions),
    putEntry: write(putEntry),
    deleteEntry: write(deleteEntry),
    readEntry: read(readEntry),
    listEntries: read(listEntries),
    keepPairingCode: write(keepPairingCode),
    redeemPairingCode: write(redeemPairingCode),
    close: () => database.close(),
  };
}
