// Finds the ways in which a map may have marked what blocks.

import { show } from "../../base/errors.ts";
import { foldName, isTrue, nameMatcher, wordsOf } from "../input/names.ts";
import type { CollisionRule, Properties } from "../load-options.ts";
import { listLines, MapOptionError, type SpellOptions } from "../map-error.ts";
import { groundNamed } from "./named-ground.ts";
import { type EnginePreset, PRESET_PROPERTIES } from "./presets.ts";
import { type Selection, select } from "./rules.ts";
import { countTiles, objectLayersOf, type Sheet, type SheetTile, type TileLayer, tileLayersOf } from "./sheet.ts";

export interface Candidate {
  collision: CollisionRule | CollisionRule[] | EnginePreset;
  description: string;
  /** False for a mere possibility, which is offered but never taken unasked. */
  likely: boolean;
}

const BLOCKING_WORD =
  /^(collisions?|collides?|colliders?|collidables?|colliding|solids?|walls?|obstacles?|blocked|blocking|blockers?|impassable|unwalkable|barriers?)$/;
/** Words that as often name what is merely drawn. */
const WEAK_WORD = /^walls?$/;
const NEGATION = /^(no|non|not|ignore|without)$/;
/** A layer painted with few different tiles may be using them as codes, not all of which block. */
const MOST_CODES = 8;
/** Of each kind. Every name tried takes a pass over the layers and objects. */
const MOST_NAMES = 100;

function soundsBlocking(name: string): boolean {
  const words = wordsOf(name);
  return words.some((word) => BLOCKING_WORD.test(word)) && !words.some((word) => NEGATION.test(word));
}

function soundsWeak(name: string): boolean {
  return !wordsOf(name).some((word) => BLOCKING_WORD.test(word) && !WEAK_WORD.test(word));
}

/** Whether the name is that of marks for the program, as "Collision" is and "Walls" is not. */
export function isPlainlyCollision(name: string): boolean {
  return soundsBlocking(name) && !soundsWeak(name);
}

function distinct(names: string[]): string[] {
  return [...new Map(names.filter(Boolean).map((name) => [foldName(name), name.trim()])).values()];
}

