import { render } from "preact";
import { ignoreDoubleTaps } from "../input/double-taps.ts";
import { tellTrouble } from "../ui/troubles.ts";
import { App } from "./app.tsx";
import { hasToken, signIn } from "./session.ts";
import { SignIn } from "./sign-in.tsx";

function askToSignIn(error: (Error & { code?: string }) | undefined, tried: boolean): void {
  const trouble = error && (tried || error.code !== "unauthorized") ? tellTrouble(error) : undefined;
  render(<SignIn trouble={trouble} onToken={start} />, document.body);
}

async function start(typed?: string): Promise<void> {
  const tried = typed !== undefined || location.hash !== "" || hasToken();
  try {
    const session = await signIn(typed);
    document.title = `${session.title} companion`;
    render(<App key={session} session={session} onRefused={(error) => askToSignIn(error, true)} />, document.body);
  } catch (error) {
    askToSignIn(error as Error, tried);
  }
}

// A code that is scanned while the page is open changes only what follows the #.
addEventListener("hashchange", () => start());
ignoreDoubleTaps();
void start();
