import { describe } from "vitest";
import type { OpenStore } from "../../../src/server/store/open-store.ts";
import { commitContract } from "./commits.ts";
import { leaseContract } from "./leases.ts";
import { notebookContract } from "./notebook.ts";
import { operatingContract } from "./operating.ts";
import { revisionContract } from "./revisions.ts";

/** Gives an empty store that lasts until the test ends, and a way to let its clock move on. */
export type OpenSubject = () => Promise<{ store: OpenStore; pass(ms: number): Promise<unknown> }>;

/** What every store must do. */
export function storeContract(open: OpenSubject) {
  describe("leases", () => leaseContract(open));
  describe("commits", () => commitContract(open));
  describe("operating", () => operatingContract(open));
  describe("revisions", () => revisionContract(open));
  describe("notebook", () => notebookContract(open));
}
