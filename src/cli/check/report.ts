import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { show } from "../../base/errors.ts";
import { hasCode } from "../../server/cluster/requests.ts";
import { bundleGame } from "../../server/game/game-file.ts";
import { loadGame } from "../../server/game/game-source.ts";
import { MIGRATION_HOOKS, type Migration } from "../../server/game/migration.ts";
import type { WorldDefinition } from "../../server/game/world.ts";
import { UnknownNeighbours } from "../../server/game/world-checks.ts";
import { rehearseOn } from "../../server/store/rehearse.ts";
import { worldFileIn } from "../../server/store/sqlite/data-folder.ts";
import { reviserFor, type UpgradePass } from "../../server/upgrade/game-reviser.ts";
import { differences, shapeOf, shortcomings } from "../../server/upgrade/game-shape.ts";
import { checkPortals } from "../../server/upgrade/portal-check.ts";
import { progressBar } from "../terminal.ts";

interface StoreFlags {
  data: string;
  database?: string;
}

interface Report {
  lines: string[];
  isSound: boolean;
}

function describeMigration(version: number, migration: Migration): string {
  const pairs = (names: object = {}): string[] =>
    Object.entries(names).flatMap(([from, to]) =>
      typeof to === "string" ? `${show(from)} to ${show(to)}` : pairs(to).map((pair) => `${pair} of ${show(from)}`),
    );
  const renames = Object.entries(migration.renamed ?? {}).map(
    ([sort, names]) => `renames ${sort} ${pairs(names).join(", ")}`,
  );
  const hooks = MIGRATION_HOOKS.filter((hook) => migration[hook]).map((hook) => `runs on every ${hook}`);
  return `Migration ${version} ${[...renames, ...hooks].join("; ") || "does nothing"}.`;
}

function describeSurvey(world: WorldDefinition, { stored, steps, findings }: UpgradePass, isShared: boolean): string[] {
  const game = shapeOf(world);
  const changes = stored ? differences(game, stored) : [];
  const waits = stored && (stored.version < game.version || shortcomings(game, stored).length > 0);
  const refused = findings.obstacles.size > 0;
  return [
    `The stored world is at version ${stored?.version ?? 1}, and the game is version ${game.version}.`,
    ...(changes.length > 0 ? [`They differ in ${changes.join(", ")}.`] : []),
    ...steps.map(({ version }) => describeMigration(version, world.migrations?.[version] ?? {})),
    ...(refused ? [] : [`A start would migrate ${findings.tally || "nothing"}.`]),
    ...(isShared && waits ? ["It would take over only when every host of the stored game has stopped."] : []),
    ...findings.warnings.map((warning) => `warning: ${warning}`),
    ...(refused ? ["A start would be refused:", ...findings.complaints] : ["All that is stored fits."]),
  ];
}

async function checkStore(world: WorldDefinition, { data, database }: StoreFlags): Promise<Report> {
  if (database === undefined && !existsSync(worldFileIn(data))) {
    const text = `There is no stored world in ${resolve(data)}, so nothing would be migrated. --data names another folder.`;
    return { lines: [text], isSound: true };
  }
  const showProgress = progressBar();
  const onProgress = (share: number): void => showProgress("Reading the stored world", share);
  const reviser = reviserFor(world, { decide: () => "rows", onProgress });
  try {
    await rehearseOn(database === undefined ? { data } : { database }, reviser);
  } catch (error) {
    if (hasCode(error, "game-too-old")) return { lines: [(error as Error).message], isSound: false };
    if (!hasCode(error, "field-mismatch") && !hasCode(error, "migration-failed")) throw error;
  } finally {
    onProgress(1);
  }
  const survey = reviser.survey as UpgradePass;
  return {
    lines: describeSurvey(world, survey, database !== undefined),
    isSound: survey.findings.obstacles.size === 0,
  };
}

export async function checkGame(file: string, flags: StoreFlags): Promise<Report> {
  const world = await loadGame(await bundleGame(file)).catch((error: unknown) => {
    if (error instanceof UnknownNeighbours) return error.world;
    throw error;
  });
  const store = await checkStore(world, flags);
  const { faults, portals } = await checkPortals(world, progressBar());
  const verdict =
    faults.length > 0 ? faults : [`Every map starts, and every portal leads somewhere: ${portals} checked.`];
  return { lines: [...store.lines, "", ...verdict], isSound: store.isSound && faults.length === 0 };
}
