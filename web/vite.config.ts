import { join } from "node:path";
import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the viewer work under any path that a proxy gives it.
  base: "./",
  resolve: { tsconfigPaths: true },
  build: {
    outDir: "../dist/viewer",
    rolldownOptions: {
      // Named by a class of glTF Transform, which no page uses or holds.
      external: [/^node:/],
      input: ["index.html", "companion.html", "replay.html", "admin.html"].map((page) =>
        join(import.meta.dirname, page),
      ),
    },
    emptyOutDir: true,
    license: { fileName: "licenses.md" },
    // three.js alone is over the default.
    chunkSizeWarningLimit: 900,
  },
});
