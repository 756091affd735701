// A map of voxels, apart from the others, in which a miner digs a tunnel and follows it in.
import { VoxelTerrain } from "../../src/index.ts";
import type { MapDefinition } from "../../src/server/game/world.ts";
import type { Trial } from "../trial.ts";

/** Metres. It crosses a chunk's border. */
const LENGTH = 40;
const [TUNNEL_Z, SURFACE_Z] = [2, 8];

/** `isCurrent` tells whether the run that is starting has the lease. `promised.dug` is what `saved` has acknowledged. */
export function mineOf(trial: Trial, promised: { dug: number }, isCurrent: () => boolean): MapDefinition {
  return {
    load,
    boot: true,
    onCreate: (zone) => zone.spawn("miner", { at: { x: 0.5, y: 0.5 } }),
    onStart(zone, ground) {
      const { terrain, hollow } = ground as ReturnType<typeof load>;
      const [miner] = zone.entities("miner");
      const dug = (zone.data.dug as number | undefined) ?? 0;
      const open = Array.from({ length: dug }, (_, x) => zone.terrain.cellsAt(x, 1)[0].height === TUNNEL_Z);
      if ((isCurrent() && dug < promised.dug) || open.includes(false) || miner.z !== (dug > 0 ? TUNNEL_Z : SURFACE_Z))
        trial.fail(
          "nothing-lost",
          `The tunnel was saved ${promised.dug} m long, and is ${open} with the miner at ${miner.z}.`,
        );
      if (dug > 0) trial.count("tunnel restored");

      zone.every(700, () => {
        const x = (zone.data.dug as number | undefined) ?? 0;
        if (trial.phase !== "storm" || x === LENGTH) return;
        hollow.add(x);
        terrain.blocksChanged(x, 1);
        miner.teleport({ x: x + 0.5, y: 1.5, z: TUNNEL_Z });
        zone.data.dug = x + 1;
        if (trial.dice.chance(0.5))
          zone.saved().then(() => Object.assign(promised, { dug: Math.max(promised.dug, x + 1) }), trial.blame);
      });
    },
  };
}

/** The blocks are solid again in each process, so only the store can bring the tunnel back. */
function load(): { terrain: VoxelTerrain; hollow: Set<number> } {
  const hollow = new Set<number>();
  const isHollow = (x: number, y: number, z: number): boolean =>
    y === 1 && hollow.has(x) && z >= TUNNEL_Z && z < TUNNEL_Z + 3;
  const terrain = VoxelTerrain.fromBlocks({
    bounds: { x: 0, y: 0, width: LENGTH, height: 3 },
    maxZ: SURFACE_Z + 3,
    blockAt: (x, y, z) => (z >= SURFACE_Z || isHollow(x, y, z) ? "air" : "solid"),
  });
  return { terrain, hollow };
}
