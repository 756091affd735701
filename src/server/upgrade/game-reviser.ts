import { assert } from "../../base/assert.ts";
import { WayfareError } from "../../base/errors.ts";
import type { WorldDefinition } from "../game/world.ts";
import type { Reviser, Revision, RowSort } from "../store/revision.ts";
import type { GameInUse } from "../store/stored-game.ts";
import { Findings } from "./findings.ts";
import { fromStoredGame, type GameShape, shapeOf, toStoredGame } from "./game-shape.ts";
import { RowUpgrade } from "./row-upgrade.ts";
import { type Step, stepsSince } from "./steps.ts";

/** What a pass over the store began with, and what it found. */
export interface UpgradePass {
  stored: GameShape | undefined;
  steps: Step[];
  findings: Findings;
}

export interface ReviserOptions {
  /** With what the store holds now: whether to go over every row, only to note the game, or to leave it. */
  decide(found: GameInUse): "rows" | "note" | "leave";
  onProgress?(share: number): void;
}

export function tooOld(game: GameShape, stored: GameShape | undefined): WayfareError | undefined {
  if (!stored || stored.version <= game.version) return undefined;
  const message =
    `The world was stored by version ${stored.version} of the game, and this is version ${game.version}, which is older. ` +
    "Serve the later one, or restore a backup from before its migration. Nothing was changed.";
  return new WayfareError("game-too-old", message);
}

function sortsFor(steps: Step[]): RowSort[] {
  const wanted = (sort: RowSort, needs: (step: Step) => boolean): RowSort[] => (steps.some(needs) ? [sort] : []);
  return [
    ...(["zones", "transfers", "entities"] as const),
    ...wanted("states", (step) => step.has("service") || step.has("tracker") || step.renames.services.length > 0),
    ...wanted("calls", (step) => step.has("call")),
    ...wanted("entries", (step) => step.renames.maps.length > 0),
  ];
}

/** A reviser that brings a store to this game, and throws if it cannot. `survey` is there once it has begun. */
export function reviserFor(
  world: WorldDefinition,
  { decide, onProgress }: ReviserOptions,
): Reviser & { survey?: UpgradePass } {
  const game = shapeOf(world);
  let rows: RowUpgrade | undefined;
  const under = (): UpgradePass & { rows: RowUpgrade } => {
    assert(reviser.survey !== undefined && rows !== undefined, "a revision begins before it is given rows");
    return { ...reviser.survey, rows };
  };
  const each =
    <Row, Change>(sort: RowSort, upgrade: (rows: RowUpgrade, row: Row) => Change | undefined) =>
    (page: Row[]): Change[] => {
      const { findings, rows } = under();
      const changes = page.map((row) => upgrade(rows, row)).filter((change) => change !== undefined);
      return findings.change(sort, changes);
    };

  const reviser: Reviser & { survey?: UpgradePass } = {
    begin(found): Revision | undefined {
      const stored = found.game && fromStoredGame(found.game);
      const refusal = tooOld(game, stored);
      if (refusal) throw refusal;
      const decision = decide(found);
      reviser.survey = undefined;
      if (decision === "leave") return undefined;
      const steps = stepsSince(stored?.version ?? 1, world);
      reviser.survey = { stored, steps, findings: new Findings() };
      rows = new RowUpgrade({ ...reviser.survey, game }, world);
      return {
        game: toStoredGame(game),
        sorts: decision === "rows" ? sortsFor(steps) : [],
        zoneData: steps.some((step) => step.has("zone")),
        renames: steps.map(({ renames }) => renames),
        alone: decision === "rows",
      };
    },
    zones: each("zones", (rows, row) => rows.zone(row)),
    transfers: each("transfers", (rows, row) => rows.transfer(row)),
    entities: each("entities", (rows, row) => rows.entity(row)),
    states: each("states", (rows, row) => rows.state(row)),
    calls: each("calls", (rows, row) => rows.call(row)),
    entries: each("entries", (rows, row) => rows.entry(row)),
    progress: (share) => onProgress?.(share),
    end() {
      const { stored, findings, rows } = under();
      rows.checkRenames();
      const refusal = findings.refusal();
      if (refusal) throw refusal;
      if (game.version > (stored?.version ?? 1) && (stored || !rows.isEmpty)) return `before-version-${game.version}`;
      return findings.changed.size > 0 ? "before-last-change" : undefined;
    },
  };
  return reviser;
}
