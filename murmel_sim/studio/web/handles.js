// Handles on the parts: choosing one, and moving it by pointer or by arrow keys.
import { add, byId, setAttributes } from "./dom.js";
import { draft, isBusy, layout, setValues } from "./editing.js";
import { twinId } from "./mirror.js";
import { asButton, emit, notify, on, syncChildren, view } from "./page.js";
import { boardPoint, isDragging, setDragging, unit } from "./stage.js";

const LEAST_DRAG_PIXELS = 3;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Where parts are shown until the studio has caught up with a move.
const held = new Map();
let chosenId = null;
let keyGesture = {};

export const partById = (id) => layout?.parts.find((part) => part.id === id);
export const chosenPart = () => partById(chosenId);
export const titleOf = ({ kind, name }) => `${kind[0].toUpperCase()}${kind.slice(1)} ${name}`;
export const pointOf = (part) => held.get(part.id) ?? part.at;
export const onBoard = (part) => pointOf(part).map((value, axis) => value * layout.stretch[axis]);
export const handleOf = (part) =>
  [...byId("handles").children].find((handle) => handle.dataset.key === part.id);

export const twinOf = (part) => partById(twinId(part));

export function choose(id) {
  if (id === chosenId) return;
  chosenId = id;
  draw();
  emit("chosen");
}

// Returns the values that move a part and its twin, and holds both there meanwhile.
export function valuesOfMove(part, [x, y], twin = twinOf(part), axis = layout.axis) {
  const tidy = (value) => Number(value.toFixed(6));
  const moves = new Map([[part, [x, y]]]);
  if (twin) moves.set(twin, [twin.id === part.id ? part.at[0] : 2 * axis - x, y]);
  const values = {};
  for (const [{ id, points }, at] of moves) {
    held.set(id, at.map(tidy));
    for (const path of points) [values[`${path}.x`], values[`${path}.y`]] = at.map(tidy);
  }
  return values;
}

// `twin` is fixed when a drag begins, as parts may pass through other symmetries on the way.
function move(part, to, gesture, twin, axis) {
  if (!draft.layout) return notify("The YAML has errors. Put them right, or undo.");
  setValues(valuesOfMove(part, to, twin, axis), gesture);
  draw();
}

function grab(id) {
  // Focus goes first, so that a number that is being typed still counts for its own part.
  handleOf({ id })?.focus({ preventScroll: true });
  choose(id);
}

function idsAt({ clientX, clientY }) {
  const handles = document.elementsFromPoint(clientX, clientY).map((e) => e.closest(".handle"));
  return [...new Set(handles)].filter(Boolean).map((handle) => handle.dataset.key);
}

// Of parts that lie on each other, a drag takes the chosen one, and a click chooses the next.
function drag(down) {
  const pile = idsAt(down);
  if (view() !== "design" || down.button !== 0 || !pile.length) return;
  const chosenIndex = pile.indexOf(chosenId);
  const id = pile[chosenIndex] ?? pile[0];
  down.preventDefault(); // Or the topmost would get the focus.
  grab(id);
  // A bend loses its handle while it passes over another, so the overlay holds the pointer.
  const [overlay, part, gesture] = [byId("overlay"), partById(id), {}];
  const [grabbed, from, twin, axis] = [boardPoint(down), pointOf(part), twinOf(part), layout.axis];
  let last = from;
  overlay.setPointerCapture(down.pointerId);
  overlay.onpointermove = (event) => {
    const pixels = Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY);
    if (!isDragging() && pixels < LEAST_DRAG_PIXELS) return;
    setDragging(true);
    const shift = boardPoint(event).map((value, i) => (value - grabbed[i]) / layout.stretch[i]);
    // Whole millimetres from where it was. With Shift, along one axis only.
    if (event.shiftKey) shift[Math.abs(shift[0]) < Math.abs(shift[1]) ? 0 : 1] = 0;
    const to = from.map((value, i) => value + Math.round(shift[i]));
    if (String(to) !== String(last)) move(part, (last = to), gesture, twin ?? null, axis);
  };
  overlay.onlostpointercapture = () => {
    overlay.onpointermove = null;
    grab(isDragging() ? id : pile[(chosenIndex + 1) % pile.length]);
    if (!isDragging()) emit("picked", chosenPart());
    setDragging(false);
    release();
    emit("dropped");
  };
}

function nudge(id, event) {
  if (view() !== "design" || !ARROWS[event.key] || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!event.repeat) keyGesture = {};
  const [part, step] = [partById(id), event.shiftKey ? 10 : 1];
  move(part, pointOf(part).map((value, i) => value + step * ARROWS[event.key][i]), keyGesture);
}

function createHandle(id) {
  const handle = asButton(add(byId("handles"), "g", { class: "handle" }), (event) => {
    if (view() === "watch") return emit("clicked", partById(id));
    choose(id);
    // Tabbing there would choose every part on the way.
    if (event.type !== "keydown") return;
    emit("picked", partById(id));
    byId("part-controls").querySelector("input").focus();
  });
  add(handle, "circle", { class: "body" });
  add(handle, "circle", { class: "ring" });
  add(handle, "text");
  handle.addEventListener("keydown", (event) => nudge(id, event));
  handle.addEventListener("focus", () => view() === "design" && choose(id));
  return handle;
}

function draw() {
  if (!layout) return;
  const twin = twinOf(chosenPart());
  const ids = layout.parts.map((part) => part.id);
  syncChildren(byId("handles"), ids, createHandle).forEach((handle, index) => {
    const part = layout.parts[index];
    setAttributes(handle, { transform: `translate(${onBoard(part)})`, "aria-label": titleOf(part) });
    handle.style.setProperty("--color", part.swatches.find((s) => s.chosen)?.color ?? "");
    handle.classList.add(part.kind);
    handle.classList.toggle("chosen", part.id === chosenId);
    handle.classList.toggle("twin", part === twin && part.id !== chosenId);
    const [body, ring, label] = handle.children;
    body.setAttribute("r", part.radius);
    ring.setAttribute("r", part.radius + 2.5 * unit());
    label.setAttribute("font-size", part.radius * Math.min(0.8, 2.6 / part.name.length));
    label.textContent = part.name;
  });
  const x = layout.axis * layout.stretch[0];
  const [, y1, , y2] = draft.shape?.view ?? [0, 0, 0, 0];
  setAttributes(byId("axis"), { x1: x, x2: x, y1, y2 });
  emit("moved");
}

function release() {
  if (isBusy() || isDragging()) return;
  held.clear();
  draw();
}

byId("part-controls").addEventListener("keydown", ({ key }) => {
  if (key === "Escape") handleOf(chosenPart()).focus();
});
byId("handles").addEventListener("pointerdown", drag);
on("draft", draw);
on("settled", release);
byId("mirror").addEventListener("change", () => {
  draw();
  emit("chosen");
});
