import type { IncomingMessage } from "node:http";
import { z } from "zod";
import { WayfareError } from "../../../base/errors.ts";
import { bearerTokenOf } from "../../access/admission.ts";
import { linkWith, Tokens } from "../../access/tokens.ts";
import type { Caller } from "../../game/addon-server.ts";
import { routerOf } from "../../http/addon-routes.ts";
import { createSite, listen } from "../../http/site.ts";
import type { Log } from "../../platform/log.ts";
import { readBody } from "../inspector/inspection.ts";
import { inspectorRoutes } from "../inspector/inspector.ts";
import { chunkAt } from "./replay-frame.ts";
import type { ReplayPlayer } from "./replay-player.ts";

const MAX_CHUNKS_AT_ONCE = 16;

const control = z
  .object({ playing: z.boolean(), speed: z.number().min(0.01).max(1000), tick: z.int(), step: z.int() })
  .partial();
const view = z.object({ at: z.object({ x: z.number(), y: z.number() }).optional() });
const chunks = z.array(z.object({ x: z.int32(), y: z.int32() })).max(MAX_CHUNKS_AT_ONCE);

/** Serves a replay's page. A recording shows all that players did, so only the page's own files need no secret. */
export async function serveReplay(
  player: ReplayPlayer,
  host: string,
  port: number,
  log: Log,
): Promise<{ url: string; link: string; close(): Promise<void> }> {
  const [site, tokens] = await Promise.all([createSite(0), Tokens.open()]);
  const identify = async (request: IncomingMessage): Promise<Caller> => {
    if (await tokens.read(bearerTokenOf(request) ?? "")) return { account: "owner", isAdmin: true, isOwner: true };
    throw new WayfareError("forbidden", "It needs the owner's link that the command printed.");
  };
  const route = routerOf(site, identify, log);
  const post = (name: string, answer: (body: unknown) => unknown): void =>
    route({ method: "POST", path: `/replay/${name}`, handle: ({ body }) => answer(body) });
  site.get("/", (_request, reply) => reply.sendFile("replay.html"));
  post("control", (body) => player.control(readBody(control, body)));
  post("frame", (body) => player.frame(readBody(view, body).at));
  post("chunks", (body) => readBody(chunks, body).map(({ x, y }) => chunkAt(player.playback.zone, x, y)));
  inspectorRoutes((request) => player.playback.inspector.answer(request)).forEach(route);
  const url = await listen(site, host, port);
  return { url, link: linkWith(url, await tokens.issueOwnerSecret()), close: () => site.close() };
}
