// Draws a handle on each part, and along each lane and wall.
//
// Event: "moved", after they were drawn.
import { add, byId, setAttributes } from "../dom.js";
import { isBusy, layout } from "../core/editing.js";
import { asButton, emit, on, syncChildren, view } from "../core/page.js";
import { chosenPart, include, isLine, isSelected, partById, selectedParts, select, titleOf, twinOf } from "../core/selection.js";
import { isDragging, unit } from "../core/stage.js";

export const FAR = 1e4; // mm, beyond any view

// Where parts are shown until the studio has caught up with a move.
const held = new Map();

export const pointOf = (part) => held.get(part.id) ?? part.at;
export const stretched = (point) => point.map((value, axis) => value * layout.stretch[axis]);
export const unstretched = (point) => point.map((value, axis) => value / layout.stretch[axis]);
export const onBoard = (part) => stretched(pointOf(part));
export const allHandles = () => [...byId("overlay").querySelectorAll(".handle")];
export const handleOf = (part) => allHandles().find((handle) => handle.dataset.key === part?.id);

export function hold(positions) {
  for (const [id, at] of positions) held.set(id, at);
  draw();
}

export function release() {
  if (isBusy() || isDragging()) return;
  held.clear();
  draw();
}

// The board is one stop for Tab, so its handles are none.
function createHandle(layer, id) {
  const handle = asButton(add(layer, "g", { class: "handle" }), (event) => {
    if (view() === "watch") return emit("clicked", partById(id));
    if (event.type !== "keydown") return; // The pointer has chosen it already.
    emit("picked", partById(id));
    emit("to the controls");
  });
  handle.setAttribute("tabindex", -1);
  const shape = layer.id === "courses" ? "polyline" : "circle";
  add(handle, shape, { class: "body" });
  add(handle, shape, { class: "ring" });
  add(handle, "text");
  handle.addEventListener("focus", () => view() === "design" && (isSelected(id) ? include(id) : select([id])));
  return handle;
}

function drawHandle(handle, part) {
  const [body, ring, label] = handle.children;
  if (isLine(part)) {
    const points = part.course.map(stretched).join(" ");
    setAttributes(body, { points, "stroke-width": 2 * part.radius });
    return setAttributes(ring, { points });
  }
  handle.setAttribute("transform", `translate(${onBoard(part)})`);
  handle.style.setProperty("--color", part.swatches.find((s) => s.chosen)?.color ?? "");
  body.setAttribute("r", part.radius);
  ring.setAttribute("r", part.radius + 2.5 * unit());
  label.setAttribute("font-size", part.radius * Math.min(0.8, 2.6 / part.name.length));
  label.textContent = part.name;
}

function draw() {
  if (!layout) return;
  const twins = selectedParts().map(twinOf);
  for (const [layer, areLines] of [[byId("courses"), true], [byId("handles"), false]]) {
    const parts = layout.parts.filter((part) => isLine(part) === areLines);
    syncChildren(layer, parts.map(({ id }) => id), (id) => createHandle(layer, id)).forEach((handle, index) => {
      const part = parts[index];
      handle.setAttribute("aria-label", titleOf(part));
      handle.classList.add(part.kind);
      handle.classList.toggle("place", part.is_place);
      handle.classList.toggle("selected", isSelected(part.id));
      handle.classList.toggle("twin", twins.includes(part) && !isSelected(part.id));
      handle.id = part === chosenPart() ? "chosen-handle" : "";
      drawHandle(handle, part);
    });
  }
  const [x] = stretched([layout.axis, 0]);
  setAttributes(byId("axis"), { x1: x, x2: x, y1: -FAR, y2: FAR });
  emit("moved");
}

for (const name of ["draft", "chosen"]) on(name, draw);
on("settled", release);
byId("mirror").addEventListener("change", () => emit("chosen"));
