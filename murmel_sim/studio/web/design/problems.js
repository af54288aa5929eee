// Errors and warnings, in a list and at their parts, and advice on what to draw next.
import { post } from "../core/api.js";
import { add, byId } from "../dom.js";
import { draft, isBusy, layout } from "../core/editing.js";
import { allHandles, handleOf } from "./handles.js";
import { emit, emptied, on } from "../core/page.js";
import { capitalised, choose, chosenPart } from "../core/selection.js";
import { isOnLattice } from "./snapping.js";
import { activeTool } from "./tools.js";

const GAP_PIXELS = 8;
const LATTICE_ADVICE = "Ramps catch if all places stand on the rings, each with lanes to the two below it.";

// Each is {level, message, path, line, column, part}.
export let problems = [];
let warnings = { text: null, found: [] };

// The part that owns the longest beginning of the path.
function partAt(path) {
  const steps = path.toLowerCase().split(".");
  for (; steps.length && layout; steps.pop()) {
    const wanted = steps.join(".");
    const part = layout.parts.find(({ owns }) => owns.some((own) => own.toLowerCase() === wanted));
    if (part) return part;
  }
}

function showCallout() {
  const placed = problems.filter(({ part }) => part);
  const problem =
    placed.find(({ part }) => part.id === chosenPart()?.id) ??
    placed.find(({ level }) => level === "error");
  const callout = byId("callout");
  const handle = problem && handleOf(problem.part);
  callout.hidden = !handle;
  if (!handle) return;
  Object.assign(callout, { className: problem.level, textContent: problem.message });
  const [stage, at] = [byId("stage").getBoundingClientRect(), handle.getBoundingClientRect()];
  const left = at.left + at.width / 2 - stage.left - callout.offsetWidth / 2;
  const above = at.top - stage.top - callout.offsetHeight - GAP_PIXELS;
  callout.style.left = `${Math.max(0, Math.min(left, stage.width - callout.offsetWidth))}px`;
  callout.style.top = `${above < 0 ? at.bottom - stage.top + GAP_PIXELS : above}px`;
}

function show() {
  const located = (level) => (problem) => ({ ...problem, level, part: partAt(problem.path) });
  const found = warnings.text === draft.text ? warnings.found : [];
  problems = [...draft.errors.map(located("error")), ...found.map(located("warning"))];
  for (const handle of allHandles()) handle.classList.remove("error", "warning");
  const list = emptied(byId("problems"));
  for (const problem of problems) {
    const { level, message, path, line, part } = problem;
    if (part) handleOf(part).classList.add(level);
    const text = [line ? `${level}, line ${line}` : level, path, message].filter(Boolean).join(": ");
    add(add(list, "li"), "button", { class: level }, text).addEventListener("click", () => {
      if (part) choose(part.id);
      if (line) emit("go to", problem);
    });
  }
  showCallout();
  showAdvice();
  emit("problems");
}

function showAdvice() {
  const needs = new Intl.ListFormat("en-GB").format(draft.needs.map((noun) => `a ${noun}`));
  const lack = needs && `The board still needs ${needs}.`;
  const how = activeTool()?.hint ?? (needs && `Take ${capitalised(draft.needs[0])} from the palette.`);
  const where = how && isOnLattice() ? LATTICE_ADVICE : "";
  byId("advice").textContent = `${lack} ${how} ${where}`.trim();
}

// Finding them takes as long as the first flights, so those go first.
async function fetchWarnings() {
  const { text, errors, needs } = draft;
  if (errors.length || needs.length || isBusy() || text === warnings.text) return;
  const found = await post("warnings", { text });
  if (text !== draft.text) return;
  warnings = { text, found };
  show();
}

on("draft", show);
on("tool", showAdvice);
on("first shares", fetchWarnings);
for (const name of ["moved", "framed"]) on(name, showCallout);
addEventListener("resize", showCallout);
