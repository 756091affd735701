import type { VNode } from "preact";
import { hasToken } from "./session.ts";

interface SignInProps {
  trouble: string | undefined;
  /** Without a token, the last one is tried again. */
  onToken(token?: string): void;
}

export function SignIn({ trouble, onToken }: SignInProps): VNode {
  const submit = (event: Event): void => {
    event.preventDefault();
    onToken(
      String(new FormData(event.target as HTMLFormElement).get("token"))
        .trim()
        .replace(/^.*#token=/, ""),
    );
  };
  return (
    <main class="sign-in">
      <img src={new URL("../icon.svg", import.meta.url).href} alt="" width="64" />
      <h1>Companion</h1>
      <p class="hint">
        In the game, open <b>Map</b> and then <b>Phone</b>, and scan the code. Or paste the link or key that you were
        given.
      </p>
      {trouble && <p role="alert">{trouble}</p>}
      <form class="bar" onSubmit={submit}>
        <input
          name="token"
          type="password"
          aria-label="Link or key"
          placeholder="Link or key"
          autocomplete="off"
          pattern="\s*[!-~]+\s*"
          required
        />
        <button type="submit" class="primary">
          Sign in
        </button>
      </form>
      {hasToken() && (
        <button type="button" onClick={() => onToken()}>
          Try the last account
        </button>
      )}
    </main>
  );
}
