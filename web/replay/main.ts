// The page of `wayfare replay --view`. It asks for each frame, and so shows exact places, also while paused.
import type { ReplayFrame } from "wayfare/server";
import { CreatureRenderer } from "../creatures/creature-renderer.ts";
import { TerrainRenderer } from "../ground/terrain-renderer.ts";
import { Pointer } from "../input/pointer.ts";
import { addInspectorButton } from "../inspector/inspector-button.ts";
import { ask } from "../net/ask.ts";
import { givenToken, keepToken } from "../net/token.ts";
import { CameraRig } from "../scene/camera-rig.ts";
import { Marks } from "../scene/marks.ts";
import { SceneRenderer, wantsFineDrawing } from "../scene/scene-renderer.ts";
import { byId } from "../ui/dom.ts";
import { showSplash } from "../ui/notices.ts";
import { ChunkFeed } from "./chunk-feed.ts";
import { PlaybackControls } from "./playback-controls.ts";
import { ReplayEntities } from "./replay-entities.ts";
import { TitleCard } from "./title-card.ts";

/** Between one frame and the asking for the next. */
const PLAYING_MS = 25;
const PAUSED_MS = 100;

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

async function watch(): Promise<void> {
  if (givenToken) keepToken(givenToken);
  let frame = await ask<ReplayFrame>("replay/frame", {});
  const canvas = byId<HTMLCanvasElement>("world");
  const fine = wantsFineDrawing();
  const sceneRenderer = new SceneRenderer(canvas, fine);
  const terrainRenderer = new TerrainRenderer();
  const { heightField } = terrainRenderer;
  const rig = new CameraRig(heightField, canvas);
  const [creatureRenderer, marks, feed] = [
    new CreatureRenderer(heightField, fine),
    new Marks(heightField),
    new ChunkFeed(terrainRenderer),
  ];
  const [bodies, controls, card] = [new ReplayEntities(), new PlaybackControls(), new TitleCard(rig)];
  const inspector = addInspectorButton({
    scene: sceneRenderer.scene,
    rig,
    heightField,
    pointer: new Pointer(canvas, rig),
    world: bodies,
  });
  sceneRenderer.scene.add(terrainRenderer.group, creatureRenderer.group, marks.group);
  sceneRenderer.fadeAt(frame.radius);
  new ResizeObserver(() => sceneRenderer.resize(rig.camera)).observe(canvas);
  sceneRenderer.resize(rig.camera);
  rig.update(frame.centre, Infinity);

  let [lastMs, seconds] = [performance.now(), 0];
  function draw(): void {
    const elapsedMs = performance.now() - lastMs;
    const { followed } = card;
    lastMs += elapsedMs;
    if (frame.playing) seconds += (elapsedMs / 1000) * Math.min(frame.speed, 2);
    bodies.update(elapsedMs / 1000);
    rig.update(followed && (bodies.entities.get(followed.id) ?? followed), elapsedMs / 1000);
    canvas.ariaBusy = String(
      !(terrainRenderer.update(rig, Math.min(Math.max(elapsedMs * 0.5, 4), 500)) && feed.complete),
    );
    creatureRenderer.update(bodies, rig, seconds);
    marks.begin(rig.focus, rig.camera.position.distanceTo(rig.focus), seconds);
    for (const player of frame.players)
      marks.creature(player === followed ? "driven" : "owned", bodies.entities.get(player.id) ?? player);
    marks.end();
    inspector.update();
    sceneRenderer.draw(rig.camera, rig.focus, seconds);
    requestAnimationFrame(draw);
  }

  async function followFrames(): Promise<never> {
    for (;;) {
      bodies.take(frame);
      controls.show(frame);
      card.show(frame);
      await pause(frame.playing ? PLAYING_MS : PAUSED_MS);
      frame = await ask<ReplayFrame>("replay/frame", { at: { x: rig.focus.x, y: rig.focus.z } });
    }
  }

  async function followTerrain(): Promise<never> {
    for (;;) {
      await feed.follow(frame.chunks);
      if (feed.complete) await pause(PAUSED_MS);
    }
  }

  showSplash(undefined);
  requestAnimationFrame(draw);
  await Promise.all([followFrames(), followTerrain()]);
}

watch().catch((error: Error) =>
  showSplash(
    `No replay answers: ${error.message} Start one with "wayfare replay FILE GAME --view", and open its link.`,
  ),
);
