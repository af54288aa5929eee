// One ball from close by: the cut from the side, and its speed and height over time.
import { drawCut } from "./cut.js";
import { add, byId, setAttributes } from "./dom.js";
import { wantSolid } from "./solid_source.js";
import { frameAt, stateAt } from "./tracks.js";

const PAGE_SECONDS = 2; // A chart shows so much, and then turns to the next.
const CHART = { width: 330, height: 58, left: 34, top: 17, bottom: 55 };

// `least` is the range that is shown even if nothing happens.
const GRAPHS = [
  { id: "speed-chart", name: "Speed", unit: "mm/s", digits: 0, least: 100, read: (row) => row[4] },
  { id: "height-chart", name: "Height over the floor", unit: "mm", digits: 1, least: 1, read: (row, radius) => row[3] - radius },
];

function chartDrawer({ id, name, unit, digits, least, read }, piece, radius, marks, first) {
  const [chart, last] = [byId(id), first + PAGE_SECONDS];
  const inner = piece.times.slice(frameAt(piece.times, first) + 1, frameAt(piece.times, last) + 1);
  const times = [first, ...inner, last];
  const valueAt = (time) => read(stateAt(piece, time), radius);
  const values = times.map(valueAt);
  const [low, high] = [Math.min(0, ...values), Math.max(least, ...values)];
  const across = (time) => CHART.left + ((CHART.width - CHART.left) * (time - first)) / PAGE_SECONDS;
  const up = (value) => CHART.bottom + ((CHART.top - CHART.bottom) * (value - low)) / (high - low);
  const text = (value) => Number(value.toFixed(digits)).toFixed(digits).replace("-", "−");

  chart.replaceChildren();
  setAttributes(chart, { viewBox: `0 0 ${CHART.width} ${CHART.height}`, "aria-label": `${name} over time` });
  add(chart, "line", { x1: CHART.left, x2: CHART.width, y1: up(0), y2: up(0) });
  add(chart, "text", { x: CHART.left - 4, y: CHART.top + 6 }, text(high));
  add(chart, "text", { x: CHART.left - 4, y: CHART.bottom }, text(low));
  add(chart, "text", { x: CHART.width, y: 10 }, `${first}–${last} s`);
  add(chart, "polyline", { points: times.map((time, k) => [across(time), up(values[k])]).join(" ") });
  for (const { time, color } of marks.filter(({ time }) => first <= time && time < last)) {
    add(chart, "circle", { cx: across(time), cy: up(valueAt(time)), r: 2, fill: color });
  }
  const cursor = add(chart, "line", { class: "now", y1: CHART.top - 3, y2: CHART.height });
  const reading = add(chart, "text", { class: "now", x: CHART.left, y: 10 });
  return (time) => {
    setAttributes(cursor, { x1: across(time), x2: across(time) });
    reading.textContent = `${name} ${text(valueAt(time))} ${unit}`;
  };
}

// Returns the function that draws them at a time, if they are asked for.
export function closeupDrawer(scene) {
  let shown = {};
  return (time, lead) => {
    const isWanted = byId("show-closeup").checked && !byId("show-closeup").parentElement.hidden;
    const solid = isWanted && lead && wantSolid();
    byId("closeup").hidden = !isWanted;
    byId("closeup").style.visibility = solid ? "" : "hidden";
    if (!solid) return;
    const first = PAGE_SECONDS * Math.floor(time / PAGE_SECONDS);
    if (shown.lead !== lead || shown.first !== first) {
      const marks = scene.marks.filter(({ piece }) => scene.pieces[piece] === lead);
      shown = { lead, first, charts: GRAPHS.map((g) => chartDrawer(g, lead, solid.piece_radius, marks, first)) };
    }
    shown.charts.forEach((drawChart) => drawChart(time));
    drawCut(scene, solid, lead, time);
  };
}