function trueNames(all: Properties[]): string[] {
  return distinct(all.flatMap((properties) => Object.keys(properties).filter((name) => isTrue(properties[name]))));
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

function describeRule(rule: CollisionRule): string {
  if ("layer" in rule)
    return `${rule.tileIds ? `tile ${rule.tileIds.join(", ")} of ` : ""}the layer ${show(rule.layer)}`;
  if ("layerProperty" in rule) return `layers with the property ${show(rule.layerProperty)}`;
  if ("tileProperty" in rule) return `tiles with the property ${show(rule.tileProperty)}`;
  if ("tileShapes" in rule)
    return rule.tileShapes === "exact" ? "tiles' collision shapes" : "tiles with collision shapes";
  if ("objectLayer" in rule) return `objects on the layer ${show(rule.objectLayer)}`;
  if ("objectType" in rule) return `objects of the class ${show(rule.objectType)}`;
  return `${rule.values ? `value ${rule.values.join(", ")}` : "every value but 0"} of ${show(rule.intGrid)}`;
}

export function describeRules(rules: CollisionRule[]): string {
  const layers = rules.flatMap((rule) => ("layer" in rule && !rule.tileIds ? [show(rule.layer)] : []));
  if (layers.length > 1 && layers.length === rules.length) return `the layers ${layers.join(", ")}`;
  return rules.map(describeRule).join(" and ");
}

/** What a sheet holds, counted once for all the rules that are tried on it. */
export class SheetCensus {
  readonly sheet: Sheet;
  private readonly counts = new Map<TileLayer, Map<SheetTile, number>>();

  constructor(sheet: Sheet) {
    this.sheet = sheet;
  }

  tilesOn(layer: TileLayer): Map<SheetTile, number> {
    const counts = this.counts.get(layer) ?? countTiles(layer);
    this.counts.set(layer, counts);
    return counts;
  }

  /** The tiles that are picked, layer by layer. */
  picked({ layers, takes }: Selection): { layer: TileLayer; tile: SheetTile; count: number }[] {
    return layers.flatMap((layer) =>
      [...this.tilesOn(layer)].filter(([tile]) => takes(tile)).map(([tile, count]) => ({ layer, tile, count })),
    );
  }

  /** Such as "12 tiles and 1 object". Empty where nothing is picked. */
  sizeOf(selections: Selection[]): string {
    const tiles = selections.flatMap((each) => this.picked(each)).reduce((sum, { count }) => sum + count, 0);
    const objects = selections.reduce((sum, each) => sum + each.objects.length, 0);
    return [tiles > 0 && counted(tiles, "tile"), objects > 0 && counted(objects, "object")]
      .filter(Boolean)
      .join(" and ");
  }

  /** Whether any tileset of the map has a property whose name matches. */
  knowsProperty(pattern: string): boolean {
    const matches = nameMatcher(pattern);
    const tilesets = new Set(tileLayersOf(this.sheet).map((layer) => layer.known));
    return [...tilesets].some((tiles) => tiles.some((tile) => Object.keys(tile.properties).some(matches)));
  }
}

/** Rules that are meant together. */
interface Proposal {
  rules: CollisionRule[];
  likely: boolean;
}

/** The names that sound blocking make one proposal together. Each of the others is a possibility. */
function byName(names: string[], toRule: (name: string) => CollisionRule): Proposal[] {
  const blocking = names.filter(soundsBlocking);
  const strong = blocking.filter((name) => !soundsWeak(name));
  const chosen = new Set(strong.length > 0 ? strong : blocking);
  const others = names.filter((name) => !chosen.has(name)).slice(0, MOST_NAMES);
  return [
    { rules: [...chosen].slice(0, MOST_NAMES).map(toRule), likely: chosen.size <= MOST_NAMES },
    ...others.map((name) => ({ rules: [toRule(name)], likely: false })),
  ];
}

function proposeCodes(survey: SheetCensus, layer: TileLayer): Proposal[] {
  const tiles = [...survey.tilesOn(layer).keys()].filter((tile) => layer.kind === "tiles" || tile.id !== 0);
  const ids = [...new Set(tiles.map(({ id }) => id))].filter(Number.isInteger).sort((a, b) => a - b);
  if (layer.kind === "tiles") {
    const coded = ids.length > 1 && ids.length <= MOST_CODES && soundsBlocking(layer.name);
    const likely = tiles.every(({ tileset }) => isPlainlyCollision(tileset));
    return coded ? ids.map((id) => ({ rules: [{ layer: layer.name, tileIds: [id] }], likely })) : [];
  }
  const only = (values: number[], likely: boolean): Proposal => ({ rules: [{ intGrid: layer.name, values }], likely });
  const walls = layer.known.filter(({ type }) => soundsBlocking(type)).map(({ id }) => id);
  const alone = tileLayersOf(survey.sheet).every((other) => other.kind !== "intGrid" || other.name === layer.name);
  const likely = walls.length === 0 && (soundsBlocking(layer.name) || alone) && survey.sheet.format === "ldtk";
  // Water and lava are what their names say, so the choice is among the rest.
  const rest = ids.filter((id) => !layer.known.some((tile) => tile.id === id && groundNamed(tile)));
  const isMixed = survey.sheet.format === "ldtk" && rest.length > 0 && rest.length < ids.length;
  const choices = isMixed ? rest : ids;
  return [
    ...(walls.length > 0 ? [only(walls, true)] : []),
    ...(isMixed ? [only(rest, likely)] : []),
    // Where −1 is the background, all but 0 would be the wrong way round.
    ...(ids.includes(-1) ? [] : [{ rules: [{ intGrid: layer.name }], likely: likely && !isMixed }]),
    ...(choices.length > 1 ? choices.slice(0, MOST_CODES).map((id) => only([id], likely)) : []),
  ];
}

/**
 * In Phaser a property says which tiles collide, and shapes on those same tiles say how. They are one convention, so
 * the shapes join the property's rules, where they pick anything more.
 */
function withTileShapes(survey: SheetCensus, byProperty: Proposal[]): Proposal[] {
  const [property, ...others] = byProperty;
  const shapes: CollisionRule = { tileShapes: "whole-tile" };
  const tilesOf = (rules: CollisionRule[]): SheetTile[] =>
    rules
      .map((rule) => select(survey.sheet, rule))
      .flatMap((each) => [...survey.picked(each), ...each.objects].flatMap(({ tile }) => tile ?? []));
  const colliding = new Set(property.likely ? tilesOf(property.rules) : []);
  const shaped = tilesOf([shapes]);
  if (!shaped.some((tile) => colliding.has(tile))) return [...byProperty, { rules: [shapes], likely: true }];
  const rules = shaped.every((tile) => colliding.has(tile)) ? property.rules : [...property.rules, shapes];
  return [{ rules, likely: true }, ...others, { rules: [shapes], likely: false }];
}

function propose(survey: SheetCensus): Proposal[] {
  const { sheet } = survey;
  const layers = tileLayersOf(sheet);
  const objectLayers = objectLayersOf(sheet);
  const objects = objectLayers.flatMap((layer) => layer.objects);
  const placed = layers.flatMap((layer) => [...survey.tilesOn(layer).keys()]);
  const tileProperties = [...placed, ...objects.filter(({ tile }) => tile)].map(({ properties }) => properties);
  const names = (items: { name: string }[]): string[] => distinct(items.map(({ name }) => name));
  const byLayerName = new Map(layers.toReversed().map((layer) => [foldName(layer.name), layer]));
  // In LDtk, entities called "Wall" or tile layers called "Walls" are art; IntGrids are what marks collision.
  const marked = layers.some(({ kind }) => kind === "intGrid");
  const drawn = [
    ...byName(trueNames(sheet.layers.map(({ properties }) => properties)), (layerProperty) => ({ layerProperty })),
    ...byName(names(layers.filter(({ kind }) => kind === "tiles")), (layer) => ({ layer })),
    ...byName(names(objectLayers), (objectLayer) => ({ objectLayer })),
    ...byName(distinct(objects.map(({ type }) => type)), (objectType) => ({ objectType })),
    ...withTileShapes(
      survey,
      byName(trueNames(tileProperties), (tileProperty) => ({ tileProperty })),
    ),
  ];
  return [
    ...drawn.map(({ rules, likely }) => ({ rules, likely: likely && !marked })),
    ...[...byLayerName.values()].slice(0, MOST_NAMES).flatMap((layer) => proposeCodes(survey, layer)),
  ];
}

function presetFor(survey: SheetCensus): EnginePreset | undefined {
  if (survey.knowsProperty(PRESET_PROPERTIES["grid-engine"])) return "grid-engine";
  return survey.knowsProperty(PRESET_PROPERTIES.rpgjs) && survey.knowsProperty("z") ? "rpgjs" : undefined;
}

/** Every convention that picks something, likely ones first. Those that pick the very same things count once. */
export function findCandidates(survey: SheetCensus): Candidate[] {
  const preset = presetFor(survey);
  const ofPreset = nameMatcher(preset ? PRESET_PROPERTIES[preset] : "");
  const isPartOfPreset = (rule: CollisionRule): boolean =>
    "tileShapes" in rule || ("tileProperty" in rule && ofPreset(rule.tileProperty));
  const candidates: Candidate[] = preset
    ? [{ collision: preset, description: `the ${preset} preset`, likely: true }]
    : [];
  const numbers = new Map<object, number>();
  const numberOf = (thing: object): number => numbers.get(thing) ?? numbers.set(thing, numbers.size).size - 1;
  const seen = new Set<string>();
  for (const { rules, likely } of propose(survey).sort((a, b) => Number(b.likely) - Number(a.likely))) {
    const selections = rules.map((rule) => select(survey.sheet, rule));
    const picks = selections.flatMap((selection) => [
      ...survey.picked(selection).map(({ layer, tile }) => `${numberOf(layer)}:${numberOf(tile)}`),
      ...selection.objects.map((object) => String(numberOf(object))),
    ]);
    const key = [...new Set(picks)].sort().join();
    if (picks.length === 0 || seen.has(key)) continue;
    seen.add(key);
    candidates.push({
      collision: rules.length === 1 ? rules[0] : rules,
      description: `${describeRules(rules)} (${survey.sizeOf(selections)})`,
      likely: likely && !(preset && rules.every(isPartOfPreset)),
    });
  }
  return candidates.sort((a, b) => Number(b.likely) - Number(a.likely));
}

export function listCandidates(candidates: Candidate[], spell: SpellOptions): string {
  return listLines(candidates.map(({ collision, description }) => `${spell({ collision })}   for ${description}`));
}

/** The one likely convention. */
export function detect(survey: SheetCensus): Candidate {
  const candidates = findCandidates(survey);
  const likely = candidates.filter((candidate) => candidate.likely);
  if (likely.length === 1) return likely[0];
  const { file } = survey.sheet;
  if (likely.length > 1) {
    const cause = `${file} marks what blocks in more than one way. Pass one of these, or several rules together:`;
    throw new MapOptionError("ambiguous-collision", (spell) => cause + listCandidates(likely, spell));
  }
  throw new MapOptionError("no-collision", (spell) => {
    const open = `Pass ${spell({ collision: "none" })} if nothing does`;
    const others = candidates.length > 0 ? `, or one of these:${listCandidates(candidates, spell)}` : ".";
    return `Nothing in ${file} is plainly marked as blocking. ${open}${others}`;
  });
}
