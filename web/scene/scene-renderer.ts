import {
  type Camera,
  DirectionalLight,
  Fog,
  HemisphereLight,
  type PerspectiveCamera,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import { uniforms } from "./materials.ts";

const DAY = { haze: 0xc3dbe6, sun: 0xfff0d2, sky: 0xcfe2ff };
const LAMPLIGHT = { haze: 0x0d0b14, sun: 0xdca468, sky: 0x565c8c };
const TO_SUN = new Vector3(-0.55, 0.7, 0.46).normalize();
const SHADOW_TEXELS = 2048;

/** Whether WebGL runs on the processor, where shadows and smooth edges cost more than all the rest. */
function drawsInSoftware(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2");
  const info = gl?.getExtension("WEBGL_debug_renderer_info");
  const name = info ? String(gl?.getParameter(info.UNMASKED_RENDERER_WEBGL)) : "";
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return /swiftshader|llvmpipe|software|basic render/i.test(name);
}

/** As `?quality=` says, or else by what draws. */
export function wantsFineDrawing(): boolean {
  const quality = new URLSearchParams(location.search).get("quality");
  return quality === null ? !drawsInSoftware() : quality === "high";
}

/** The renderer, the light and the air. In the scene, X is Wayfare's x, Y is up and Z is Wayfare's y. */
export class SceneRenderer {
  readonly scene = new Scene();
  private readonly renderer: WebGLRenderer;
  private readonly sun = new DirectionalLight(DAY.sun, 2.3);
  private readonly sky = new HemisphereLight(DAY.sky, 0x9a8f76, 1.5);
  private readonly fog = new Fog(DAY.haze, 130, 195);

  constructor(canvas: HTMLCanvasElement, fine: boolean) {
    this.renderer = new WebGLRenderer({ canvas, antialias: fine, powerPreference: "high-performance" });
    this.renderer.setPixelRatio(fine ? Math.min(devicePixelRatio, 2) : 1);
    this.renderer.shadowMap.enabled = fine;
    this.sun.castShadow = fine;
    this.sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
    this.sun.shadow.radius = 2;
    this.scene.background = this.fog.color;
    this.scene.fog = this.fog;
    this.scene.add(this.sun, this.sun.target, this.sky);
  }

  setDark(dark: boolean): void {
    const { haze, sun, sky } = dark ? LAMPLIGHT : DAY;
    this.fog.color.set(haze);
    this.sun.color.set(sun);
    this.sky.color.set(sky);
  }

  /** Hides the edge of what the server sends, which is `radius` metres from the focus. */
  fadeAt(radius: number): void {
    this.fog.near = radius * 0.68;
    this.fog.far = radius * 0.97;
  }

  resize(camera: PerspectiveCamera): void {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    this.renderer.setSize(clientWidth, clientHeight, false);
    camera.aspect = clientWidth / Math.max(clientHeight, 1);
    camera.updateProjectionMatrix();
  }

  draw(camera: Camera, focus: Vector3, seconds: number): void {
    const distance = camera.position.distanceTo(focus);
    uniforms.seconds.value = seconds;
    uniforms.focus.value.set(0, 0, -distance);
    this.aimSun(focus, Math.ceil(distance / 16) * 16 + 8);
    this.renderer.render(this.scene, camera);
  }

  /** Shadows cover `reach` metres round the focus. They move by whole texels, or their edges would crawl. */
  private aimSun(focus: Vector3, reach: number): void {
    const { shadow, target } = this.sun;
    const texel = (2 * reach) / SHADOW_TEXELS;
    const facing = shadow.camera.quaternion;
    target.position.copy(focus).applyQuaternion(facing.clone().invert());
    target.position.divideScalar(texel).round().multiplyScalar(texel).applyQuaternion(facing);
    this.sun.position.copy(target.position).addScaledVector(TO_SUN, 300);
    Object.assign(shadow.camera, { left: -reach, right: reach, top: reach, bottom: -reach, near: 50, far: 550 });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = 2.5 * texel;
  }
}
