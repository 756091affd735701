import { randomBytes, randomUUID } from "node:crypto";
import { link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type JWTPayload, jwtVerify, SignJWT } from "jose";
import { WayfareError } from "../../base/errors.ts";
import { invalid, requireNumber, requireText } from "../../base/validation.ts";
import type { Store } from "../store/store.ts";

const SECRET_BYTES = 32;
/** The name under which a database keeps the secret. */
export const STORED_SECRET = "secret";
const MAX_ACCOUNT_LENGTH = 128;
const GUEST_PREFIX = "guest:";
export const DEFAULT_TOKEN_DAYS = 30;
const SECONDS_A_DAY = 86_400;

export function newGuestAccount(): string {
  return `${GUEST_PREFIX}${randomUUID()}`;
}

export function isGuest(account: string): boolean {
  return account.startsWith(GUEST_PREFIX);
}

export function requireAccount(account: unknown): string {
  const name = requireText("An account's name", account, MAX_ACCOUNT_LENGTH);
  if (name === "") throw invalid("An account's name", "at least one character long", name);
  return name;
}

/** The secret is linked into place whole, so that two commands which start at once agree on it. */
async function makeSecret(folder: string, file: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const draft = `${file}.${randomUUID()}`;
  await writeFile(draft, randomBytes(SECRET_BYTES), { mode: 0o600, flush: true });
  try {
    await link(draft, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  } finally {
    await rm(draft);
  }
}

/** Makes one if the folder has none. */
export async function readSecret(folder: string): Promise<Uint8Array> {
  const file = join(folder, "secret");
  const secret = await readFile(file)
    .catch(() => makeSecret(folder, file).then(() => readFile(file)))
    .catch((cause: Error) => {
      const message = `Cannot use the data folder ${folder}: ${cause.message}. Name a folder that can be written.`;
      throw new WayfareError("bad-data-folder", message, { cause });
    });
  if (secret.length >= SECRET_BYTES) return secret;
  const message = `The secret in ${file} is shorter than ${SECRET_BYTES} bytes. Delete it, and a new one is made.`;
  throw new WayfareError("bad-data-folder", message);
}

/** Signs and checks the tokens that name an account. */
export class Tokens {
  private readonly secret: Uint8Array;

  private constructor(secret: Uint8Array) {
    this.secret = secret;
  }

  /** Without a folder to keep the secret in, tokens last only as long as the process. */
  static async open(folder?: string): Promise<Tokens> {
    return new Tokens(folder === undefined ? randomBytes(SECRET_BYTES) : await readSecret(folder));
  }

  /** The tokens of a cluster, whose nodes all take the secret that the first of them put in the store. */
  static async shared(store: Store): Promise<Tokens> {
    return new Tokens(await store.keepFirst(STORED_SECRET, new Uint8Array(randomBytes(SECRET_BYTES))));
  }

  /** `latestExpiry` is in seconds since 1970. */
  issue(account: string, days = DEFAULT_TOKEN_DAYS, latestExpiry = Infinity): Promise<string> {
    const lifetime = requireNumber("A token's days", days, { above: 0, max: 3650 }) * SECONDS_A_DAY;
    return new SignJWT()
      .setProtectedHeader({ alg: "HS256" })
      .setSubject(requireAccount(account))
      .setExpirationTime(Math.min(latestExpiry, Math.ceil(Date.now() / 1000 + lifetime)))
      .sign(this.secret);
  }

  /** Undefined if the token is not one of ours, or has expired. */
  async accountOf(token: string): Promise<string | undefined> {
    return (await this.claimsOf(token))?.sub;
  }

  /** In seconds since 1970. Undefined as for `accountOf`. */
  async expiryOf(token: string): Promise<number | undefined> {
    return (await this.claimsOf(token))?.exp;
  }

  private claimsOf(token: string): Promise<JWTPayload | undefined> {
    return jwtVerify(token, this.secret, { algorithms: ["HS256"] }).then(
      ({ payload }) => payload,
      () => undefined,
    );
  }
}
