import { WayfareError } from "../../base/errors.ts";

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Stands for a host that is left out, as before a socket's folder. A URL with a user or a port must have one. */
const NO_HOST = "no-host.invalid";

/** The parts of a URL, decoded but for `path`. */
interface UrlParts {
  protocol: string;
  /** With its port. */
  host: string;
  hostname: string;
  port: string;
  path: string;
  user: string;
  password: string;
  query: [name: string, value: string][];
}

/** Where a database or a broker is. Printing or logging it shows no password. */
export class ServiceUrl {
  /** Scheme, host, port and path. */
  readonly shown: string;
  /** A `#` field, because loggers and `console` print those that are merely `private`. */
  readonly #url: URL;

  /** Its errors never quote `text`: in a URL that cannot be read, the password cannot be told from the rest. */
  constructor(name: string, text: string, schemes: readonly string[]) {
    const whole = text.trim().replace(/^(\w+:\/\/(?:[^/?#]*@)?)(?=(:\d+)?([/?]|$))/, `$1${NO_HOST}`);
    // Here a "+" is a plus, and not a space as in a form.
    const url = URL.canParse(whole) ? new URL(whole.replace(/(?<=\?.*)\+/g, "%2B")) : undefined;
    // A bare "/", "?" or "#" in a password ends the host early, and the rest of the password would be shown.
    const isCutShort = url && (url.hash !== "" || /@/.test(url.pathname) || /^[^=]*@/.test(url.search));
    if (!url || isCutShort || !schemes.includes(url.protocol.slice(0, -1))) {
      throw new WayfareError(
        "invalid-argument",
        `${name} must be a URL such as ${schemes[0]}://user:password@host:port. In a password, write / as %2F, ? as %3F and # as %23.`,
      );
    }
    this.#url = url;
    const { host, query } = this.reveal();
    const elsewhere = new Map(query).get("host");
    this.shown = `${url.protocol}//${host}${url.pathname}${elsewhere ? `?host=${elsewhere}` : ""}`;
  }

  /** The parts that a client needs. Never log them. */
  reveal(): UrlParts {
    const { protocol, host, hostname, port, pathname, username, password, searchParams } = this.#url;
    return {
      protocol,
      host: host.replace(NO_HOST, ""),
      hostname: decode(hostname.replace(NO_HOST, "").replace(/^\[(.*)]$/, "$1")),
      port,
      path: pathname,
      user: decode(username),
      password: decode(password),
      query: [...searchParams],
    };
  }

  /**
   * What a client's error says, with any password taken out. The error itself may hold one, so it is not passed on.
   * The system and PostgreSQL never repeat a password, and hiding the words of theirs that match one would give it away.
   */
  describe(error: unknown): string {
    const { message, code, syscall, severity } = (error ?? {}) as Partial<NodeJS.ErrnoException & { severity: string }>;
    const { password, searchParams } = this.#url;
    const secrets = syscall || severity ? [] : [password, decode(password), searchParams.get("password") ?? ""];
    const asWord = (secret: string): RegExp =>
      new RegExp(`(?<![a-z\\d])${secret.replace(/[^\w]/g, "\\$&")}(?![a-z\\d])`, "g");
    const reason = message || code || "the connection was closed";
    return secrets.filter(Boolean).reduce((text, secret) => text.replace(asWord(secret), "***"), reason);
  }
}
