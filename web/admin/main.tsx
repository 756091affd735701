import { type JSX, render } from "preact";
import { ask } from "../net/ask.ts";
import { givenToken, keepToken, keptToken } from "../net/token.ts";
import { App } from "./app.tsx";
import { Field } from "./confirmation.tsx";

function SignIn({ trouble }: { trouble: string | undefined }): JSX.Element {
  return (
    <form
      class="card sign-in"
      onSubmit={(event) => {
        event.preventDefault();
        const typed = String(new FormData(event.currentTarget).get("token"));
        void start(typed.trim().replace(/^.*#token=/, ""));
      }}
    >
      <h1>Operate this world</h1>
      <p class="note">
        The server prints the owner's link as it starts, and <code>wayfare admin page</code> prints a new one.
      </p>
      <Field label="The owner's link, or an admin's token">
        <input name="token" type="password" required autocomplete="off" />
      </Field>
      {trouble && (
        <p class="trouble" role="alert">
          {trouble}
        </p>
      )}
      <button type="submit" class="primary">
        Sign in
      </button>
    </form>
  );
}

function signOut(trouble?: string): void {
  keepToken(undefined);
  render(<SignIn trouble={trouble} />, document.body);
}

/** With no token it asks all the same, since a cookie or this machine's address may make an admin. */
async function start(token: string | undefined): Promise<void> {
  keepToken(token);
  try {
    render(<App who={await ask<string>("admin/api/me", undefined)} signOut={signOut} />, document.body);
  } catch (error) {
    render(<SignIn trouble={token && (error as Error).message} />, document.body);
  }
}

void start(givenToken ?? keptToken());
