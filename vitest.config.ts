import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["src/**/*.test.ts", "test/**/*.test.ts", "web/**/*.test.ts"],
    // Generous, because no test is about speed and shared runners stall.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
