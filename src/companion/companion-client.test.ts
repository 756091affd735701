import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { createCompanion } from "./companion-client.ts";
import { eventSplitter } from "./event-stream.ts";
import { reverseRoute } from "./routes.ts";

const ADDRESS = "http://localhost/game/";

afterEach(() => void vi.useRealTimers());

test("events are read alike however their text is cut", () => {
  const text = ': note\n\nid: 1\nevent: a\ndata: {"x":"\u2028é"}\n\nevent: b\r\ndata:1\r\ndata: 2\r\n\r\n';
  const property = fc.property(fc.array(fc.nat(text.length)), (cuts) => {
    const events = [];
    const feed = eventSplitter((...event) => events.push(event));
    const ends = [0, ...cuts.toSorted((a, b) => a - b), text.length];
    for (let i = 1; i < ends.length; i++) feed(text.slice(ends[i - 1], ends[i]));
    expect(events).toEqual([
      ["a", '{"x":"\u2028é"}'],
      ["b", "1\n2"],
    ]);
  });
  fc.assert(property, { seed: 8 });
});

test("a write that got no answer is repeated under the same key", async () => {
  const fetch = vi.fn().mockRejectedValueOnce(new TypeError("fetch failed"));
  fetch.mockImplementation(async () => Response.json({ changed: false }));
  const api = createCompanion(ADDRESS, { token: () => "t", fetch });
  await api.put("preferences", "a/b ü", 1, { revision: 0 });
  await api.put("preferences", "a/b ü", 1);
  const [first, second, third] = fetch.mock.calls.map(([, { headers }]) => headers["idempotency-key"]);
  expect([second === first, third === first]).toEqual([true, false]);
  expect(String(fetch.mock.calls[0][0])).toBe(`${ADDRESS}api/v1/notebook/preferences/a%2Fb%20%C3%BC?revision=0`);
});

test("a key that an address would lose is refused before anything is sent", async () => {
  const fetch = vi.fn();
  for (const key of ["", ".", "..", "\ud800"])
    await expect(createCompanion(ADDRESS, { fetch }).delete("marks", key)).rejects.toMatchObject({
      code: "invalid-argument",
    });
  expect(fetch).not.toHaveBeenCalled();
});

test("a stream takes up after the last end that it heard, also after silence, and closes when it is refused", async () => {
  vi.useFakeTimers();
  const silent = async (_url, { signal }) =>
    new Response(
      new ReadableStream({ start: (stream) => signal.addEventListener("abort", () => stream.error(signal.reason)) }),
    );
  const fetch = vi
    .fn()
    .mockResolvedValueOnce(new Response('event: journey-end\ndata: {"number":7}\n\n'))
    .mockImplementationOnce(silent)
    .mockResolvedValueOnce(Response.json({ code: "unauthorized", detail: "Expired." }, { status: 401 }));
  const stream = createCompanion(ADDRESS, { fetch }).events();
  const heard = [];
  for (const event of ["journey-end", "status", "close"]) stream.on(event, (value) => heard.push(value?.code ?? value));
  await vi.advanceTimersByTimeAsync(60_000);
  expect(heard).toEqual(["connected", { number: 7 }, "reconnecting", "closed", "unauthorized"]);
  expect(fetch.mock.calls.map(([url]) => url.searchParams.get("after"))).toEqual(["0", "7", "7"]);
});

test("a reversed route's name turns round with it", () => {
  const waypoints = [1, 2].map((x) => ({ x, y: 0 }));
  expect(reverseRoute({ name: "Oakford → Stonegate", waypoints })).toEqual({
    name: "Stonegate → Oakford",
    waypoints: waypoints.toReversed(),
  });
  expect(reverseRoute({ name: "Salt run", waypoints }).name).toBe("Salt run");
});
