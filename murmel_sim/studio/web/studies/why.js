// What decides at the ramp that was last clicked. A click on a point plays that flight.
import { post } from "../core/api.js";
import { add, byId, setAttributes } from "../dom.js";
import { draft, isBusy, layout } from "../core/editing.js";
import { emit, emptied, on, oneAtATime } from "../core/page.js";
import { setup } from "./setup.js";

const PLOT = { left: 30, right: 196, top: 6, bottom: 126 };
const SYMBOLS = { o: "M-2.2,0a2.2,2.2 0 1 0 4.4,0a2.2,2.2 0 1 0-4.4,0", s: "M-2,-2h4v4h-4z", v: "M-2.6,-2h5.2L0,2.6z" };
const STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

let ramp = null;
let shownKey = null;
let areSharesDone = false;

const inTurn = oneAtATime();
const formKey = () => JSON.stringify({ text: draft.text, setup: setup(), ramp });

function scaleFor(values, from, to, margin) {
  const [low, high] = [Math.floor(Math.min(...values) - margin), Math.ceil(Math.max(...values) + margin)];
  return Object.assign((value) => from + ((to - from) * (value - low)) / (high - low), { low, high });
}

function drawAxes(plot, across, up) {
  const { left, right, top, bottom } = PLOT;
  add(plot, "rect", { x: left, y: top, width: right - left, height: bottom - top });
  const label = (x, y, anchor, text) => add(plot, "text", { x, y, "text-anchor": anchor }, text);
  label(left - 3, top + 7, "end", up.high);
  label(left - 3, (top + bottom) / 2 + 3, "end", "mm/s");
  label(left - 3, bottom, "end", up.low);
  label(left, bottom + 11, "start", across.low);
  label((left + right) / 2, bottom + 11, "middle", "mm right of the middle");
  label(right, bottom + 11, "end", across.high);
}

// The points are one stop for Tab, and arrows go through them by speed.
function drawPoints(flights, tracks) {
  const plot = emptied(byId("why-points"));
  if (!flights.length) return;
  const across = scaleFor(flights.map(({ offset }) => offset), PLOT.left, PLOT.right, 0.5);
  const up = scaleFor(flights.map(({ speed }) => speed), PLOT.bottom, PLOT.top, 10);
  drawAxes(plot, across, up);
  const points = flights.map(({ flight, offset, speed, text, color, symbol }, index) => {
    const look = { d: SYMBOLS[symbol], fill: color, transform: `translate(${across(offset)} ${up(speed)})` };
    const point = add(plot, "path", { ...look, role: "button", tabindex: index ? -1 : 0 });
    add(point, "title", {}, `Flight ${flight}. ${text}`);
    point.onpointerenter = point.onfocus = () => tracks[index].classList.add("lit");
    point.onpointerleave = point.onblur = () => tracks[index].classList.remove("lit");
    point.onclick = () => emit("point clicked", { flight, ramp });
    point.onkeydown = (event) => {
      if (event.key === "Enter") point.onclick();
      else if (STEPS[event.key]) points[index + STEPS[event.key]]?.focus();
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
    return point;
  });
}

function draw({ endings, lesson, at: [cx, cy], radius, box: [left, top, right, bottom], outline }) {
  const [pocket, legend] = [emptied(byId("why-tracks")), emptied(byId("why-legend"))];
  byId("why-lesson").textContent = lesson;
  setAttributes(pocket, { viewBox: `${left} ${top} ${right - left} ${bottom - top}` });
  add(pocket, "path", { d: outline });
  add(pocket, "circle", { cx, cy, r: radius });
  const flights = endings.flatMap((ending) => ending.flights.map((flight) => ({ ...ending, ...flight })));
  flights.sort((a, b) => a.speed - b.speed);
  drawPoints(flights, flights.map(({ track, color }) => add(pocket, "polyline", { points: track.join(" "), stroke: color })));
  for (const { label, color } of endings) add(legend, "span", { style: `--dot: ${color}` }, label);
  if (!endings.length) legend.textContent = "No flight came here. Try Journeys, or another start.";
}

function showWaiting() {
  byId("why").hidden = !layout?.parts.some(({ kind, name }) => kind === "ramp" && name === ramp);
  byId("why-title").textContent = `What decides at ${ramp}`;
  byId("why-plots").inert = formKey() !== shownKey;
}

// It waits for the shares, which are what an edit should show first.
async function fetchIfDue() {
  const key = formKey();
  if (byId("why").hidden || key === shownKey || !areSharesDone || isBusy()) return;
  const answer = await post("why", JSON.parse(key));
  if (key !== formKey()) return;
  shownKey = key;
  draw(answer);
  showWaiting();
}

function refresh() {
  showWaiting();
  inTurn(fetchIfDue);
}

for (const name of ["clicked", "picked"]) {
  on(name, ({ kind, name }) => {
    if (kind === "ramp") ramp = name;
    refresh();
  });
}
for (const name of ["editing", "draft", "setup", "all shares"]) {
  on(name, () => {
    areSharesDone = name === "all shares";
    refresh();
  });
}
const enlarge = (isLarge) => byId("why-large").setAttribute("aria-pressed", byId("why").classList.toggle("large", isLarge));
byId("why-large").addEventListener("click", () => enlarge());
on("point clicked", () => enlarge(false));
byId("why-close").addEventListener("click", () => {
  ramp = null;
  enlarge(false);
  refresh();
});
