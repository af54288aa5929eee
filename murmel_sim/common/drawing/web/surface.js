// From the flat board's x, y and z to the room, whose z is up against gravity.
import { frameAt } from "./tracks.js";

export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const moved = (point, direction, far) => point.map((value, i) => value + far * direction[i]);
export const unitVector = (vector) => vector.map((value) => value / Math.hypot(...vector));
export const matrixOf = (x, y, z, at) => new DOMMatrix([...x, 0, ...y, 0, ...z, 0, ...at, 1]);

export class Surface {
  #toRoom;

  constructor({ profile, down, box: [left, , right], height, thickness }) {
    this.rows = profile;
    this.creases = profile.map(([y]) => y);
    const up = down.map((value) => -value);
    const across = unitVector(moved([1, 0, 0], up, -up[0]));
    const along = [0, 1, 2].map((i) => up[(i + 1) % 3] * across[(i + 2) % 3] - up[(i + 2) % 3] * across[(i + 1) % 3]);
    this.axes = [across, along, up];
    this.#toRoom = matrixOf(...this.axes, [0, 0, 0]).inverse();

    const edges = (z) => [left, right].flatMap((x) => this.creases.map((y) => this.place(x, y, z)));
    this.corners = [...edges(height), ...edges(height - thickness)];
    const [low, high] = [Math.min, Math.max].map((end) =>
      [0, 1, 2].map((axis) => end(...this.corners.map((corner) => corner[axis]))),
    );
    this.middle = low.map((value, axis) => (value + high[axis]) / 2);
    this.reach = Math.hypot(...moved(high, low, -1)) / 2;
    this.lowest = low[2];
  }

  // Returns where the surface is in space at this y, as y and z, and how far it is turned.
  #at(y) {
    const first = Math.min(frameAt(this.creases, y), this.rows.length - 2);
    const [from, to] = [this.rows[first], this.rows[first + 1]];
    const share = (y - from[0]) / (to[0] - from[0]);
    return [1, 2, 3].map((column) => from[column] + share * (to[column] - from[column]));
  }

  #inRoom(vector) {
    return this.axes.map((axis) => dot(axis, vector));
  }

  place(x, y, z) {
    const [spaceY, spaceZ, turned] = this.#at(y);
    return this.#inRoom([x, spaceY + z * Math.sin(turned), spaceZ + z * Math.cos(turned)]);
  }

  // Returns a direction that is given in the axes which the board has at `where`.
  turn([x, y, z], where) {
    const turned = this.#at(where)[2];
    const [sine, cosine] = [Math.sin(turned), Math.cos(turned)];
    return this.#inRoom([x, y * cosine + z * sine, z * cosine - y * sine]);
  }

  poseAt(x, y, z) {
    const [spaceY, spaceZ, turned] = this.#at(y);
    const onSurface = this.#toRoom.translate(x, spaceY, spaceZ);
    return onSurface.rotateAxisAngleSelf(1, 0, 0, (-180 * turned) / Math.PI).translateSelf(0, 0, z);
  }
}

// Returns how far a hollow's bottom lies above the floor at this point, when it is not raised.
export function bottomAt({ at, depth, gradient, heading }, x, y) {
  const angle = (heading * Math.PI) / 180;
  return -depth - gradient * ((x - at[0]) * Math.sin(angle) + (y - at[1]) * Math.cos(angle));
}
