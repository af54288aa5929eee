// Which part of the flat view is seen. The picture is laid out larger, so that it stays sharp.
import { byId } from "./dom.js";

const [CLOSEST_MM, FOLLOWING_MM, WIDE_MM] = [50, 150, 380]; // across the shorter side of the stage
const LEAST_PIXELS_PER_MM = 1.4; // in a wide view that follows
const SIDEWAYS_SLACK = 0.25; // of the stage's width

export class FlatCamera {
  view = [0, 0, 1, 1];
  size = [1, 1]; // of the stage, in pixels
  picture = this.view; // what the board's picture covers
  magnification = 1;
  leastMagnification = 1;
  aside = [0, 0]; // mm from the view's middle

  get #extent() {
    const [left, top, right, bottom] = this.view;
    return [right - left, bottom - top];
  }

  get #middle() {
    return this.#extent.map((mm, axis) => this.view[axis] + mm / 2);
  }

  get pixelsPerMm() {
    return this.magnification * Math.min(...this.#extent.map((mm, axis) => this.size[axis] / mm));
  }

  #magnificationFor(mm) {
    return Math.max((this.magnification * Math.min(...this.size)) / mm / this.pixelsPerMm, 1);
  }

  // Unless it shows the whole view, it keeps its scale and its aim when the view changes.
  show(view, picture) {
    const [scale, aim] = [this.pixelsPerMm, this.aside.map((mm, axis) => mm + this.#middle[axis])];
    const isNew = String(view) !== String(this.view);
    Object.assign(this, { view, picture });
    if (!isNew || this.magnification === 1) return;
    this.magnification *= scale / this.pixelsPerMm;
    this.lookAt(aim);
  }

  choose(mode, isWide) {
    const across = isWide ? Math.min(WIDE_MM, Math.min(...this.size) / LEAST_PIXELS_PER_MM) : FOLLOWING_MM;
    this.magnification = mode === "follow" ? this.#magnificationFor(across) : 1;
    this.aside = [0, 0];
  }

  // Returns whether the camera has left what it was following.
  move(...pixels) {
    this.aside = this.aside.map((mm, axis) => {
      const most = (this.#extent[axis] / 2) * Math.max(1 - this.leastMagnification / this.magnification, 0);
      return Math.min(Math.max(mm - pixels[axis] / this.pixelsPerMm, -most), most);
    });
    return true;
  }

  zoom(factor, [x, y]) {
    const before = this.magnification;
    this.magnification = Math.min(Math.max(before * factor, this.leastMagnification), this.#magnificationFor(CLOSEST_MM));
    const growth = this.magnification / before - 1;
    this.move(-x * growth, -y * growth);
    return growth !== 0;
  }

  lookAt(point) {
    this.aside = this.#middle.map((mm, axis) => point[axis] - mm);
  }

  // It goes sideways only as far as it must, and shows nothing beyond the picture if it can.
  keepWithin() {
    const slack = (SIDEWAYS_SLACK * this.size[0]) / this.pixelsPerMm;
    this.aside[0] -= Math.min(Math.max(this.aside[0], -slack), slack);
    this.aside = this.aside.map((mm, axis) => {
      const most = Math.max((this.#extent[axis] - this.size[axis] / this.pixelsPerMm) / 2, 0);
      return Math.min(Math.max(mm, -most), most);
    });
  }

  apply() {
    const beyond = (this.magnification - 1) / 2;
    const [x, y] = this.aside.map((mm, axis) => -mm * this.pixelsPerMm - beyond * this.size[axis]);
    const size = `${100 * this.magnification}%`;
    Object.assign(byId("overlay").style, { width: size, height: size, transform: `translate(${x}px, ${y}px)` });
    const [left, top, width, height] = [
      ...this.#middle.map((mm, axis) => (this.picture[axis] - mm - this.aside[axis]) * this.pixelsPerMm + this.size[axis] / 2),
      ...[0, 1].map((axis) => (this.picture[axis + 2] - this.picture[axis]) * this.pixelsPerMm),
    ].map((pixels) => `${pixels}px`);
    Object.assign(byId("board").style, { width, height, transform: `translate(${left}, ${top})` });
  }
}
