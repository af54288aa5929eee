// Delete, duplicate, repeat and rename what is selected, and add to a lane that was clicked.
import { post } from "../core/api.js";
import { byId } from "../dom.js";
import { act, edit, layout } from "../core/editing.js";
import { unfold } from "../core/folding.js";
import { mirrorAxis } from "../core/mirror.js";
import { isTyping, on, view } from "../core/page.js";
import { chosenPart, isLine, select, selectedParts, twinOf } from "../core/selection.js";
import { gridStep, onLineNear } from "./snapping.js";
import { addPart } from "./tools.js";

const GAP = 10; // mm between a part and its duplicate

let pointedAt = null;

const pathsOf = (parts) => parts.filter(Boolean).flatMap(({ points }) => points);
const repeat = (parts, shift, copies) => ({ do: "repeat", paths: pathsOf(parts), shift, copies, mirror: mirrorAxis() });

// What is selected is read when an edit's turn comes, as the one before may rename or renumber it.
const actOnSelection = (actionFor) => edit(async () => ({ action: await actionFor(selectedParts()) }));

function remove() {
  byId("overlay").focus({ preventScroll: true });
  actOnSelection((parts) => {
    select([]);
    return { do: "delete", paths: pathsOf([...parts, ...parts.map(twinOf)]) };
  });
}

const duplicate = () => actOnSelection((parts) => repeat(parts, clearOf(parts), 1));

// Returns the shift that takes a copy clear of its original: outwards, or down for a slope.
function clearOf(parts) {
  const edges = parts.flatMap(({ at, course, radius }) => [at, ...course].flatMap(([x]) => [x - radius, x + radius]));
  const step = gridStep() || 1;
  const shift = step * Math.ceil((Math.max(...edges) - Math.min(...edges) + GAP) / step);
  const isOutwardsLeft = mirrorAxis() !== null && Math.max(...edges) < layout.axis;
  const isAcross = parts.every(({ kind }) => kind === "slope");
  return isAcross ? [0, 2 * shift] : [isOutwardsLeft ? -shift : shift, 0];
}

function repeatAsRow(event) {
  event.preventDefault();
  const read = (id, label, unit) => post("number", { text: byId(id).value || "0", label, unit });
  actOnSelection(async (parts) => {
    const shift = [await read("row-x", "Across", "mm"), await read("row-y", "Down", "mm")];
    return repeat(parts, shift, await read("row-copies", "Copies", ""));
  });
}

function rename() {
  const [part, name] = [chosenPart(), byId("own-name").value];
  if (part && name.trim() && name !== byId("own-name").defaultValue) {
    byId("own-name").defaultValue = name;
    act({ do: "rename", path: part.points[0], name });
  }
}

function addToLine(kind) {
  const line = chosenPart();
  addPart(kind, (pointedAt && onLineNear(pointedAt, 3 * line.radius, [line])) ?? line.at.map(Math.round));
}

function show() {
  const [part, count] = [chosenPart(), selectedParts().length];
  byId("arranging").hidden = !part;
  byId("naming").hidden = count !== 1 || part.own_name === null;
  byId("add-bend").hidden = count !== 1 || !isLine(part);
  byId("add-ramp").hidden = count !== 1 || part.kind !== "lane";
  if (document.activeElement !== byId("own-name")) {
    byId("own-name").value = byId("own-name").defaultValue = part?.own_name ?? "";
  }
}

byId("delete").addEventListener("click", remove);
byId("duplicate").addEventListener("click", duplicate);
byId("row").addEventListener("submit", repeatAsRow);
byId("add-bend").addEventListener("click", () => addToLine("bend"));
byId("add-ramp").addEventListener("click", () => addToLine("ramp"));
byId("own-name").addEventListener("blur", rename);
byId("own-name").addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter") rename();
  if (key === "Escape") target.value = target.defaultValue = chosenPart().own_name;
});
document.addEventListener("keydown", (event) => {
  if (view() !== "design" || !layout || isTyping(event)) return;
  const key = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.key.toLowerCase()}`;
  if (key === "Ctrl+a") select(layout.parts.map(({ id }) => id));
  else if (!chosenPart()) return;
  else if (["delete", "backspace"].includes(key) && !event.target.closest("aside input")) remove();
  else if (key === "Ctrl+d") duplicate();
  else if (key === "f2" && !byId("naming").hidden) {
    unfold("left");
    byId("own-name").focus();
    byId("own-name").select();
  } else return;
  event.preventDefault();
});
on("pointed", (point) => (pointedAt = point));
for (const name of ["chosen", "settled"]) on(name, show);
