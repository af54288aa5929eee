// How the 3D view is lit: by one lamp that casts shadows, and by a sky.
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
out vec3 place, normal, point, color;
flat out int look;

void main() {
  place = (pose * vec4(position, 1)).xyz;
  normal = mat3(pose) * ownNormal;
  point = ownPointAndLook.xyz;
  look = int(ownPointAndLook.w);
  color = ownColor;
  gl_Position = toScreen * vec4(place, 1);
}`;

export const DEPTH_SHADER = `${PREAMBLE}void main() {}`;

export const LIGHT_SHADER = `${PREAMBLE}
in vec3 place, normal, point, color;
flat in int look;
uniform sampler2D picture;
uniform highp sampler2DShadow shadows;
uniform mat4 toLamp;
uniform vec3 eye, lamp, floorColor, sky, middle;
uniform vec4 pictureBox;
uniform float height, reach;
out vec4 pixel;

vec3 linear(vec3 shown) { return pow(shown, vec3(2.2)); }

// Maple, with its rings along the board.
vec3 wood() {
  float wander = 2.5 * sin(point.y * 0.021 + point.x * 0.05) + 1.1 * sin(point.y * 0.057 + 1.7);
  float across = point.x + 2.0 * point.z + wander;
  float fine = sin(across * 3.1 + 2.0 * sin(across * 0.83)) * max(1.0 - fwidth(across), 0.0);
  float grain = 0.5 + 0.22 * sin(across * 0.37 + sin(across * 0.11) * 3.0) + 0.2 * fine;
  return mix(vec3(0.78, 0.60, 0.39), vec3(0.93, 0.80, 0.60), grain);
}

// A twisted vane, as in a cat's eye, which shows every way of turning.
vec3 glass() {
  float vane = sin(2.0 * atan(point.y, point.x) + 3.0 * point.z) * (1.0 - point.z * point.z);
  return mix(color, color * vec3(0.1, 0.25, 0.6), smoothstep(0.45, 0.6, vane));
}

float inLight(vec3 n) {
  float texel = 1.0 / float(textureSize(shadows, 0).x), lit = 0.0;
  vec3 spot = 0.5 + 0.5 * (toLamp * vec4(place + n * 5.0 * reach * texel, 1)).xyz;
  if (any(greaterThan(abs(spot.xy - 0.5), vec2(0.5)))) return 1.0;
  for (int k = 0; k < 9; k++) {
    vec2 aside = vec2(k % 3 - 1, k / 3 - 1) * texel;
    lit += textureLod(shadows, vec3(spot.xy + aside, min(spot.z - texel / 2.0, 1.0)), 0.0);
  }
  return lit / 9.0;
}

void main() {
  vec3 printed = texture(picture, (point.xy - pictureBox.xy) / (pictureBox.zw - pictureBox.xy)).rgb;
  vec3 n = normalize(normal), toEye = normalize(eye - place), paint = wood();
  if (look == PRINT) paint = mix(printed, vec3(0.45, 0.5, 0.9), 0.1);
  if (look == FLOOR) paint = mix(paint, printed, smoothstep(0.12, 0.2, distance(printed, floorColor)));
  if (look == PAINT || look == GLOW) paint = color;
  if (look == GLASS) paint = glass();
  if (look == TABLE) paint = vec3(0.42, 0.44, 0.52);

  float lit = max(dot(n, lamp), 0.0) * inLight(n);
  // The bottom of a groove sees less of the sky.
  float open = look <= FLOOR ? mix(0.72, 1.0, clamp(point.z / height, 0.0, 1.0)) : 1.0;
  vec3 skylight = open * mix(vec3(0.2, 0.18, 0.18), vec3(0.42, 0.45, 0.55), 0.5 + 0.5 * n.z);
  vec3 light = linear(paint) * (skylight + lit * vec3(0.85, 0.78, 0.66));
  float glint = max(dot(n, normalize(lamp + toEye)), 0.0);
  if (look == GLASS) light += 1.5 * lit * pow(glint, 150.0) + 0.3 * pow(1.0 - max(dot(n, toEye), 0.0), 3.0);
  if (look <= PAINT) light += 0.05 * lit * pow(glint, 30.0);

  vec3 shown = look == GLOW ? paint : pow(light, vec3(1.0 / 2.2));
  if (look == TABLE) shown = mix(shown, sky, smoothstep(0.5, 3.2, distance(place.xy, middle.xy) / reach));
  pixel = vec4(shown, 1);
}`;
