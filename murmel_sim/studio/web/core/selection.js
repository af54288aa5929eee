// Which parts are selected. The last of them is the chosen one, whose controls are shown.
//
// Event: "chosen", when the selection is another.
import { isBusy, isNumbered, layout } from "./editing.js";
import { twinId } from "./mirror.js";
import { emit, on } from "./page.js";

let selectedIds = [];
let hasMovedOn = false; // since the edit under way began, so that its new parts are not selected

export const partById = (id) => layout?.parts.find((part) => part.id === id);
export const selectedParts = () => selectedIds.map(partById).filter(Boolean);
export const chosenPart = () => selectedParts().at(-1);
export const isSelected = (id) => selectedIds.includes(id);
export const twinOf = (part) => partById(twinId(part));
export const isLine = (part) => part.course.length > 0;
export const titleOf = ({ kind, name }) => `${capitalised(kind)} ${name}`;
export const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

export function select(ids) {
  if (String(ids) === String(selectedIds)) return;
  [selectedIds, hasMovedOn] = [ids, isBusy()];
  emit("chosen");
}

export const choose = (id) => select([id]);

// Makes it the chosen one, and keeps the others.
export const include = (id) => select([...selectedIds.filter((other) => other !== id), id]);

export function toggle(id) {
  if (isSelected(id)) select(selectedIds.filter((other) => other !== id));
  else include(id);
}

on("editing", () => (hasMovedOn = false));
on("renumbered", () => (selectedIds = selectedIds.filter((id) => !isNumbered(id))));
on("made", (paths) => {
  if (hasMovedOn) return;
  const made = layout.parts.filter(({ id, points }) => paths.some((path) => path === id || points.includes(path)));
  select(made.map(({ id }) => id));
  hasMovedOn = false;
});
