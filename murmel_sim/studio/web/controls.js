// Sliders for the whole board, and the chosen part's position, colour and sizes.
import { add, byId } from "./dom.js";
import { draft, isBusy, layout, setValues } from "./editing.js";
import { chosenPart, partById, pointOf, titleOf, twinOf, valuesOfMove } from "./handles.js";
import { numberBox, showNumber } from "./number_box.js";
import { emptied, on, syncChildren } from "./page.js";

const HINT =
  "Drag a ramp, start, bend, peg or hinge, and click it for its colour and sizes. By keyboard: " +
  "Tab to it, move it with the arrows, and press Enter for these controls. Add parts in the YAML.";

function createSlider(parent, { label, unit, step }, valuesFor) {
  const row = add(parent, "div", { class: "slider" });
  let gesture = {};
  add(row, "span", {}, label);
  const range = add(row, "input", { type: "range", step, "aria-label": label });
  const box = numberBox(row, label, unit, valuesFor, `${label}, exactly`);
  add(row, "small", {}, unit);
  range.addEventListener("input", () => {
    showNumber(box, range.value);
    setValues(valuesFor(range.valueAsNumber), gesture);
  });
  range.addEventListener("change", () => (gesture = {}));
  return row;
}

function showSliders(parent, sliders, valuesFor) {
  const create = (path) => {
    const slider = sliders.find((each) => each.path === path);
    return createSlider(parent, slider, (value) => valuesFor(slider, value));
  };
  syncChildren(parent, sliders.map((slider) => slider.path), create).forEach((row, index) => {
    const { path, low, high, step, value } = sliders[index];
    const [range, box] = row.querySelectorAll("input");
    // A range counts its steps from `min`.
    range.min = Math.min(low, Number((Math.floor(value / step) * step).toFixed(6)));
    range.max = Math.max(high, value);
    range.value = value;
    showNumber(box, value);
    range.disabled = box.disabled = !draft.layout;
    row.classList.toggle("error", draft.errors.some((error) => error.path === path));
  });
}

function withTwin(id, { path, opposite, sign }, value) {
  const mirrored = twinOf(partById(id))?.sliders.find((slider) => slider.label === opposite);
  return { ...(mirrored && { [mirrored.path]: sign * value }), [path]: value };
}

function createPanel(part) {
  const panel = add(byId("part-controls"), "div");
  const point = add(panel, "div", { class: "point" });
  add(point, "span", {}, "Position, mm");
  ["x", "y"].forEach((axis, index) => {
    add(point, "small", {}, axis);
    numberBox(point, axis, "mm", (value) => {
      const now = partById(part.id);
      return valuesOfMove(now, now.at.with(index, value));
    });
  });
  if (part.swatches.length) {
    const row = add(panel, "div", { class: "swatches" });
    add(row, "span", {}, part.swatches.some(({ name }) => name === "anyone") ? "Reserved for" : "Colour");
    part.swatches.forEach(({ name, symbol, color }, index) => {
      const look = { style: `background: ${color}`, title: name, "aria-label": name };
      const button = add(row, "button", look, symbol);
      button.addEventListener("click", () => {
        const { chosen, values } = chosenPart().swatches[index];
        if (!chosen) setValues(values);
      });
    });
  }
  add(panel, "div");
  return panel;
}

function noteOn(part) {
  if (!part) return HINT;
  const twin = twinOf(part);
  if (!byId("mirror").checked) return "";
  if (twin === part) return "It stays on the mirror line.";
  return twin ? `${titleOf(twin)} mirrors it.` : "No part lies at its mirror image.";
}

function showPoint() {
  const part = chosenPart();
  byId("part-controls").querySelectorAll(".point input").forEach((box, axis) => {
    if (part) showNumber(box, pointOf(part)[axis]);
  });
}

function showPart() {
  const part = chosenPart();
  byId("part-name").textContent = part ? titleOf(part) : "One part";
  byId("part-note").textContent = noteOn(part);
  if (!part) return emptied(byId("part-controls"));
  const [panel] = syncChildren(byId("part-controls"), [part.id], () => createPanel(part));
  panel.querySelectorAll(".swatches button").forEach((button, index) => {
    button.setAttribute("aria-pressed", part.swatches[index].chosen);
  });
  showSliders(panel.lastChild, part.sliders, (slider, value) => withTwin(part.id, slider, value));
  showPoint();
}

function show() {
  if (!layout || isBusy()) return;
  const alone = ({ path }, value) => ({ [path]: value });
  showSliders(byId("board-sliders"), layout.sliders, alone);
  for (const [name, sliders] of Object.entries(layout.groups)) {
    byId(`${name}-group`).hidden = !sliders.length;
    showSliders(byId(`${name}-group`).lastChild, sliders, alone);
  }
  showPart();
}

on("settled", show);
on("chosen", showPart);
on("moved", showPoint);
