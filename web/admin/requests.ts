import { useEffect, useState } from "preact/hooks";
import type { Administration } from "wayfare/server";
import { ask } from "../net/ask.ts";

const REFRESH_MS = 2000;

export type Answer<Name extends keyof Administration> = Awaited<ReturnType<Administration[Name]>>;

export function request<Name extends keyof Administration>(name: Name, fields: object = {}): Promise<Answer<Name>> {
  return ask(`admin/api/${name}`, fields);
}

/** Has everything on the page ask again at once. */
export function refresh(): void {
  dispatchEvent(new Event("refresh"));
}

/** Keeps an answer up to date while the page can be seen. The last one stays when the server does not answer. */
export function useLive<Name extends keyof Administration>(
  name: Name,
  fields: object = {},
): { value?: Answer<Name>; error?: Error & { code?: string } } {
  const [live, setLive] = useState<{ value?: Answer<Name>; error?: Error }>({});
  useEffect(() => {
    let timer: number | undefined;
    let latest = 0;
    async function load(): Promise<void> {
      const turn = ++latest;
      clearTimeout(timer);
      const outcome = await request(name, fields).then(
        (value) => ({ value, error: undefined }),
        (error: Error) => ({ error }),
      );
      if (turn !== latest) return;
      setLive((before) => ({ ...before, ...outcome }));
      if (!document.hidden) timer = window.setTimeout(load, REFRESH_MS);
    }
    const stop = new AbortController();
    for (const event of ["refresh", "visibilitychange"]) addEventListener(event, load, { signal: stop.signal });
    void load();
    return () => {
      latest++;
      clearTimeout(timer);
      stop.abort();
    };
  }, [name, JSON.stringify(fields)]);
  return live;
}
