// How the 3D view is lit: by one lamp that casts shadows, and by a dim room.
import { LOOKS } from "./meshes.js";

const PREAMBLE = `#version 300 es
precision highp float;
${Object.entries(LOOKS).map(([name, number]) => `const int ${name} = ${number};`).join("\n")}
`;

export const CORNER_SHADER = `${PREAMBLE}
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 ownNormal;
layout(location = 2) in vec4 ownPointAndLook;
layout(location = 3) in mat4 pose;
layout(location = 7) in vec3 ownColor;
uniform mat4 toScreen;
out vec3 place, normal, point;
flat out vec3 color;
flat out mat3 attitude;
flat out int look;

void main() {
  place = (pose * vec4(position, 1)).xyz;
  attitude = mat3(pose) / length(pose[0].xyz);
  normal = attitude * ownNormal;
  point = ownPointAndLook.xyz;
  look = int(ownPointAndLook.w);
  color = ownColor;
  gl_Position = toScreen * vec4(place, 1);
}`;

export const DEPTH_SHADER = `${PREAMBLE}void main() {}`;

const LIGHTING = `${PREAMBLE}
in vec3 place, normal, point;
flat in vec3 color;
flat in mat3 attitude;
flat in int look;
uniform highp sampler2DShadow shadows;
uniform mat4 toLamp;
uniform vec3 eye, lamp;
uniform float reach;
out vec4 pixel;

vec3 linear(vec3 shown) { return pow(shown, vec3(2.2)); }

// Bright light rolls off, as on film.
vec3 shown(vec3 light) { return pow(1.12 * (1.0 - exp(-1.5 * light)), vec3(1.0 / 2.2)); }

float inLight(vec3 n) {
  float texel = 1.0 / float(textureSize(shadows, 0).x), lit = 0.0;
  vec3 spot = 0.5 + 0.5 * (toLamp * vec4(place + n * 7.0 * reach * texel, 1)).xyz;
  if (any(greaterThan(abs(spot.xy - 0.5), vec2(0.5)))) return 1.0;
  for (int k = 0; k < 9; k++) {
    vec2 aside = 0.95 * sqrt(float(k)) * vec2(cos(2.4 * float(k)), sin(2.4 * float(k))) * texel;
    lit += textureLod(shadows, vec3(spot.xy + aside, min(spot.z - texel, 1.0)), 0.0);
  }
  return lit / 9.0;
}`;

export const WOOD_SHADER = `${LIGHTING}
uniform sampler2D picture, openness;
uniform vec3 floorColor, sky, middle;
uniform vec4 box;
uniform float height;

// Maple, with its rings along the board.
vec3 wood() {
  float wander = 2.5 * sin(point.y * 0.021 + point.x * 0.05) + 1.1 * sin(point.y * 0.057 + 1.7);
  float across = point.x + 2.0 * point.z + wander;
  float fine = sin(across * 3.1 + 2.0 * sin(across * 0.83)) * max(1.0 - fwidth(across), 0.0);
  float grain = 0.5 + 0.22 * sin(across * 0.37 + sin(across * 0.11) * 3.0) + 0.16 * fine;
  return mix(vec3(0.66, 0.46, 0.27), vec3(0.86, 0.69, 0.46), grain);
}

void main() {
  vec2 spot = (point.xy - box.xy) / (box.zw - box.xy);
  vec3 printed = texture(picture, spot).rgb, paint = wood();
  vec3 n = normalize(normal), toEye = normalize(eye - place);
  float open = 1.0; // the share of the room that is seen from here
  if (look == WOOD) open = point.z < 0.0 ? 0.4 * exp(0.04 * point.z) : 0.4 + 0.6 * point.z / height;
  if (look == PRINT) paint = mix(printed, vec3(0.3, 0.36, 0.85), 0.12);
  if (look == FLOOR) paint = mix(paint, printed, smoothstep(0.12, 0.2, distance(printed, floorColor)));
  if (look == CAP) paint = 0.85 * printed;
  if (look == FLOOR || look == CAP) open = mix(0.1, 1.0, textureLod(openness, spot, 0.0).r);
  if (look == PAINT || look == GLOW) paint = color;
  if (look == TABLE) paint = vec3(0.17, 0.2, 0.31);

  float lit = max(dot(n, lamp), 0.0) * inLight(n) * mix(0.55, 1.0, open);
  vec3 fromRoom = open * mix(vec3(0.26, 0.22, 0.2), vec3(0.34, 0.37, 0.47), 0.5 + 0.5 * n.z);
  vec3 light = linear(paint) * (fromRoom + lit * vec3(0.95, 0.85, 0.7));
  // A plunger's colour tells how far it is raised, and it lights up by that.
  if (look == CAP) light += color.r * (0.9 * linear(printed) + 0.06);
  if (look == STEM) light = mix(0.25 * light, vec3(1.6, 1.4, 1.0), color.r);
  if (look != TABLE) light += (look == PRINT ? 0.03 : 0.12) * lit * pow(max(dot(n, normalize(lamp + toEye)), 0.0), 40.0);

  pixel = vec4(look == GLOW ? paint : shown(light), 1);
  if (look == TABLE) pixel.rgb = mix(pixel.rgb, sky, smoothstep(0.4, 1.7, distance(place.xy, middle.xy) / reach));
}`;

