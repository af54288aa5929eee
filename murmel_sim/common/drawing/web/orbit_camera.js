// The 3D view's camera. It circles a point: the board's middle, or a piece that it follows.
import { matrixOf, moved } from "./surface.js";

const HALF_HEIGHT = 0.27; // of what is seen, at a distance of 1
const WHOLE_DISTANCE = 3; // in half diagonals of the board
const TURN_PER_PIXEL = 0.006;
const FOLLOWING_RADII = { close: 34, wide: 64 }; // The distance from a followed piece.
const FILLED = 0.96; // of the view's width or height, by the whole board
const WORTH_TURNING = 1.08; // The board must look so much larger from later angles for them to be taken.
const [LEAST_ELEVATION, NEAREST, FURTHEST] = [0.08, 0.03, 4];
// The azimuth and the elevation with which each mode may begin, in radians.
const FIRST_ANGLES = { whole: [[0.16, 0.98], [0.75, 0.95], [1.25, 0.9]], follow: [[0.2, 1.05]], top: [[0, Math.PI / 2], [Math.PI / 2, Math.PI / 2]] };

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
  #isTurnedByHand = false;

  constructor() {
    this.choose("whole");
  }

  choose(mode) {
    [this.mode, this.#nearness, this.#slide, this.#target] = [mode, 1, [0, 0, 0], null];
    [this.azimuth, this.elevation] = FIRST_ANGLES[mode][0];
    this.#isTurnedByHand = false;
  }

  // Returns whether the camera has left what it was following.
  move(dx, dy, isSliding) {
    if (isSliding) {
      const [right, up] = axesOfView(this.azimuth, this.elevation);
      const mm = (2 * HALF_HEIGHT * this.#distance) / this.size[1];
      this.#slide = moved(moved(this.#slide, right, -dx * mm), up, dy * mm);
    } else {
      this.#isTurnedByHand = true;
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

  #through(eye, axes, distance, reach) {
    const [near, far] = [distance / 10, distance + 12 * reach];
    const lens = new DOMMatrix([
      ...[this.size[1] / (HALF_HEIGHT * this.size[0]), 0, 0, 0],
      ...[0, 1 / HALF_HEIGHT, 0, 0],
      ...[0, 0, (far + near) / (near - far), -1],
      ...[0, 0, (2 * far * near) / (near - far), 0],
    ]);
    return lens.multiply(viewFrom(eye, axes));
  }

  // Returns the scale and the shift of the picture with which the board fills the view from these angles.
  #framing({ corners, middle, reach }, angles) {
    const [axes, distance] = [axesOfView(...angles), WHOLE_DISTANCE * reach];
    const toScreen = this.#through(moved(middle, axes[2], distance), axes, distance, reach);
    const seen = corners.map((corner) => toScreen.transformPoint(new DOMPoint(...corner)));
    const [[left, right], [low, high]] = ["x", "y"].map((axis) => [Math.min, Math.max].map((end) => end(...seen.map((p) => p[axis] / p.w))));
    return { scale: (2 * FILLED) / Math.max(right - left, high - low), shift: [-(left + right) / 2, -(low + high) / 2] };
  }

  // Returns the eye, and the matrix from the room to the screen.
  matrices({ surface, piece_radius }, followed, isWide) {
    if (followed) this.#target = surface.place(...followed);
    const choices = this.#isTurnedByHand ? [] : FIRST_ANGLES[this.mode];
    const sizes = choices.map((angles, k) => this.#framing(surface, angles).scale / WORTH_TURNING ** k);
    if (choices.length) [this.azimuth, this.elevation] = choices[sizes.indexOf(Math.max(...sizes))];
    const angles = [this.azimuth, this.elevation];
    const { scale, shift } = this.#target ? { scale: 1, shift: [0, 0] } : this.#framing(surface, angles);
    const usual = this.#target ? FOLLOWING_RADII[isWide ? "wide" : "close"] * piece_radius : WHOLE_DISTANCE * surface.reach;
    const [axes, distance] = [axesOfView(...angles), usual * this.#nearness];
    const eye = moved(moved(this.#target ?? surface.middle, this.#slide, 1), axes[2], distance);
    this.#distance = distance / scale;
    const framed = new DOMMatrix().scaleSelf(scale, scale).translateSelf(...shift);
    return { eye, toScreen: framed.multiplySelf(this.#through(eye, axes, distance, surface.reach)) };
  }
}
