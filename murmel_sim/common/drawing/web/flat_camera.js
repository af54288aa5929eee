// Which part of the flat view is seen. The picture is laid out larger, so that it stays sharp.
import { byId } from "./dom.js";

const [CLOSEST_MM, FOLLOWING_MM] = [50, 150]; // across the shorter side of the stage

export class FlatCamera {
  view = [0, 0, 1, 1];
  size = [1, 1]; // of the stage, in pixels
  magnification = 1;
  aside = [0, 0]; // mm from the view's middle

  get #extent() {
    const [left, top, right, bottom] = this.view;
    return [right - left, bottom - top];
  }

  get #pixelsPerMm() {
    return this.magnification * Math.min(...this.#extent.map((mm, axis) => this.size[axis] / mm));
  }

  #magnificationFor(mm) {
    return Math.max((this.magnification * Math.min(...this.size)) / mm / this.#pixelsPerMm, 1);
  }

  choose(mode) {
    this.magnification = mode === "follow" ? this.#magnificationFor(FOLLOWING_MM) : 1;
    this.aside = [0, 0];
  }

  // Returns whether the camera has left what it was following.
  move(...pixels) {
    this.aside = this.aside.map((mm, axis) => {
      const most = (this.#extent[axis] / 2) * (1 - 1 / this.magnification);
      return Math.min(Math.max(mm - pixels[axis] / this.#pixelsPerMm, -most), most);
    });
    return true;
  }

  zoom(factor, [x, y]) {
    const before = this.magnification;
    this.magnification = Math.min(Math.max(before * factor, 1), this.#magnificationFor(CLOSEST_MM));
    const growth = this.magnification / before - 1;
    this.move(-x * growth, -y * growth);
    return growth !== 0;
  }

  lookAt(point) {
    this.aside = this.#extent.map((mm, axis) => point[axis] - this.view[axis] - mm / 2);
  }

  apply() {
    const beyond = (this.magnification - 1) / 2;
    const [x, y] = this.aside.map((mm, axis) => -mm * this.#pixelsPerMm - beyond * this.size[axis]);
    const size = `${100 * this.magnification}%`;
    for (const id of ["board", "overlay"]) {
      Object.assign(byId(id).style, { width: size, height: size, transform: `translate(${x}px, ${y}px)` });
    }
  }
}
