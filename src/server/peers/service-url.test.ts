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
