// What a search is to reach, and the values that it may change. Both follow their parts. While a
// part is not on the board, its rows are struck out and left out of the search.
import { add, byId } from "../dom.js";
import { layout } from "../core/editing.js";
import { emptied, on } from "../core/page.js";
import { follow, referenceTo } from "../core/references.js";
import { acrossReloads } from "../core/reload.js";
import { chosenPart } from "../core/selection.js";
import { formOf, heldSetup, placesIn } from "./setup.js";
import { shareAt } from "./share_views.js";

const WITHIN = 3; // percentage points

// A goal is {place, setup, target, within}, and a range {value, mirror, unit, low, high}.
const { goals, ranges } = acrossReloads("task", () => ({ goals, ranges })) ?? { goals: [], ranges: [] };
const rows = new Map();

// A value is the part that it belongs to, if any, and the rest of its path.
function valueAt(path) {
  const owners = layout.parts.filter(({ id }) => path.startsWith(`${id}.`));
  const part = referenceTo(owners.sort((a, b) => b.id.length - a.id.length)[0]);
  return { part, rest: path.slice(part?.id.length) };
}

const pathOf = ({ part, rest }) => (part?.id ?? "") + rest;
const partsOfGoal = ({ place, setup }) => [place, ...placesIn(setup)];
const isGoalThere = (goal) => partsOfGoal(goal).every(({ isThere }) => isThere);

function isValueThere(value) {
  if (!layout || value.part?.isThere === false) return false;
  const sliders = [layout.sliders, ...Object.values(layout.groups), ...layout.parts.map((part) => part.sliders)];
  return /\.[xy]$/.test(value.rest) || sliders.flat().some(({ path }) => path === pathOf(value));
}

const liveRanges = () => ranges.filter(({ value }) => isValueThere(value));
const rangeAt = (path) => liveRanges().find(({ value }) => pathOf(value) === path);

export const task = () => ({
  goals: goals.filter(isGoalThere).map(({ place, setup, target, within }) => ({ place: place.name, target, within, ...formOf(setup) })),
  vary: Object.fromEntries(
    liveRanges().map(({ value, mirror, low, high }) => [pathOf(value), { low, high, mirror: mirror && isValueThere(mirror) ? pathOf(mirror) : null }]),
  ),
});

function remove(list, entry) {
  list.splice(list.indexOf(entry), 1);
  rows.get(entry).remove();
  rows.delete(entry);
  showRows();
}

// Each of the `boxes` is a key of the entry, a label, and the text after the box.
function showRow(parent, list, entry, title, isThere, boxes) {
  if (!rows.has(entry)) {
    const row = add(parent, "li");
    add(row, "span");
    for (const [key, , after] of boxes) {
      add(row, "input", { class: "number", value: entry[key] }).oninput = ({ target }) => (entry[key] = target.value);
      add(row, "small", {}, after);
    }
    add(row, "button", {}, "×").onclick = () => remove(list, entry);
    rows.set(entry, row);
  }
  const row = rows.get(entry);
  row.className = isThere ? "" : "missing";
  row.firstChild.textContent = title;
  row.firstChild.title = isThere ? title : `${title} is left out, as the board lacks a part that it needs`;
  row.querySelectorAll("input").forEach((box, k) => box.setAttribute("aria-label", `${boxes[k][1]} ${title}`));
  row.lastChild.setAttribute("aria-label", `Remove ${title}`);
}

function showRows() {
  for (const goal of goals) {
    const { start, journey } = goal.setup;
    const title = [goal.place.name, start && `from ${start.name}`, journey && "in journeys"].filter(Boolean).join(" ");
    showRow(byId("goals"), goals, goal, title, isGoalThere(goal), [["target", "Share of", "% ±"], ["within", "Margin of", "%"]]);
  }
  for (const range of ranges) {
    const boxes = [["low", "Lowest", "to"], ["high", "Highest", range.unit]];
    showRow(byId("ranges"), ranges, range, pathOf(range.value), isValueThere(range.value), boxes);
  }
  const ticked = task().vary;
  for (const box of document.querySelectorAll(".tick")) box.checked = box.dataset.path in ticked;
}

const places = () => layout?.parts.filter(({ kind }) => ["ramp", "compartment"].includes(kind)) ?? [];

// A goal keeps the start, the journeys and the resting marbles that were set when it was added.
function addGoal() {
  const place = referenceTo(places().find(({ name }) => name === byId("goal-place").value));
  if (!place) return;
  goals.push({ place, setup: heldSetup(), target: String(Math.round(100 * shareAt(place.name))), within: String(WITHIN) });
  showRows();
  const box = rows.get(goals.at(-1)).querySelector("input");
  box.select();
  box.focus();
}

// `rangeNow` gives {low, high, unit, mirror} at the time of the tick.
export function addTickBox(parent, path, label, rangeNow) {
  const box = add(parent, "input", { type: "checkbox", class: "tick", "aria-label": `Let ${label} change`, title: "A search may change it" });
  Object.assign(box, { checked: Boolean(rangeAt(path)) }).dataset.path = path;
  box.addEventListener("change", () => {
    if (rangeAt(path)) return remove(ranges, rangeAt(path));
    const { unit, mirror, ...ends } = rangeNow();
    const [low, high] = [ends.low, ends.high].map((end) => String(Number(end.toFixed(3))));
    ranges.push({ value: valueAt(path), mirror: mirror && valueAt(mirror), unit, low, high });
    showRows();
  });
}

function showPlaces() {
  const select = byId("goal-place");
  const names = places().map(({ name }) => name);
  const wanted = [chosenPart()?.name, select.value].find((name) => names.includes(name));
  emptied(select);
  for (const name of names) add(select, "option", { value: name }, name);
  if (wanted) select.value = wanted;
}

on("draft", () => {
  const owners = ranges.flatMap(({ value, mirror }) => [value.part, mirror?.part]);
  [...goals.flatMap(partsOfGoal), ...owners].filter(Boolean).forEach(follow);
  showRows();
});
byId("add-goal").addEventListener("click", addGoal);
for (const name of ["settled", "chosen"]) on(name, showPlaces);