export const GLASS_SHADER = `${LIGHTING}
const float INDEX = 1.5, TWIST = 2.3;

// What is seen in a direction: wood below, and above it the lamp and a window.
vec3 room(vec3 way, float lit) {
  vec3 window = normalize(vec3(0.9, 0.1, 0.55));
  vec3 around = mix(vec3(0.5, 0.32, 0.15), vec3(0.12, 0.16, 0.32), smoothstep(-0.25, 0.2, way.z));
  return around + 45.0 * lit * smoothstep(0.955, 0.985, dot(way, lamp)) + 7.0 * smoothstep(0.86, 0.92, dot(way, window));
}

// A point of the ball, as its distances along and from a twisted leaf through the middle.
vec2 fromLeaf(vec3 p) {
  float c = cos(TWIST * p.z), s = sin(TWIST * p.z);
  return vec2(c * p.x + s * p.y, c * p.y - s * p.x);
}

// The leaf's paint where a ray first meets it, and how much of it is there.
vec4 leaf(vec3 from, vec3 step, vec3 bright, vec3 dark) {
  vec4 seen = vec4(0);
  for (int k = 0; k < 8; k++, from += step) {
    float before = fromLeaf(from).y, after = fromLeaf(from + step).y;
    if (before * after > 0.0) continue;
    vec3 p = from + step * before / (before - after);
    float width = 0.42 * (1.0 - p.z * p.z), along = fromLeaf(p).x;
    float cover = (1.0 - seen.a) * smoothstep(0.0, 0.04, width - abs(along));
    float facing = 0.55 + 0.45 * abs(after - before) / length(step);
    seen += cover * vec4(facing * mix(dark, bright, smoothstep(-0.16, -0.1, along)), 1);
  }
  return seen;
}

void main() {
  if (look == SHADE) {
    pixel = vec4(0.03, 0.015, 0, 0.8 * pow(1.0 - smoothstep(0.1, 1.3, length(point.xy)), 1.5));
    return;
  }
  vec3 n = normalize(normal), toEye = normalize(eye - place);
  float facing = dot(n, toEye);
  if (look == CLEAR && facing < 0.0) discard;
  facing = max(facing, 0.0);
  // A ball shades half of itself, but light passes through it.
  float lit = inLight(n + 9.0 * lamp);
  vec3 tint = pow(linear(color), vec3(2.2)), ray = refract(-toEye, n, 1.0 / INDEX);
  // It is a lens: the wood shows through it upside down, and the lamp is focused on its far side.
  vec3 onward = refract(ray, -reflect(n, ray), INDEX);
  float focus = pow(max(dot(ray, -lamp), 0.0), 3.0) * smoothstep(0.6, -0.35, dot(n, lamp));
  bool isWhite = min(tint.r, min(tint.g, tint.b)) > 0.8;
  vec3 below = isWhite ? vec3(0.62, 0.5, 0.34) : vec3(0.6, 0.56, 0.52);
  vec3 behind = mix(below, vec3(0.03, 0.06, 0.14), smoothstep(-0.97, -0.25, onward.z));
  vec3 light = tint * smoothstep(0.0, 0.7, facing + 0.1) * (0.05 + 0.7 * behind + (1.6 + 2.6 * lit) * focus);

  vec3 step = -2.0 * dot(ray, n) * ray / 8.0;
  vec4 swirl = leaf(n * attitude, step * attitude, isWhite ? vec3(0.02, 0.2, 1.1) : 0.45 + 1.2 * tint, isWhite ? vec3(1.1, 0.1, 0.03) : 0.05 * tint);
  light = light * (1.0 - swirl.a) + swirl.rgb;

  float mirrored = 0.05 + 0.5 * pow(1.0 - facing, 4.0);
  vec3 gleam = mirrored * room(reflect(-toEye, n), lit);
  float cover = look == CLEAR ? 0.3 + 0.6 * pow(1.0 - facing, 1.5) + 0.5 * swirl.a + gleam.g : 1.0;
  pixel = vec4(shown(light * (1.0 - mirrored) + gleam), min(cover, 1.0));
}`;
