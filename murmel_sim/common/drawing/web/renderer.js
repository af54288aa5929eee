// WebGL. Each frame is drawn twice: from the lamp, for the shadows, and then from the eye.
import { CORNER_SHADER, DEPTH_SHADER, LIGHT_SHADER } from "./shaders.js";

const [SHADOW_PIXELS, PICTURE_PIXELS] = [2048, 3072];
const CORNER_SIZES = [3, 3, 4]; // as in meshes.js
const COPY_SIZES = [4, 4, 4, 4, 3]; // a pose and a colour
const total = (sizes) => sizes.reduce((sum, size) => sum + size, 0);

export class Renderer {
  #meshes = new Map();

  constructor(gl) {
    this.gl = gl;
    [this.depth, this.light] = [DEPTH_SHADER, LIGHT_SHADER].map((source) => this.#program(source));
    this.shadows = this.#texture(1);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, SHADOW_PIXELS, SHADOW_PIXELS);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, (this.lampsView = gl.createFramebuffer()));
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.shadows, 0);
    this.#texture(0);
    gl.enable(gl.DEPTH_TEST);
  }

  get works() {
    return [this.depth, this.light].every(({ program }) => this.gl.getProgramParameter(program, this.gl.LINK_STATUS));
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

  setPicture(image) {
    const { gl } = this;
    const scale = PICTURE_PIXELS / Math.max(image.naturalWidth, image.naturalHeight);
    const size = { width: scale * image.naturalWidth, height: scale * image.naturalHeight };
    const sheet = Object.assign(document.createElement("canvas"), size);
    sheet.getContext("2d", { willReadFrequently: true }).drawImage(image, 0, 0, sheet.width, sheet.height);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, sheet);
    gl.generateMipmap(gl.TEXTURE_2D);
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
      numbers.set(pose.toFloat32Array(), k * total(COPY_SIZES));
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

  // Only the `bodies` cast shadows.
  draw(bodies, others, values) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.lampsView);
    this.#pass(this.depth, [SHADOW_PIXELS, SHADOW_PIXELS], bodies, { toScreen: values.toLamp });
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.clearColor(...values.sky, 1);
    const size = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    this.#pass(this.light, size, [...bodies, ...others], { ...values, shadows: 1 });
  }

  #pass({ program, locations }, size, things, values) {
    const { gl } = this;
    gl.useProgram(program);
    gl.viewport(0, 0, ...size);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const [name, value] of Object.entries(values)) {
      const location = (locations[name] ??= gl.getUniformLocation(program, name));
      if (value instanceof DOMMatrix) gl.uniformMatrix4fv(location, false, value.toFloat32Array());
      else if (value.length) gl[`uniform${value.length}fv`](location, value);
      else gl[name === "shadows" ? "uniform1i" : "uniform1f"](location, value);
    }
    for (const { layout, corners, count } of things) {
      gl.bindVertexArray(layout);
      gl.drawArraysInstanced(gl.TRIANGLES, 0, corners, count);
    }
  }
}
