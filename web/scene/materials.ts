import {
  DoubleSide,
  type Material,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Texture,
  Vector3,
  Vector4,
} from "three";

/** What every material shares. The renderer sets them once a frame. */
export const uniforms = {
  seconds: { value: 0 },
  /** The point that the camera looks at, in view space. */
  focus: { value: new Vector3() },
  /** The disc of the `Cutaway`. */
  cut: { value: new Vector4(0, 0, 0, 0) },
};

interface Patch {
  declarations?: string;
  /** May change `transformed`, the vertex in the model's space. */
  vertex?: string;
  /** May change `diffuseColor`. */
  fragment?: string;
  /** Whether it is left out where it hides the player. */
  cutAway?: boolean;
  /** What the fragment can read as `picture`. */
  picture?: Texture;
}

const CUT_AWAY = `
  vec3 sight = inScene - cameraPosition;
  vec2 onDisc = cameraPosition.xz + sight.xz * (cut.y - cameraPosition.y) / sight.y;
  if (inScene.y > cut.y && distance(onDisc, cut.xz) < cut.w) discard;`;

/** Fog thickens away from the focus and not from the camera, so that it hides the edge of the view at any zoom. */
export function patch<Patched extends Material>(material: Patched, changes: Patch): Patched {
  const { declarations = "", vertex = "", fragment = "", cutAway, picture } = changes;
  const shared = "uniform float seconds; uniform vec3 focus; varying vec2 ground; varying vec3 inScene;";
  // An instance is cut away whole, by where its feet are.
  const place = `ground = position.xz;
    #ifdef USE_INSTANCING
      inScene = (modelMatrix * instanceMatrix[3]).xyz;
    #else
      inScene = (modelMatrix * vec4(position, 1.0)).xyz;
    #endif
  `;
  material.customProgramCacheKey = () => `${vertex}${fragment}${cutAway}`;
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, uniforms, picture && { picture: { value: picture } });
    shader.vertexShader = `${shared}${declarations}\n${shader.vertexShader}`
      .replace("#include <begin_vertex>", `$&\n${place}${vertex}`)
      .replace("#include <fog_vertex>", "vFogDepth = distance(mvPosition.xyz, focus);");
    shader.fragmentShader = `${shared}uniform vec4 cut; uniform sampler2D picture;\n${shader.fragmentShader}`.replace(
      "#include <color_fragment>",
      `$&\n${cutAway ? CUT_AWAY : ""}${fragment}`,
    );
  };
  return material;
}

export function landMaterial(cutAway = false): Material {
  // Trees are open underneath, so both sides of a face must cast shadows.
  return patch(new MeshLambertMaterial({ vertexColors: true, shadowSide: DoubleSide }), { cutAway });
}

/** For one chunk of land, `metres` a side, with a picture laid over it. Where that is clear, the land's colours show. */
export function picturedMaterial(picture: Texture, metres: number): Material {
  const fragment = `
    vec4 drawn = texture2D(picture, ground / ${metres.toFixed(1)});
    // On a cliff it would be drawn out into stripes.
    float level = step(0.2, abs(normalize(cross(dFdx(inScene), dFdy(inScene))).y));
    diffuseColor.rgb = mix(diffuseColor.rgb, drawn.rgb, drawn.a * level);`;
  return patch(new MeshLambertMaterial({ vertexColors: true }), { fragment, picture });
}

/** Where a solid is cut open, its dark inside stands for the face of the cut. */
export function voxelMaterial(): Material {
  const fragment = "if (!gl_FrontFacing) diffuseColor.rgb = vec3(0.03);";
  return patch(new MeshLambertMaterial({ vertexColors: true, side: DoubleSide }), { fragment, cutAway: true });
}

/** A vertex's red channel holds the depth. Every wave fits a whole number of times into a chunk, so no seams show. */
export function waterMaterial(): Material {
  const fragment = `
    float depth = vColor.r;
    vec2 turn = ground * (6.2831853 / 32.0);
    float wave = sin(turn.x * 5.0 + turn.y * 9.0 + seconds * 1.1 + 2.0 * sin(turn.x * 3.0 - seconds * 0.4))
      * sin(turn.x * 7.0 - turn.y * 4.0 - seconds * 0.8 + 1.5 * sin(turn.y * 2.0 + seconds * 0.3));
    vec3 body = mix(vec3(0.13, 0.52, 0.52), vec3(0.025, 0.19, 0.40), smoothstep(0.0, 2.6, depth));
    float foam = 1.0 - smoothstep(0.04, 0.2, depth + wave * 0.05);
    float glint = smoothstep(0.8, 0.95, wave) * 0.07 + wave * 0.012;
    diffuseColor = vec4(mix(body + glint, vec3(0.85, 0.95, 0.95), foam * 0.6), mix(0.62, 0.93, min(depth / 2.0, 1.0)));`;
  return patch(new MeshBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }), { fragment });
}

/**
 * Animates all creatures of a kind on the GPU. A vertex's `joint` is its pivot (x, y), how far it swings and whether it spins;
 * an instance's `gait` is its phase, its vigour from 0 to 1 (or −1 to lie dead), and how high it bounces.
 */
export function creatureMaterial(): Material {
  const vertex = `
    float angle = joint.z * gait.y * sin(gait.x) - joint.w * gait.x * step(0.01, gait.y);
    vec2 arm = transformed.xy - joint.xy;
    transformed.xy = joint.xy + vec2(arm.x * cos(angle) - arm.y * sin(angle), arm.x * sin(angle) + arm.y * cos(angle));
    transformed.y *= 1.0 + 0.02 * (1.0 - gait.y) * sin(gait.x * 0.25);
    transformed.y += gait.z * gait.y * abs(cos(gait.x));
    if (gait.y < 0.0) transformed = vec3(position.x, position.z + 0.2, -position.y);`;
  const declarations = "attribute vec4 joint; attribute vec3 gait;";
  return patch(new MeshLambertMaterial({ vertexColors: true }), { declarations, vertex, cutAway: true });
}

/** A soft spot on the ground, for a square from −1 to 1. */
export function spotMaterial(): Material {
  const fragment = "diffuseColor.a *= 1.0 - smoothstep(0.35, 1.0, length(ground));";
  return patch(new MeshBasicMaterial({ color: 0x10202c, opacity: 0.34, transparent: true, depthWrite: false }), {
    fragment,
  });
}

/** For marks that must show through trees and walls. */
export function overlayMaterial(color: number, opacity = 1): MeshBasicMaterial {
  return new MeshBasicMaterial({ color, opacity, transparent: true, depthTest: false, fog: false });
}
