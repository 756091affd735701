import { afterAll, expect, test } from "vitest";
import { faultsOf, launchBrowser, untilDrawn } from "../support/browser.ts";
import { folderWith, serve } from "../support/command.ts";

const GAME = `
import { Terrain } from "wayfare";
import { defineWorld } from "wayfare/server";
const health = { type: "integer", initial: 10 };
export default defineWorld({
  kinds: { player: { speed: 5 }, boss: { speed: 1, fields: { name: { type: "text", initial: "<i>Ogre" }, health, maxHealth: health } } },
  maps: { cave: { load: () => ({ terrain: Terrain.flat(20, 20), dark: true }), onCreate: (zone) => zone.spawn("boss", { at: { x: 13, y: 10 } }) } },
  newAccount: { map: "cave", kind: "player" },
  services: { chat: { state: () => ({}), on: { say: ({ broadcast }, text) => broadcast("viewer/chat", { from: "Me", text }) } } },
  viewer: {
    actions({ zone, character }) {
      const [boss] = zone.entities("boss");
      const run = () => {
        boss.set("health", boss.get("health") - 4);
        character.setTimer("smite", 500_000);
      };
      return [{ label: "Smite", key: "q", waitMs: character.timerLeftMs("smite"), run }];
    },
    journal: ({ character }) => [{ text: "Reach the corner", done: character.x < 3, at: { x: 2.5, y: 2.5 } }],
    onChat: ({ realm }, text) => realm.call("chat", "say", text),
  },
});`;

const browser = await launchBrowser();
afterAll(() => browser.close());

test("a game's chat, actions, health bars and journal work in the viewer, and its text stays text", async () => {
  const server = await serve(folderWith({ "game.ts": GAME }), ["game.ts"]);
  const page = await browser.newPage({ viewport: { width: 800, height: 560 } });
  page.setDefaultTimeout(60_000);
  const faults = faultsOf(page);
  await page.goto(server.link);
  await untilDrawn(page);
  await page.locator(".plate", { hasText: "<i>Ogre" }).waitFor();

  // The line holds the keys that steer and smite.
  await page.keyboard.press("Enter");
  await page.keyboard.type("<b>dq\n");
  await page.locator("#chat-lines p", { hasText: "Me <b>dq" }).waitFor();
  expect(await page.isEnabled("#actions button")).toBe(true);
  expect(await page.textContent("#owned small")).toBe("at 10, 10");

  await page.keyboard.press("KeyQ");
  await page.locator("#actions button:disabled", { hasText: /^\d+ sSmite$/ }).waitFor();
  await page.locator('.plate .bar[style*="--health: 60%"]').waitFor();

  await page.click("#journal .task:not(.done) button");
  await page.locator("#journal .done").waitFor();
  expect(faults).toEqual([]);
});
