import { randomBytes } from "node:crypto";
import type { Server, Socket } from "node:net";
import { networkInterfaces } from "node:os";
import type { FastifyRequest } from "fastify";
import { z } from "zod";
import { ProblemError } from "../../../../companion/problem-error.ts";
import * as schemas from "../../../../companion/schemas.ts";
import { isLoopback } from "../../../access/provenance.ts";
import type { Api, ApiContext } from "./api-context.ts";

const PAIRING_MS = 120_000;
const CODE_BYTES = 16;

const tags = ["Account"];
const config = { rate: "pairingsPerMinute" } as const;

/** A phone cannot open "localhost". If the server listens on every address, this gives one that it can. */
function outerOrigin({ raw, protocol }: FastifyRequest): string | undefined {
  const bound = (raw.socket as Socket & { server?: Server }).server?.address();
  if (!isLoopback(raw) || typeof bound !== "object" || !bound || !["0.0.0.0", "::"].includes(bound.address)) return;
  const outer = Object.values(networkInterfaces())
    .flat()
    .find((face) => face?.family === "IPv4" && !face.internal);
  return outer && `${protocol}://${outer.address}:${bound.port}`;
}

export function addAccountRoutes(api: Api, context: ApiContext): void {
  const { title, maps, stationaryKinds, notebookStore, gate, pairedDays } = context;
  const preHandler = async (): Promise<void> => {
    if (pairedDays === 0) throw new ProblemError(403, "no-pairing", "This game does not pair devices.");
  };

  api.get(
    "/account",
    { schema: { tags, summary: "Whose token this is, and in which game", response: { 200: schemas.account } } },
    ({ account }) => ({ account, title, maps: maps.openMaps, stationaryKinds }),
  );

  api.post(
    "/pairings",
    {
      config,
      preHandler,
      schema: { tags, summary: "Make a code that signs in one other device", response: { 200: schemas.pairing } },
    },
    async (request) => {
      // A code ends in the expiry of the token that made it, or any token could renew itself for ever by pairing.
      // The store knows only the whole code, so one with another ending is worth nothing.
      const expiry = await gate.expiryOf(request.raw);
      const code = randomBytes(CODE_BYTES).toString("base64url") + (expiry === undefined ? "" : `.${expiry}`);
      await notebookStore.keepPairingCode(code, request.account, PAIRING_MS);
      // Tokens may have been revoked while the body was on its way. A later revocation deletes the code.
      await gate.identify(request.raw);
      return { code, expiresInMs: PAIRING_MS, origin: outerOrigin(request) };
    },
  );

  api.post(
    "/tokens",
    {
      config,
      preHandler,
      schema: {
        tags,
        summary: "Trade a pairing code for a token",
        security: [],
        body: z.strictObject({ code: z.string().max(4 * CODE_BYTES) }),
        response: { 200: schemas.grant },
      },
    },
    async ({ body }) => {
      const account = await notebookStore.redeemPairingCode(body.code);
      if (account === undefined)
        throw new ProblemError(401, "bad-code", "The code has been used, or has expired. Scan a new one.");
      const [, expiry = Infinity] = body.code.split(".");
      return {
        account,
        token: await gate.issuePairedToken(account, pairedDays, Number(expiry)),
      };
    },
  );
}
