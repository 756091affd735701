import type { Part } from "../part.ts";

const COLOURS = ["Amber", "Ashen", "Azure", "Copper", "Dusky", "Golden", "Hazel", "Ivory", "Jade", "Russet", "Sable"];
const BIRDS = ["Crane", "Finch", "Heron", "Kite", "Lark", "Owl", "Plover", "Rook", "Swift", "Teal", "Thrush", "Wren"];

export const names: Part = {
  join({ zone, character }) {
    const pick = (words: string[]): string => words[Math.floor(zone.random() * words.length)];
    if (character.get("name") === "") character.set("name", `${pick(COLOURS)} ${pick(BIRDS)}`);
  },
};
