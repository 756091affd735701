import type { Game } from "./join.ts";

/**
 * Returns the function that says a line. What is sent while the player changes maps, or while the connection is down,
 * reaches nobody, so a line is kept until a zone says that it has it.
 */
export function chatOutbox(game: Game): (text: string) => void {
  let unheard: { text: string; isOrphan?: boolean }[] = [];
  const say = (text: string): void => {
    unheard.push({ text });
    game.send("viewer/say", text);
  };
  game.onMessage("viewer/heard", (heard) => {
    const place = unheard.findIndex(({ text }) => text === heard);
    if (place >= 0) unheard.splice(place, 1);
  });
  game.on("welcome", () => {
    for (const line of unheard) line.isOrphan = true;
  });
  // By now the last zone's receipts have followed the player here.
  game.onMessage("viewer/welcome", () => {
    const orphans = unheard.filter(({ isOrphan }) => isOrphan);
    unheard = unheard.filter(({ isOrphan }) => !isOrphan);
    for (const { text } of orphans) say(text);
  });
  return say;
}
