import { WayfareError } from "../../base/errors.ts";

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Where a database or a broker is. Printing or logging it shows no password. */
export class ServiceUrl {
  /** Scheme, host, port and path. */
  readonly shown: string;
  /** A `#` field, because loggers and `console` print those that are merely `private`. */
  readonly #url: URL;

  /** Its errors never quote `text`: in a URL that cannot be read, the password cannot be told from the rest. */
  constructor(name: string, text: string, schemes: readonly string[]) {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    // A bare "/", "?" or "#" in a password ends the host early, and the rest of the password would be shown.
    const isCutShort = url && (url.hash !== "" || /@/.test(url.pathname) || /^[^=]*@/.test(url.search));
    if (!url || isCutShort || !schemes.includes(url.protocol.slice(0, -1))) {
      throw new WayfareError(
        "invalid-argument",
        `${name} must be a URL such as ${schemes[0]}://user:password@host:port. In a password, write / as %2F, ? as %3F and # as %23.`,
      );
    }
    this.#url = url;
    this.shown = `${url.protocol}//${url.host}${url.pathname}`;
  }

  /** The parts that a client needs. Never log them. */
  reveal(): { href: string; protocol: string; host: string; user: string; password: string } {
    const { href, protocol, host, username, password } = this.#url;
    return { href, protocol, host, user: decode(username), password: decode(password) };
  }

  /** What a client's error says, with any password taken out. The error itself may hold one, so it is not passed on. */
  describe(error: unknown): string {
    const { message, code } = (error ?? {}) as Partial<NodeJS.ErrnoException>;
    const { password, searchParams } = this.#url;
    const secrets = [password, decode(password), searchParams.get("password")];
    const reason = message || code || "the connection was closed";
    return secrets.reduce<string>((text, secret) => (secret ? text.replaceAll(secret, "***") : text), reason);
  }
}
