// Wildlands: a generated land with towns, wolves, a dungeon and flying castles. Run it with `npm start`.
import { defineWorld } from "wayfare/server";
import { hostile, kinds } from "./kinds.ts";
import { barrow } from "./maps/barrow.ts";
import { isle } from "./maps/isle.ts";
import { wildlands } from "./maps/wildlands.ts";
import type { Part } from "./part.ts";
import { castle } from "./parts/castle.ts";
import { chatService, say } from "./parts/chat.ts";
import { combat } from "./parts/combat.ts";
import { company } from "./parts/company.ts";
import { death } from "./parts/death.ts";
import { duel } from "./parts/duel.ts";
import { dungeon } from "./parts/dungeon.ts";
import { ferry } from "./parts/ferry.ts";
import { flight } from "./parts/flight.ts";
import { frost } from "./parts/frost.ts";
import { groupService, groups } from "./parts/groups.ts";
import { guide } from "./parts/guide.ts";
import { loot } from "./parts/loot.ts";
import { mileage, mileageTracker } from "./parts/mileage.ts";
import { mount } from "./parts/mount.ts";
import { names } from "./parts/names.ts";
import { pets } from "./parts/pets.ts";
import { quest } from "./parts/quest.ts";
import { recall } from "./parts/recall.ts";
import { shield } from "./parts/shield.ts";

/** In the order of their buttons and journal lines. */
const parts: Part[] = [
  names,
  guide,
  combat,
  shield,
  death,
  frost,
  recall,
  pets,
  mount,
  quest,
  duel,
  dungeon,
  castle,
  flight,
  ferry,
  mileage,
  loot,
  company,
  groups,
];

export default defineWorld({
  title: "Wildlands",
  kinds,
  hostile,
  maps: { wildlands, barrow, isle },
  newAccount: { map: "wildlands", kind: "wayfarer" },
  services: { chat: chatService, groups: groupService },
  tracker: mileageTracker,
  onStart(zone, ground, players, realm) {
    for (const part of parts) part.start?.({ zone, ground, players, realm });
  },
  onJoin: (player) => Promise.all(parts.map((part) => part.join?.(player))),
  viewer: {
    actions: (player) => (player.character.dead ? [] : parts.flatMap((part) => part.actions?.(player) ?? [])),
    journal: (player) => parts.flatMap((part) => part.journal?.(player) ?? []),
    onChat: say,
  },
});
