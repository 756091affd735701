import { expect, test } from "vitest";
import { WayfareError } from "../src/index.ts";
import { defineWorld } from "../src/server/index.ts";
import { OAKFORD, serveVale, vale } from "./support/companion-world.ts";

test("a map's images come whole and in order, in far fewer requests than there are images", async () => {
  // The first two fill an answer, and the eighth is missing.
  const sizes = Array.from({ length: 150 }, (_, index) => (index < 2 ? 1_500_000 : index));
  const read = async (index: number) => {
    if (index === 7) throw new WayfareError("missing-file", "7.png was not found.");
    return new Uint8Array(sizes[index]).fill(index);
  };
  const game = defineWorld({
    kinds: { rider: { speed: 4 } },
    maps: { vale: { load: () => ({ ...vale(), art: { drawing: () => null, read } }) } },
    newAccount: { map: "vale", kind: "rider", at: OAKFORD },
    companion: { limits: { tilesPerMinute: 4 } },
  });
  const { api } = await (await serveVale({}, { game })).player("ada");
  const files = await api.drawingFiles("vale", sizes.length);
  const seen = files.map(async (file) => file && [file.size, Buffer.from(await file.arrayBuffer()).at(-1)]);
  expect(await Promise.all(seen)).toEqual(sizes.map((size, index) => (index === 7 ? undefined : [size, index])));
});
