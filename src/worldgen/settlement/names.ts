import type { Random } from "../../base/random.ts";
import { shuffled } from "../land/noise.ts";

const words = (text: string): readonly string[] => text.split(" ");

const TOWN_STARTS = words(
  "Alder Ash Barrow Black Bram Briar Cold Crow Dun Elder Elm Fair Fern Glen Hart Haw Hazel High Holly King Lang Lark " +
    "Marl Mill Nether Oak Otter Raven Red Rush Salt Stan Stone Swan Thorn Wend Whit Willow Win Yar",
);
const TOWN_ENDS = words(
  "borough bourne bury by combe dale field gate ham haven holm ley mere stead stow ton wick worth",
);
const DEN_STARTS = words(
  "Ashen Bitter Bleak Bone Broken Dark Fang Gloom Gnarled Grey Grim Howling Hungry Lone Moon Mossy Night Old Shadow Wolf",
);
const DEN_ENDS = words("Burrow Cairn Cleft Crag Delve Den Hollow Lair Pit Rocks Scar Thicket Tor Warren");

/** `count` different pairs of a start and an end. There must be that many. */
function drawNames(starts: readonly string[], ends: readonly string[], count: number, random: Random): string[] {
  const names = starts.flatMap((start) => ends.map((end) => start + end));
  return shuffled(names, random).slice(0, count);
}

export function townNames(count: number, random: Random): string[] {
  return drawNames(TOWN_STARTS, TOWN_ENDS, count, random);
}

export function denNames(count: number, random: Random): string[] {
  const ends = DEN_ENDS.map((end) => ` ${end}`);
  return drawNames(DEN_STARTS, ends, count, random);
}
