// WebGL. Each frame is drawn twice: from the lamp, for the shadows, and then from the eye.
import { CORNER_SHADER, DEPTH_SHADER, GLASS_SHADER, WOOD_SHADER } from "./shaders.js";

const [SHADOW_PIXELS, PICTURE_PIXELS] = [2048, 3072];
const OPENNESS_PIXELS = 900;
const TEXTURE_UNITS = { picture: 0, shadows: 1, openness: 2 };
const CORNER_SIZES = [3, 3, 4]; // as in meshes.js
const COPY_SIZES = [4, 4, 4, 4, 3]; // a pose and a colour
const total = (sizes) => sizes.reduce((sum, size) => sum + size, 0);

export class Renderer {
  #meshes = new Map();

  constructor(gl) {
    this.gl = gl;
    [this.depth, this.wood, this.glass] = [DEPTH_SHADER, WOOD_SHADER, GLASS_SHADER].map((source) => this.#program(source));
    this.shadows = this.#texture(TEXTURE_UNITS.shadows);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_PIXELS, SHADOW_PIXELS);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, (this.lampsView = gl.createFramebuffer()));
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.shadows, 0);
    for (const unit of [TEXTURE_UNITS.picture, TEXTURE_UNITS.openness]) this.#texture(unit);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE);
  }

  get works() {
    return [this.depth, this.wood, this.glass].every(({ program }) => this.gl.getProgramParameter(program, this.gl.LINK_STATUS));
  }

  #program(pixelSource) {
    const { gl } = this;
    const program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, CORNER_SHADER], [gl.FRAGMENT_SHADER, pixelSource]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    return { program, locations: {} };
  }

  #texture(unit) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, unit ? gl.LINEAR : gl.LINEAR_MIPMAP_LINEAR);
    for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
    return texture;
  }

  // `paint` gets a sheet in the proportions of `extent`, and its pixels for a unit of that.
  #upload(unit, extent, pixels, paint) {
    const { gl } = this;
    const scale = pixels / Math.max(...extent);
    const sheet = Object.assign(document.createElement("canvas"), { width: scale * extent[0], height: scale * extent[1] });
    paint(sheet.getContext("2d", { willReadFrequently: true }), scale);
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, sheet);
  }

  setPicture(image) {
    const { gl } = this;
    this.#upload(TEXTURE_UNITS.picture, [image.naturalWidth, image.naturalHeight], PICTURE_PIXELS, (pen) => {
      pen.drawImage(image, 0, 0, pen.canvas.width, pen.canvas.height);
    });
    gl.generateMipmap(gl.TEXTURE_2D);
    const slanted = gl.getExtension("EXT_texture_filter_anisotropic");
    if (slanted) gl.texParameterf(gl.TEXTURE_2D, slanted.TEXTURE_MAX_ANISOTROPY_EXT, 4);
  }

  // The floor is darker near a wall, by that wall's blurred shadow.
  setWalls({ box: [left, top, right, bottom], walls, height }) {
    this.#upload(TEXTURE_UNITS.openness, [right - left, bottom - top], OPENNESS_PIXELS, (pen, scale) => {
      const wood = new Path2D(walls.map((wall) => `M${wall}Z`).join(""));
      wood.rect(left, top, right - left, bottom - top);
      pen.setTransform(scale, 0, 0, scale, -scale * left, -scale * top);
      Object.assign(pen, { fillStyle: "white" }).fillRect(left, top, right - left, bottom - top);
      for (const blur of [0.2, 0.8]) {
        Object.assign(pen, { fillStyle: "#555", shadowColor: "#000d", shadowBlur: blur * height * scale }).fill(wood, "evenodd");
      }
    });
  }

  #buffer(sizes, firstLocation, divisor) {
    const { gl } = this;
    const buffer = gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    sizes.forEach((size, k) => {
      gl.enableVertexAttribArray(firstLocation + k);
      gl.vertexAttribPointer(firstLocation + k, size, gl.FLOAT, false, 4 * total(sizes), 4 * total(sizes.slice(0, k)));
      gl.vertexAttribDivisor(firstLocation + k, divisor);
    });
    return buffer;
  }

  // Returns copies of a mesh to draw. The mesh is made when its key is first seen.
  copies(key, makeMesh, copies) {
    const { gl } = this;
    if (!this.#meshes.has(key)) {
      const [layout, numbers] = [gl.createVertexArray(), new Float32Array(makeMesh())];
      gl.bindVertexArray(layout);
      const buffers = [this.#buffer(COPY_SIZES, CORNER_SIZES.length, 1), this.#buffer(CORNER_SIZES, 0, 0)];
      gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.STATIC_DRAW);
      this.#meshes.set(key, { layout, buffers, corners: numbers.length / total(CORNER_SIZES) });
    }
    const [mesh, numbers] = [this.#meshes.get(key), new Float32Array(copies.length * total(COPY_SIZES))];
    copies.forEach(([pose, color], k) => {
      numbers.set(pose.toFloat32Array?.() ?? pose, k * total(COPY_SIZES));
      numbers.set(color, k * total(COPY_SIZES) + 16);
    });
    gl.bindBuffer(gl.ARRAY_BUFFER, mesh.buffers[0]);
    gl.bufferData(gl.ARRAY_BUFFER, numbers, gl.DYNAMIC_DRAW);
    return { ...mesh, count: copies.length };
  }

  forgetMeshes() {
    for (const { layout, buffers } of this.#meshes.values()) {
      this.gl.deleteVertexArray(layout);
      buffers.forEach((buffer) => this.gl.deleteBuffer(buffer));
    }
    this.#meshes.clear();
  }

  // What is `seeThrough` casts no shadow, and is drawn last.
  draw({ wood, glowing, glass, seeThrough }, values) {
    const { gl } = this;
    this.#begin(this.lampsView, SHADOW_PIXELS, SHADOW_PIXELS);
    this.#pass(this.depth, [...wood, ...glass], { toScreen: values.toLamp });
    gl.clearColor(...values.sky, 1);
    this.#begin(null, gl.drawingBufferWidth, gl.drawingBufferHeight);
    this.#pass(this.glass, glass, { ...values, ...TEXTURE_UNITS });
    this.#pass(this.wood, [...wood, ...glowing], { ...values, ...TEXTURE_UNITS });
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    this.#pass(this.glass, seeThrough, {});
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }

  #begin(target, ...size) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.viewport(0, 0, ...size);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  #pass({ program, locations }, things, values) {
    const { gl } = this;
    gl.useProgram(program);
    for (const [name, value] of Object.entries(values)) {
      const location = (locations[name] ??= gl.getUniformLocation(program, name) ?? false);
      if (!location) continue;
      if (value instanceof DOMMatrix) gl.uniformMatrix4fv(location, false, value.toFloat32Array());
      else if (value.length) gl[`uniform${value.length}fv`](location, value);
      else gl[name in TEXTURE_UNITS ? "uniform1i" : "uniform1f"](location, value);
    }
    for (const { layout, corners, count } of things) {
      gl.bindVertexArray(layout);
      gl.drawArraysInstanced(gl.TRIANGLES, 0, corners, count);
    }
  }
}
