// Chat is a service, so it reaches every map. A line that starts with "/g" goes to the speaker's group alone.
import { defineService } from "wayfare/server";
import type { Gamer } from "../part.ts";

const PAUSE_MS = 500;

export const chatService = defineService({
  state: () => ({}),
  on: { say: ({ broadcast }, line: { from: string; text: string }) => broadcast("viewer/chat", line) },
});

export function say({ realm, account, character, viewer }: Gamer, text: string): unknown {
  if (character.timerLeftMs("spoke") > 0) return viewer.notify("Not so fast");
  character.setTimer("spoke", PAUSE_MS);
  const from = character.get("name");
  if (!text.startsWith("/g ")) return realm.call("chat", "say", { from, text });
  if (!character.get("group")) return viewer.notify("You are in no group");
  return realm.call("groups", "say", { account, from, text: text.slice(3) });
}
