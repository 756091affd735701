import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { importPeer } from "./import-peer.ts";

test("a missing peer gives the command that installs it, and a broken one its own error", async () => {
  const missing = importPeer("PostgreSQL", "pg@8", async () => createRequire(import.meta.url)("./not-installed"));
  await expect(missing).rejects.toMatchObject({
    code: "missing-package",
    message: expect.stringContaining("npm install pg@8"),
  });
  await expect(importPeer("PostgreSQL", "pg@8", () => Promise.reject(new SyntaxError()))).rejects.toThrow(SyntaxError);
});
