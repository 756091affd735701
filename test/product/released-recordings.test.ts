import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, run } from "../support/command.ts";
import { RELEASED, RELEASES, writtenBy } from "../support/released.ts";

const RUN = /^run \d: march from .*, ticks (\d+) to (\d+), stopped\n {2}(.*)/gm;
const DEPARTURE = /^(?:Tick (\d+) is the first that differs|The state hash differs at tick (\d+))/;

// The simulation may change between releases. What may not is that the file opens, and says where it departs.
test.each(RELEASES)("a recording by release %s replays, or names the tick where it departs", async (release) => {
  const folder = folderWith();
  writeFileSync(join(folder, "march.rec"), writtenBy(release, "march.rec"));
  const { code, stdout, stderr } = await run(folder, "replay", "march.rec", join(RELEASED, "march.ts"));
  const runs = [...stdout.matchAll(RUN)].map(([, first, last, verdict]) => ({ first: +first, last: +last, verdict }));
  expect([stderr, runs.length], stdout).toEqual(["", 2]);
  expect([runs[0].first, runs[1].first]).toEqual([0, runs[0].last]);

  const departed = runs.filter(({ verdict }) => !verdict.startsWith("Every tick is as recorded"));
  for (const { first, last, verdict } of departed) {
    expect(verdict).toMatch(DEPARTURE);
    const tick = Number(DEPARTURE.exec(verdict).slice(1).find(Boolean));
    expect(tick >= first && tick <= last, verdict).toBe(true);
  }
  expect(code).toBe(departed.length > 0 ? 2 : 0);
});
