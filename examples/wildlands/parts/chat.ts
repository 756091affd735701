// Chat is a service, so it reaches every map. A line that starts with "/g" goes to the speaker's group alone.
import { defineService } from "wayfare/server";
import type { Gamer } from "../part.ts";

/** Each line counts against its speaker for this long, and so many may count at once. */
const LINE_MS = 500;
const MOST_AT_ONCE = 10;

export const chatService = defineService({
  state: () => ({}),
  on: { say: ({ broadcast }, line: { from: string; text: string }) => broadcast("viewer/chat", line) },
});

export function say({ realm, account, character, viewer }: Gamer, text: string): unknown {
  const refuse = (why: string): void => viewer.notify(`${why}, so this was not said: ${text}`);
  const owedMs = character.timerLeftMs("spoke");
  if (owedMs >= MOST_AT_ONCE * LINE_MS) return refuse("That is too much at once");
  character.setTimer("spoke", owedMs + LINE_MS);
  const from = character.get("name");
  if (!text.startsWith("/")) return realm.call("chat", "say", { from, text });
  // A slip of the finger must not tell everyone what was meant for a few.
  const [, toGroup] = /^\/g(?:roup)?\s+(.+)/is.exec(text) ?? [];
  if (!toGroup) return refuse("A line for your group is /g, a space and your words");
  if (!character.get("group")) return refuse("You are in no group");
  return realm.call("groups", "say", { account, from, text: toGroup });
}
