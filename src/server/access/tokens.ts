import { createHmac, randomBytes, randomUUID } from "node:crypto";
import { link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { compactVerify, decodeJwt, type JWTPayload, jwtVerify, SignJWT } from "jose";
import { WayfareError } from "../../base/errors.ts";
import { invalid, requireNumber, requireText } from "../../base/validation.ts";
import type { Store } from "../store/store.ts";

const SECRET_BYTES = 32;
/** The name under which a database keeps the secret. */
export const STORED_SECRET = "secret";
const MAX_ACCOUNT_LENGTH = 128;
const GUEST_PREFIX = "guest:";
export const DEFAULT_TOKEN_DAYS = 30;
/** Shorter than a token's life, since the link is printed, and a supervisor may keep what is printed. */
export const OWNER_DAYS = 7;
const SECONDS_A_DAY = 86_400;
/** Joins an owner's secret to the token of the guest who is to have its power. No JWT holds one. */
const LENT_TO = "~";

/** What a token says. Times are in seconds since 1970. */
export interface TokenContents {
  /** The secret of an owner's link names none. */
  account: string | undefined;
  expiry: number;
  /** 0 if it does not say. */
  issuedAt: number;
  paired: boolean;
  /** Set while its bearer is the server's owner. */
  ownerUntil: number | undefined;
}

/** Times are in seconds since 1970. */
interface TokenTerms {
  latestExpiry?: number;
  ownerUntil?: number;
  paired?: true;
  issuedAt?: number;
}

type GuestStore = Pick<Store, "keepGuest">;

function inDays(days: number): number {
  return Math.ceil(Date.now() / 1000 + requireNumber("A token's days", days, { above: 0, max: 3650 }) * SECONDS_A_DAY);
}

/** The secret follows the #, which a browser puts in no request and no Referer. */
export function linkWith(url: string, token: string): string {
  return `${url}/#token=${token}`;
}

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
  /** Tells this world from others at the same address. It is no secret, and every token has it as its `kid`. */
  readonly worldId: string;
  private readonly secret: Uint8Array;
  private readonly guestStore: GuestStore | undefined;

  private constructor(secret: Uint8Array, guestStore?: GuestStore) {
    this.secret = secret;
    this.guestStore = guestStore;
    this.worldId = createHmac("sha256", secret).update("world id").digest("base64url").slice(0, 12);
  }

  /** Without a folder to keep the secret in, tokens last only as long as the process. */
  static async open(folder?: string): Promise<Tokens> {
    return new Tokens(folder === undefined ? randomBytes(SECRET_BYTES) : await readSecret(folder));
  }

  /** The tokens of a cluster, whose nodes all take the secret that the first of them put in the store. */
  static async shared(store: Store): Promise<Tokens> {
    return new Tokens(await store.keepFirst(STORED_SECRET, new Uint8Array(randomBytes(SECRET_BYTES))));
  }

  /** Gives tokens that tell the store how long each guest can come back, so that it sweeps those who cannot. */
  keepingGuestsIn(store: GuestStore): Tokens {
    return new Tokens(this.secret, store);
  }

  /** Keeps a guest's account from being swept for so long. No other account ever is. */
  async keepAccount(account: string, days: number): Promise<void> {
    if (isGuest(account)) await this.guestStore?.keepGuest(account, days * SECONDS_A_DAY * 1000);
  }

  async issue(
    account: string,
    days = DEFAULT_TOKEN_DAYS,
    { latestExpiry = Infinity, ownerUntil, paired, issuedAt }: TokenTerms = {},
  ): Promise<string> {
    const [sub, exp] = [requireAccount(account), Math.min(latestExpiry, inDays(days))];
    await this.keepAccount(sub, (exp - Date.now() / 1000) / SECONDS_A_DAY);
    return this.sign({ sub, exp, owner: ownerUntil, paired, iat: issuedAt ?? Date.now() / 1000 });
  }

  /** The secret of an owner's link. Whoever joins with it becomes a new guest, whose token keeps the power until then. */
  issueOwnerSecret(days = OWNER_DAYS): Promise<string> {
    const exp = inDays(days);
    return this.sign({ exp, owner: exp });
  }

  /**
   * Undefined if the token is not one of ours, or has expired. `SECRET~TOKEN` makes the token's guest the owner, so that
   * a new link needs no new character. With any other token it is the secret alone.
   */
  async read(token: string): Promise<TokenContents | undefined> {
    const [first, second] = token.split(LENT_TO, 2);
    const contents = await this.verify(first);
    if (second === undefined) return contents;
    if (contents?.ownerUntil === undefined || contents.account !== undefined) return undefined;
    const guest = await this.verify(second);
    return guest && isGuest(guest.account ?? "") ? { ...guest, ownerUntil: contents.ownerUntil } : contents;
  }

  private verify(token: string): Promise<TokenContents | undefined> {
    return jwtVerify<{ exp: number; owner?: number; paired?: boolean }>(token, this.secret, {
      algorithms: ["HS256"],
    }).then(
      ({ payload: { sub, exp, iat = 0, paired = false, owner = 0 } }) => ({
        account: sub,
        expiry: exp,
        issuedAt: iat,
        paired,
        ownerUntil: owner > Date.now() / 1000 ? owner : undefined,
      }),
      () => undefined,
    );
  }

  /** Whether a token says that it is a guest's, and was signed by another world. */
  async isStrangersGuest(token: string): Promise<boolean> {
    return compactVerify(token, this.secret)
      .then(
        () => false,
        ({ code }) => code === "ERR_JWS_SIGNATURE_VERIFICATION_FAILED" && isGuest(String(decodeJwt(token).sub)),
      )
      .catch(() => false);
  }

  private sign(payload: JWTPayload): Promise<string> {
    return new SignJWT(payload).setProtectedHeader({ alg: "HS256", kid: this.worldId }).sign(this.secret);
  }
}
