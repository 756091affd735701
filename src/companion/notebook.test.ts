import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { readCollections } from "../server/addons/companion/notebook/collections.ts";
import { Notebooks } from "../server/addons/companion/notebook/notebooks.ts";
import { openMemoryStore } from "../server/store/memory-store.ts";
import { EventStream } from "./event-stream.ts";
import { Notebook } from "./notebook.ts";
import { ProblemError } from "./problem-error.ts";

const COLLECTION = "preferences";
const settle = () => new Promise((done) => setImmediate(done));

afterEach(() => void vi.useRealTimers());

/** The real service, and apps whose changes and answers wait in `inFlight` until the test delivers them. */
function world() {
  const store = openMemoryStore(() => 0);
  const inFlight = [];
  const feeds = [];
  const notebooks = new Notebooks({
    store,
    collections: readCollections(),
    placesOn: async () => [],
    announce: (_account, change) => {
      for (const feed of feeds) inFlight.push({ losable: true, deliver: () => feed.notebook(change) });
    },
  });
  const later = async (work) => {
    const answer = await work;
    await new Promise((deliver) => inFlight.push({ losable: false, deliver }));
    return answer;
  };
  const truth = () => notebooks.list("ada", COLLECTION, { limit: 100 });
  const target = (key, options) => ({
    account: "ada",
    collection: COLLECTION,
    key,
    expectedRevision: options?.revision,
  });
  function app(kind = Object) {
    const feed = {};
    const api = {
      list: vi.fn(() => later(truth())),
      put: (_collection, key, value, options) => later(notebooks.put(target(key, options), value)),
      delete: (_collection, key, options) => later(notebooks.delete(target(key, options))),
      revisions: () => later(notebooks.revisions("ada")),
    };
    const on = (event, listener) => {
      feed[event] = listener;
      return () => {};
    };
    const notebook = new Notebook(api, Object.assign(Object.create(kind.prototype), { on }));
    feeds.push(feed);
    return { api, feed, notebook, copy: notebook.collection(COLLECTION) };
  }
  async function deliverAll() {
    for (await settle(); inFlight.length > 0; await settle()) inFlight.shift().deliver();
  }
  return { app, inFlight, truth, deliverAll, write: (key, value) => notebooks.put(target(key), value) };
}

const key = fc.constantFrom("a", "b", "__proto__", "constructor");
const step = fc.oneof(
  fc.record({ does: fc.constant("put"), app: fc.nat(1), key, value: fc.option(fc.nat(9)) }),
  fc.record({ does: fc.constant("delete"), app: fc.nat(1), key }),
  {
    weight: 5,
    arbitrary: fc.record({ does: fc.constantFrom("deliver", "deliver", "repeat", "drop"), which: fc.nat(50) }),
  },
);

test("both apps converge, and never go back, however changes are dropped, repeated and reordered", async () => {
  const run = async (steps) => {
    const { app, inFlight, truth, deliverAll } = world();
    const apps = [app(), app(EventStream)];
    const seen = apps.map(({ copy }) => {
      const revisions = [];
      copy.onChange(() => revisions.push(copy.revision));
      return revisions;
    });
    for (const { does, app: index, key, value, which } of steps) {
      await settle();
      const message = inFlight[which % inFlight.length];
      if (does === "put") void apps[index].copy.put(key, value);
      else if (does === "delete") void apps[index].copy.delete(key);
      else if (message) {
        if (does !== "repeat") inFlight.splice(inFlight.indexOf(message), 1);
        if (does !== "drop" || !message.losable) message.deliver();
      }
    }
    await deliverAll();
    // Only a look at the revisions can show up a last change that was lost.
    const { revision, entries } = await truth();
    apps[0].feed.welcome();
    apps[1].feed.heartbeat({ collections: [{ name: COLLECTION, revision }] });
    await deliverAll();
    for (const { copy, notebook } of apps) {
      notebook.close();
      expect(copy.revision).toBe(revision);
      expect(copy.entries).toEqual(new Map(entries.map((entry) => [entry.key, entry])));
    }
    for (const revisions of seen) expect(revisions).toEqual(revisions.toSorted((a, b) => a - b));
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 60, size: "max" }), run), { seed: 8, numRuns: 120 });
});

test("the next number is applied without a listing, and a skipped one is listed at once", async () => {
  const { app, write, inFlight, deliverAll } = world();
  const { api, copy, notebook } = app();
  await write("a", 1);
  await deliverAll();
  await write("b", 2);
  await deliverAll();
  expect([copy.revision, api.list.mock.calls.length]).toEqual([2, 1]);
  await write("c", 3);
  inFlight.length = 0;
  await write("d", 4);
  await deliverAll();
  expect([[...copy.entries.keys()], api.list.mock.calls.length]).toEqual([["a", "b", "c", "d"], 2]);
  notebook.close();
});

test("after a conflict the copy holds what the other device wrote", async () => {
  const { app, write, inFlight, deliverAll } = world();
  const { copy, notebook } = app();
  await deliverAll();
  await write("a", "theirs");
  inFlight.length = 0;
  const refusal = copy.put("a", "mine", { revision: 0 }).catch((error) => error);
  await deliverAll();
  expect(await refusal).toMatchObject({ code: "conflict", particulars: { revision: 1 } });
  expect(copy.entries.get("a").value).toBe("theirs");
  notebook.close();
});

test("a listing from before the other device's write does not count as the one after a conflict", async () => {
  const { app, write, inFlight, deliverAll } = world();
  const { copy, notebook } = app();
  await settle();
  const [firstListing] = inFlight;
  await write("a", "theirs");
  inFlight.length = 0;
  const refusal = copy.put("a", "mine", { revision: 0 }).catch((error) => error);
  await settle();
  firstListing.deliver();
  await deliverAll();
  expect([(await refusal).code, copy.entries.get("a")?.value]).toEqual(["conflict", "theirs"]);
  notebook.close();
});

test("a listing is tried again while the server is away, but not after a refusal", async () => {
  vi.useFakeTimers();
  const list = vi.fn();
  const notebook = new Notebook({ list }, { on: () => () => {} });
  list
    .mockRejectedValueOnce(new ProblemError(503, "unavailable", ""))
    .mockResolvedValueOnce({ revision: 4, entries: [] });
  const marks = notebook.collection("marks");
  await vi.advanceTimersByTimeAsync(1000);
  expect(marks.revision).toBe(4);
  list.mockRejectedValue(new ProblemError(404, "unknown-collection", ""));
  await expect(notebook.collection("pets").ready).rejects.toMatchObject({ code: "unknown-collection" });
  notebook.close();
});
