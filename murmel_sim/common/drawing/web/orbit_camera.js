// The 3D view's camera. It circles a point: the board's middle, or a piece that it follows.
import { dot, matrixOf, moved } from "./surface.js";

const HALF_HEIGHT = 0.27; // of what is seen, at a distance of 1
const TURN_PER_PIXEL = 0.006;
const FOLLOWING_RADII = 34; // The distance from a followed piece.
const [LEAST_ELEVATION, NEAREST, FURTHEST] = [0.08, 0.03, 4];
// The azimuth and the elevation with which each mode begins, in radians.
const FIRST_ANGLES = { whole: [0.42, 0.86], follow: [0.2, 1.05], top: [0, Math.PI / 2] };

// Returns the directions to the right, up and towards the eye. The board's y is towards the eye,
// so these are a mirror image of the usual three, and no face can be culled by its winding.
export function axesOfView(azimuth, elevation) {
  const [sa, ca, se, ce] = [azimuth, elevation].flatMap((angle) => [Math.sin(angle), Math.cos(angle)]);
  return [[ca, -sa, 0], [-sa * se, -ca * se, ce], [sa * ce, ca * ce, se]];
}

export const viewFrom = (eye, axes) => matrixOf(...axes, eye).inverse();

export class OrbitCamera {
  size = [1, 1];
  #target = null;
  #distance = null;
  #slide = [0, 0, 0];
  #nearness = 1;

  constructor() {
    this.choose("whole");
  }

  choose(mode) {
    [this.mode, this.#nearness, this.#slide, this.#target] = [mode, 1, [0, 0, 0], null];
    [this.azimuth, this.elevation] = FIRST_ANGLES[mode];
  }

  // Returns whether the camera has left what it was following.
  move(dx, dy, isSliding) {
    if (isSliding) {
      const [right, up] = axesOfView(this.azimuth, this.elevation);
      const mm = (2 * HALF_HEIGHT * this.#distance) / this.size[1];
      this.#slide = moved(moved(this.#slide, right, -dx * mm), up, dy * mm);
    } else {
      this.azimuth -= dx * TURN_PER_PIXEL;
      this.elevation = Math.min(Math.max(this.elevation + dy * TURN_PER_PIXEL, LEAST_ELEVATION), Math.PI / 2);
    }
    return isSliding;
  }

  zoom(factor) {
    const before = this.#nearness;
    const nearest = this.mode === "follow" ? 8 * NEAREST : NEAREST;
    this.#nearness = Math.min(Math.max(before / factor, nearest), FURTHEST);
    return this.#nearness !== before;
  }

  // Returns the distance from which all of the board is seen, at the mode's first angles.
  #distanceForAll({ corners, middle }, aspect) {
    const [right, up, back] = axesOfView(...FIRST_ANGLES[this.mode]);
    const needed = corners.map((corner) => {
      const arm = moved(corner, middle, -1);
      const across = Math.max(Math.abs(dot(arm, right)) / aspect, Math.abs(dot(arm, up)));
      return dot(arm, back) + (1.06 * across) / HALF_HEIGHT;
    });
    return Math.max(...needed);
  }

  // Returns the eye, and the matrix from the room to the screen.
  matrices({ surface, piece_radius }, followed) {
    if (followed) this.#target = surface.place(...followed);
    const aspect = this.size[0] / this.size[1];
    const usual = this.#target ? FOLLOWING_RADII * piece_radius : this.#distanceForAll(surface, aspect);
    this.#distance = usual * this.#nearness;
    const axes = axesOfView(this.azimuth, this.elevation);
    const eye = moved(moved(this.#target ?? surface.middle, this.#slide, 1), axes[2], this.#distance);
    const [near, far] = [this.#distance / 10, this.#distance + 12 * surface.reach];
    const lens = new DOMMatrix([
      ...[1 / (HALF_HEIGHT * aspect), 0, 0, 0],
      ...[0, 1 / HALF_HEIGHT, 0, 0],
      ...[0, 0, (far + near) / (near - far), -1],
      ...[0, 0, (2 * far * near) / (near - far), 0],
    ]);
    return { eye, toScreen: lens.multiply(viewFrom(eye, axes)) };
  }
}
