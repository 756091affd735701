// The page of `wayfare replay --view`. It asks for each scene, and so shows exact places, also while paused.
import type { ReplayScene } from "wayfare/server";
import { Herds } from "../creatures/herds.ts";
import { Landscape } from "../ground/landscape.ts";
import { Pointer } from "../input/pointer.ts";
import { offerInspector } from "../inspector/offer.ts";
import { ask } from "../net/ask.ts";
import { givenToken, keepToken } from "../net/token.ts";
import { CameraRig } from "../scene/camera-rig.ts";
import { Marks } from "../scene/marks.ts";
import { Stage, wantsFineDrawing } from "../scene/stage.ts";
import { byId } from "../ui/dom.ts";
import { drawCurtain } from "../ui/notices.ts";
import { Cast } from "./cast.ts";
import { ChunkFeed } from "./chunk-feed.ts";
import { Deck } from "./deck.ts";
import { TitleCard } from "./title-card.ts";

/** Between one scene and the asking for the next. */
const PLAYING_MS = 25;
const PAUSED_MS = 100;

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

async function watch(): Promise<void> {
  if (givenToken) keepToken(givenToken);
  let scene = await ask<ReplayScene>("replay/scene", {});
  const canvas = byId<HTMLCanvasElement>("world");
  const fine = wantsFineDrawing();
  const stage = new Stage(canvas, fine);
  const landscape = new Landscape();
  const { survey } = landscape;
  const rig = new CameraRig(survey, canvas);
  const [herds, marks, feed] = [new Herds(survey, fine), new Marks(survey), new ChunkFeed(landscape)];
  const [cast, deck, card] = [new Cast(), new Deck(), new TitleCard(rig)];
  const inspector = offerInspector({ scene: stage.scene, rig, survey, pointer: new Pointer(canvas, rig), world: cast });
  stage.scene.add(landscape.group, herds.group, marks.group);
  stage.fadeAt(scene.radius);
  new ResizeObserver(() => stage.resize(rig.camera)).observe(canvas);
  stage.resize(rig.camera);
  rig.update(scene.centre, Infinity);

  let [lastMs, seconds] = [performance.now(), 0];
  function draw(): void {
    const elapsedMs = performance.now() - lastMs;
    const { followed } = card;
    lastMs += elapsedMs;
    if (scene.playing) seconds += (elapsedMs / 1000) * Math.min(scene.speed, 2);
    cast.update(elapsedMs / 1000);
    rig.update(followed && (cast.entities.get(followed.id) ?? followed), elapsedMs / 1000);
    canvas.ariaBusy = String(!(landscape.update(rig, Math.min(Math.max(elapsedMs * 0.5, 4), 500)) && feed.complete));
    herds.update(cast, rig, seconds);
    marks.begin(rig.focus, rig.camera.position.distanceTo(rig.focus), seconds);
    for (const player of scene.players)
      marks.creature(player === followed ? "driven" : "owned", cast.entities.get(player.id) ?? player);
    marks.end();
    inspector.update();
    stage.draw(rig.camera, rig.focus, seconds);
    requestAnimationFrame(draw);
  }

  async function followScenes(): Promise<never> {
    for (;;) {
      cast.take(scene);
      deck.show(scene);
      card.show(scene);
      await pause(scene.playing ? PLAYING_MS : PAUSED_MS);
      scene = await ask<ReplayScene>("replay/scene", { at: { x: rig.focus.x, y: rig.focus.z } });
    }
  }

  async function followTerrain(): Promise<never> {
    for (;;) {
      await feed.follow(scene.chunks);
      if (feed.complete) await pause(PAUSED_MS);
    }
  }

  drawCurtain(undefined);
  requestAnimationFrame(draw);
  await Promise.all([followScenes(), followTerrain()]);
}

watch().catch((error: Error) =>
  drawCurtain(
    `No replay answers: ${error.message} Start one with "wayfare replay FILE GAME --view", and open its link.`,
  ),
);
