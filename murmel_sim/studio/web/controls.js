// Sliders for the whole board, and the chosen part's position, colour, release and sizes.
import { add, byId } from "./dom.js";
import { draft, isBusy, layout, setValues } from "./core/editing.js";
import { unfold } from "./core/folding.js";
import { addTickBox } from "./studies/goals.js";
import { handleOf, pointOf } from "./design/handles.js";
import { mover } from "./design/moving.js";
import { numberBox, showNumber } from "./design/number_box.js";
import { emptied, on, syncChildren } from "./core/page.js";
import { chosenPart, isLine, partById, selectedParts, titleOf, twinOf } from "./core/selection.js";

const HINT =
  "Drag a part, or click it for its colour and sizes. Shift adds to the selection, and so does a box. " +
  "By keyboard: B goes to the board, arrows go from part to part, and Enter takes one up.";
const SEARCHED = { share: 0.2, mm: 10 }; // to either side: of a slider's span, and of a position

// `mirrorOf` gives the path that a search is to keep in step with a slider's.
function createSlider(parent, slider, valuesFor, mirrorOf) {
  const { path, label, unit, step, low, high } = slider;
  const row = add(parent, "div", { class: "slider" });
  let gesture = {};
  add(row, "span", {}, label);
  const range = add(row, "input", { type: "range", step, "aria-label": label });
  const box = numberBox(row, label, unit, (value) => ({ values: valuesFor(slider, value) }), `${label}, exactly`);
  add(row, "small", {}, unit);
  addTickBox(row, path, label, () => {
    const [value, span] = [Number(box.defaultValue), SEARCHED.share * (high - low)];
    return { low: Math.max(value - span, range.min), high: Math.min(value + span, range.max), unit, mirror: mirrorOf(slider) };
  });
  range.addEventListener("input", () => {
    showNumber(box, range.value);
    setValues(valuesFor(slider, range.valueAsNumber), gesture);
  });
  range.addEventListener("change", () => (gesture = {}));
  return row;
}

function showSliders(parent, sliders, valuesFor, mirrorOf = () => null) {
  const create = (path) => createSlider(parent, sliders.find((each) => each.path === path), valuesFor, mirrorOf);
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

const twinSlider = (part, { opposite }) => twinOf(part)?.sliders.find(({ label }) => label === opposite);

// A slider sets the same value of all selected parts of its kind, and of their twins.
function withTheOthers(id, { label }, value) {
  const [part, values] = [partById(id), {}];
  for (const each of [...selectedParts().filter(({ kind }) => kind === part.kind), part]) {
    const own = each.sliders.find((slider) => slider.label === label);
    const mirrored = own && twinSlider(each, own);
    if (mirrored) values[mirrored.path] = own.sign * value;
    if (own) values[own.path] = value;
  }
  return values;
}

// A goals file mirrors headings, values that have no sides, and points about x = 0.
function mirrorPath(id, slider) {
  const path = twinSlider(partById(id), slider)?.path;
  return path !== slider.path && (slider.sign > 0 || slider.path.endsWith(".heading")) ? path : null;
}

function addPosition(panel, { id, points }) {
  const point = add(panel, "div", { class: "point" });
  add(point, "span", {}, "Position, mm");
  ["x", "y"].forEach((axis, index) => {
    add(point, "small", {}, axis);
    numberBox(point, axis, "mm", (value) => mover(partById(id))(partById(id).at.with(index, value)));
    if (points.length > 1 || partById(id).follows) return;
    addTickBox(point, `${points[0]}.${axis}`, axis, () => {
      const [part, twin] = [partById(id), twinOf(partById(id))];
      const mirror = twin && twin !== part && (index || !layout.axis) ? `${twin.points[0]}.${axis}` : null;
      return { low: part.at[index] - SEARCHED.mm, high: part.at[index] + SEARCHED.mm, unit: "mm", mirror };
    });
  });
}

// A row of buttons for `part[list]`. Each sets its values for all of that kind that `partsToSet` gives.
function addChoices(panel, part, list, title, partsToSet) {
  if (!part[list].length) return;
  const row = add(panel, "div", { class: list });
  add(row, "span", {}, title);
  part[list].forEach(({ name, symbol, color }, index) => {
    const button = add(row, "button", color ? { style: `background: ${color}`, title: name, "aria-label": name } : {}, symbol ?? name);
    button.addEventListener("click", () => {
      const choices = partsToSet().filter((each) => each?.kind === part.kind).map((each) => each[list][index]);
      setValues(Object.assign({}, ...choices.filter(({ chosen }) => !chosen).map(({ values }) => values)));
    });
  });
}

function createPanel(part) {
  const panel = add(byId("part-controls"), "div");
  if (!isLine(part) && part.kind !== "slope") addPosition(panel, part);
  const isReserved = part.swatches.some(({ name }) => name === "anyone");
  addChoices(panel, part, "swatches", isReserved ? "Reserved for" : "Colour", selectedParts);
  addChoices(panel, part, "switches", "Release", () => selectedParts().flatMap((each) => [each, twinOf(each)]));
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
  byId("part-controls").querySelectorAll(".point .number").forEach((box, axis) => {
    if (!part) return;
    const value = pointOf(part)[axis];
    showNumber(box, part.follows ? Number(value.toFixed(1)) : value); // Such a point is worked out, not typed.
  });
}

function showPart() {
  const part = chosenPart();
  const others = selectedParts().length - 1;
  byId("part-name").textContent = part ? titleOf(part) + (others ? ` and ${others} more` : "") : "One part";
  byId("part-note").textContent = noteOn(part);
  if (!part) return emptied(byId("part-controls"));
  const [panel] = syncChildren(byId("part-controls"), [part.id], () => createPanel(part));
  const choices = [...part.swatches, ...part.switches];
  panel.querySelectorAll(":is(.swatches, .switches) button").forEach((button, index) => {
    button.setAttribute("aria-pressed", choices[index].chosen);
  });
  showSliders(panel.lastChild, part.sliders, (slider, value) => withTheOthers(part.id, slider, value), (slider) => mirrorPath(part.id, slider));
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

byId("part").addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.stopPropagation();
  handleOf(chosenPart())?.focus();
});
on("to the controls", () => {
  unfold("left");
  (byId("part-controls").querySelector("input") ?? byId("delete")).focus();
});
on("settled", show);
on("chosen", showPart);
on("moved", showPoint);
