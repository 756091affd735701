import { z } from "zod";
import { bearerTokenOf } from "../../access/admission.ts";
import { linkWith, Tokens } from "../../access/tokens.ts";
import { createSite, listen } from "../../http/site.ts";
import { DEFAULT_HOST } from "../../server-options.ts";
import { readBody } from "../inspector/inspection.ts";
import { OWN_ROUTE, serveInspector } from "../inspector/inspector-routes.ts";
import { chunkAt } from "./scene.ts";
import type { Theatre } from "./theatre.ts";

const MAX_CHUNKS_AT_ONCE = 16;

const control = z
  .object({ playing: z.boolean(), speed: z.number().min(0.01).max(1000), tick: z.int(), step: z.int() })
  .partial();
const view = z.object({ at: z.object({ x: z.number(), y: z.number() }).optional() });
const chunks = z.array(z.object({ x: z.int32(), y: z.int32() })).max(MAX_CHUNKS_AT_ONCE);

/** Serves a replay's page. A recording shows all that players did, so only the page's own files need no secret. */
export async function serveReplay(
  theatre: Theatre,
  port: number,
): Promise<{ url: string; link: string; close(): Promise<void> }> {
  const [site, tokens] = await Promise.all([createSite(0), Tokens.open()]);
  site.addHook("onRequest", async ({ raw, routeOptions }, reply) => {
    if (routeOptions.url === "/" || routeOptions.url === "/*" || (await tokens.read(bearerTokenOf(raw) ?? ""))) return;
    await reply.code(403).send({ code: "forbidden", message: "It needs the owner's link that the command printed." });
  });
  site.get("/", (_request, reply) => reply.sendFile("replay.html"));
  site.post("/replay/control", OWN_ROUTE, async ({ body }) => {
    theatre.control(readBody(control, body));
    return {};
  });
  site.post("/replay/scene", OWN_ROUTE, async ({ body }) => theatre.scene(readBody(view, body).at));
  site.post("/replay/chunks", OWN_ROUTE, async ({ body }) =>
    readBody(chunks, body).map(({ x, y }) => chunkAt(theatre.playback.zone, x, y)),
  );
  serveInspector(site, async () => (request) => theatre.playback.inspector.answer(request));
  const url = await listen(site, DEFAULT_HOST, port);
  return { url, link: linkWith(url, await tokens.issueOwnerSecret()), close: () => site.close() };
}
