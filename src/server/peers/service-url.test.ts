import { inspect } from "node:util";
import { expect, test } from "vitest";
import { ServiceUrl } from "./service-url.ts";

const read = (text: string) => new ServiceUrl("The database", text, ["postgres"]);

test.each(["postgres://ann:hunter%2F2@db:5432/world", "postgres://ann@db:5432/world?password=hunter/2"])(
  "%s shows no password",
  (text) => {
    const url = read(text);
    expect(url.shown).toBe("postgres://db:5432/world");
    expect(url.describe(new Error("hunter/2 is wrong"))).toBe("*** is wrong");
    expect(inspect(url) + JSON.stringify(url)).not.toContain("hunter");
  },
);

test.each([
  "postgres://ann:x/hunter@db/world",
  "postgres://ann:12/hunter@db/world",
  "postgres://ann:12#hunter@db/world",
  "postgres://ann:12?hunter@db/world",
  "postgres://ann:p@hunter?2@db/world",
  "mysql://ann:hunter@db/world",
  "host=db password=hunter",
])("%s is refused without being quoted", (text) => {
  expect(() => read(text)).toThrow(/^The database must be a URL(?!.*hunter)/);
});

test("a password that is an ordinary word or number garbles no message", () => {
  const refused = Object.assign(new Error("connect ECONNREFUSED 127.0.0.1:5432"), { syscall: "connect" });
  expect(read("postgres://ann:1@db/world").describe(refused)).toBe(refused.message);
  expect(read("postgres://ann:e@db/world").describe(new Error("timeout expired"))).toBe("timeout expired");
});
