import { WayfareError } from "../../base/errors.ts";

function decode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The hosts are read apart from the rest, since `URL` takes neither several nor none. */
const HOSTS = /^(\w+:\/\/(?:[^/?#]*@)?)([^/?#]*)/;
const HOST_AND_PORT = /^(?:\[([^\]]+)]|([^:[\]\s]*))(?::(\d*))?$/;

/** The parts of a URL, decoded. */
interface UrlParts {
  protocol: string;
  /** As written, with its port. */
  host: string;
  /** One for each part of `host` between commas. What is left out is empty. */
  servers: { host: string; port: string }[];
  /** The path, without its slash. */
  name: string;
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
  private readonly hosts: string;

  /** Its errors never quote `text`: in a URL that cannot be read, the password cannot be told from the rest. */
  constructor(name: string, text: string, schemes: readonly string[]) {
    const [start, , hosts = ""] = HOSTS.exec(text.trim()) ?? [];
    this.hosts = hosts;
    const whole = text.trim().replace(HOSTS, "$1host");
    const hasHosts = start && hosts.split(",").every((host) => HOST_AND_PORT.test(host));
    // Here a "+" is a plus, and not a space as in a form.
    const url = hasHosts && URL.canParse(whole) ? new URL(whole.replace(/(?<=\?.*)\+/g, "%2B")) : undefined;
    // A bare "/", "?" or "#" in a password ends the host early, and the rest of the password would be shown.
    const isCutShort = url && (url.hash !== "" || /@/.test(url.pathname) || /^[^=]*@/.test(url.search));
    if (!url || isCutShort || !schemes.includes(url.protocol.slice(0, -1))) {
      throw new WayfareError(
        "invalid-argument",
        `${name} must be a URL such as ${schemes[0]}://user:password@host:port. In a password, write / as %2F, ? as %3F and # as %23.`,
      );
    }
    this.#url = url;
    const elsewhere = [...url.searchParams].filter(([name]) => /^(host|hostaddr|port|dbname)$/.test(name));
    const query = elsewhere.map((pair) => pair.join("=")).join("&");
    this.shown = `${url.protocol}//${this.hosts}${url.pathname}${query && `?${query}`}`;
  }

  /** The parts that a client needs. Never log them. */
  reveal(): UrlParts {
    const { protocol, pathname, username, password, searchParams } = this.#url;
    return {
      protocol,
      host: this.hosts,
      servers: this.hosts.split(",").map((server) => {
        const [, address, host = address, port = ""] = HOST_AND_PORT.exec(server) ?? [];
        return { host: decode(host), port };
      }),
      name: decode(pathname.slice(1)),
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
