import { expect, onTestFinished, test, vi } from "vitest";
import { createCompanion } from "./index.ts";

test.each([
  [15_000, "level"],
  [25_000, "unreachable"],
])("a drawing's file that comes in pieces %d ms apart gives %j", async (gapMs, outcome) => {
  const form = new FormData();
  form.append("file", new Blob(["level"]));
  const whole = new Response(form);
  const bytes = new Uint8Array(await whole.arrayBuffer());
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const fetch = async (_url, { signal }) => {
    const start = (body) => {
      const pieces = [bytes.slice(0, 20), bytes.slice(20, 40), bytes.slice(40)];
      const timers = pieces.map((piece, i) => setTimeout(() => body.enqueue(piece), (i + 1) * gapMs));
      timers.push(setTimeout(() => body.close(), pieces.length * gapMs + 1));
      signal.addEventListener("abort", () => {
        timers.forEach(clearTimeout);
        body.error(signal.reason);
      });
    };
    return new Response(new ReadableStream({ start }), whole);
  };
  const files = createCompanion("http://localhost", { fetch }).drawingFiles("harbour", 1);
  const result = files.then(
    ([file]) => file.text(),
    ({ code }) => code,
  );
  await vi.advanceTimersByTimeAsync(100_000);
  expect(await result).toBe(outcome);
});
