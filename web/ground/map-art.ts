// Dresses the viewer's terrain in the looks of whichever map the player is on.
import { type CompanionClient, createCompanion } from "wayfare/companion";
import { fetchArt, tellMissing } from "../art/map-art.ts";
import type { Game } from "../net/join.ts";
import type { CameraRig } from "../scene/camera-rig.ts";
import { notify } from "../ui/notices.ts";
import type { Art } from "./height-field.ts";
import type { TerrainRenderer } from "./terrain-renderer.ts";

/** Those of the last few maps are kept, since players go in and out of doors. */
const KEPT_MAPS = 4;
const RETRY_MS = 5000;
/** A level that has not come after this long is said to be on its way. */
const SLOW_MS = 2000;

interface Looks {
  art?: Art;
  missing: string[];
}

async function fetchLooks(api: CompanionClient, map: string, onLevel: () => void): Promise<Looks> {
  const { fetchLevel, ...looks } = await fetchArt(api, map);
  if (fetchLevel) onLevel();
  const file = await fetchLevel?.();
  if (!file) return looks;
  const { readLevelMesh } = await import("./level-mesh.ts");
  const { scene, missing } = await readLevelMesh(file);
  return { art: { kind: "mesh", scene }, missing };
}

export function followMapArt(game: Game, terrainRenderer: TerrainRenderer, rig: CameraRig): void {
  const api = createCompanion(new URL(".", location.href).href, { token: () => game.token });
  const kept = new Map<string, Promise<Looks>>();
  const told = new Set<string>();
  /** The maps whose GLB is on its way. */
  const coming = new Set<string>();
  let [current, wasDiamond] = ["", false];

  function wear(map: string, { art, missing }: Looks): void {
    if (map !== current) return;
    terrainRenderer.dress(art);
    // From there, an isometric map looks as it does in its editor.
    const isDiamond = art?.kind === "tiles" && art.isDiamond;
    if (isDiamond !== wasDiamond) rig.bearing = isDiamond ? Math.PI / 4 : 0;
    wasDiamond = isDiamond;
    if (missing.length > 0 && !told.has(map)) notify(tellMissing(missing));
    told.add(map);
  }

  /** Its cells would be drawn as a meadow that is nothing like it, so a level is waited for however long it takes. */
  function awaitLevel(map: string): void {
    coming.add(map);
    if (map === current) terrainRenderer.hold(Infinity);
    setTimeout(() => map === current && coming.has(map) && notify("The level is still loading."), SLOW_MS);
  }

  function fetchAndWear(map: string): void {
    if (coming.has(map)) awaitLevel(map);
    const fetched = kept.get(map) ?? fetchLooks(api, map, () => awaitLevel(map)).finally(() => coming.delete(map));
    kept.delete(map);
    kept.set(map, fetched);
    if (kept.size > KEPT_MAPS) kept.delete(kept.keys().next().value as string);
    fetched.then(
      (art) => wear(map, art),
      () => {
        kept.delete(map);
        if (map === current) terrainRenderer.dress(undefined);
        setTimeout(() => map === current && fetchAndWear(map), RETRY_MS);
      },
    );
  }

  // A server that restarts may have read its map anew.
  game.on("status", () => game.status === "reconnecting" && kept.clear());
  game.on("welcome", () => terrainRenderer.hold());
  game.onMessage("viewer/welcome", ({ map, hasArt }) => {
    current = map;
    if (hasArt) fetchAndWear(map);
    else wear(map, { missing: [] });
  });
}
