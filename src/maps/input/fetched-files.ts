import { WayfareError } from "../../base/errors.ts";
import { Allowance, MAX_FILE_BYTES } from "../limits.ts";
import type { FileSystem } from "./map-files.ts";

async function download(url: string): Promise<ArrayBuffer | undefined> {
  const response = await fetch(url);
  // A development server answers a path that it lacks with its front page.
  if (response.status === 404 || (response.ok && response.headers.get("content-type")?.startsWith("text/html"))) {
    return undefined;
  }
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const allowance = new Allowance(`${withoutQuery(url)} has too many bytes`, MAX_FILE_BYTES);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(piece, controller): void {
      allowance.spend(piece.length);
      controller.enqueue(piece);
    },
  });
  return new Response(response.body?.pipeThrough(counter)).arrayBuffer();
}

/** A query may hold slashes, which are no folders, and a secret, which errors must not repeat. */
export function withoutQuery(url: string): string {
  return url.replace(/[?#].*/s, "");
}

/** Files from the web. A map's references are paths, so they stay on the server that the map came from. */
export function fetchedFiles(mapUrl: string): FileSystem {
  const origin = /^([a-z][a-z\d+.-]*:)?\/\/[^/]*/i.exec(mapUrl)?.[0] ?? "";
  const locate = (given: string): string | undefined => {
    if (given === withoutQuery(mapUrl)) return mapUrl;
    // The folders that come from the map's URL are escaped already, and the names in the map are not.
    const path = given.replace(/[?#]|%(?![\da-f]{2})/gi, encodeURIComponent);
    if (origin && path.startsWith(`${origin}/`)) return path;
    if (/^\s*([a-z][a-z\d+.-]*:|\/\s*\/)/i.test(path)) return undefined;
    if (origin) return path.startsWith("/") ? origin + path : undefined;
    return path;
  };
  return {
    async read(path): Promise<ArrayBuffer | undefined> {
      const url = locate(path);
      try {
        return url === undefined ? undefined : await download(url);
      } catch (cause) {
        if (cause instanceof WayfareError) throw cause;
        const isFilePage = globalThis.location?.protocol === "file:";
        const advice = isFilePage
          ? ' A page that was opened as a file can fetch none. Serve its folder, as with "npx serve".'
          : "";
        const message = `${path} cannot be fetched: ${(cause as Error).message}.${advice}`;
        throw new WayfareError("unreadable-file", message, { cause });
      }
    },
  };
}
