import { expect, test } from "vitest";
import { ERROR_CODES } from "./error-codes.ts";

const INTRODUCTION = `# Errors

A mistake in a call, or bad input, throws a \`WayfareError\`. Test its \`code\`, which has the type \`ErrorCode\` and is stable
across releases, and show its message, which says how to mend it. The same codes close connections, appear in the log and
come back from the HTTP API. What the world answers, such as "no route" or "stuck", is a value and is never thrown.

<!-- Written by \`npm run docs:errors\` from src/base/error-codes.ts. -->
`;

test("the manual lists every code with its meaning; if not, run `npm run docs:errors`", async () => {
  const sections = Object.entries(ERROR_CODES).map(([heading, codes]) => {
    const rows = Object.entries(codes).map(([code, meaning]) => `| \`${code}\` | ${meaning} |\n`);
    return `\n## ${heading}\n\n| Code | Meaning |\n|---|---|\n${rows.sort().join("")}`;
  });
  await expect(INTRODUCTION + sections.join("")).toMatchFileSnapshot("../../docs/errors.md");
});

test("no code has two meanings", () => {
  const codes = Object.values(ERROR_CODES).flatMap(Object.keys);
  expect(codes).toEqual([...new Set(codes)]);
});
