// The board from its side. A knob moves its fold, and tilts the panel above it.
import { add, byId, setAttributes } from "../dom.js";
import { draft, layout, setValues } from "../core/editing.js";
import { ARROWS, on, syncChildren } from "../core/page.js";

const PLOT = { left: 12, right: 288, top: 16, bottom: 84 };
const LEAST_DROP = 0.15; // of the length, so that a gentle board leaves room to steepen it
const SHORTEST_PANEL = 5; // mm
const [RADIANS, STEEPEST] = [Math.PI / 180, 60];

const plot = byId("side-view");
let scale = null; // kept during a drag, or the line would slip from under the pointer
let isDragging = false;

// Each panel's lower end, as [y, drop], after the board's top.
function corners() {
  const ys = layout.parts.filter(({ is_place }) => is_place).map(({ at }) => at[1]);
  const folds = layout.panels.slice(1).map((panel) => panel.from);
  const top = Math.min(...ys, folds[0] - 4 * SHORTEST_PANEL);
  const ends = [...folds, Math.max(...ys, folds.at(-1) + 4 * SHORTEST_PANEL)];
  const points = [[top, 0]];
  ends.forEach((y, k) => points.push([y, points[k][1] + (y - points[k][0]) * Math.sin(layout.panels[k].tilt * RADIANS)]));
  return points;
}

function scaleFor(points) {
  const [top, length] = [points[0][0], points.at(-1)[0] - points[0][0]];
  const [highest, lowest] = [Math.min, Math.max].map((pick) => pick(...points.map(([, drop]) => drop)));
  const across = (PLOT.right - PLOT.left) / length;
  const down = (PLOT.bottom - PLOT.top) / Math.max(1.3 * (lowest - highest), LEAST_DROP * length);
  return {
    shown: ([y, drop]) => [PLOT.left + across * (y - top), PLOT.top + down * (drop - highest)],
    meant: ({ x, y }) => [top + (x - PLOT.left) / across, highest + (y - PLOT.top) / down],
  };
}

// The last knob is the board's lower end, which is no fold.
function change(k, y, tilt, gesture) {
  const [panel, next] = layout.panels.slice(k);
  const within = Math.min(Math.max(tilt, k ? -STEEPEST : 0), STEEPEST);
  setValues({ [`${panel.path}tilt`]: Number(within.toFixed(1)), ...(next && { [`${next.path}from`]: y }) }, gesture);
}

function drag(k, down) {
  const [points, gesture, knob] = [corners(), {}, down.currentTarget];
  const [[fromY, fromDrop], [ownY], beyond] = points.slice(k);
  isDragging = true;
  knob.setPointerCapture(down.pointerId);
  knob.onpointermove = ({ clientX, clientY }) => {
    const [wanted, drop] = scale.meant(new DOMPoint(clientX, clientY).matrixTransform(plot.getScreenCTM().inverse()));
    const y = beyond ? Math.round(Math.min(Math.max(wanted, fromY + SHORTEST_PANEL), beyond[0] - SHORTEST_PANEL)) : ownY;
    change(k, y, Math.asin(Math.min(Math.max((drop - fromDrop) / (y - fromY), -1), 1)) / RADIANS, gesture);
  };
  knob.onlostpointercapture = () => {
    [knob.onpointermove, isDragging] = [null, false];
    draw();
  };
}

function createKnob(key) {
  const k = Number(key);
  const knob = add(byId("knobs"), "circle", { r: 6, role: "button", tabindex: 0, "aria-label": `Lower end of panel ${k + 1}` });
  knob.addEventListener("pointerdown", (down) => draft.layout && drag(k, down));
  knob.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [along, down] = ARROWS[event.key].map((way) => way * (event.shiftKey ? 10 : 1));
    change(k, corners()[k + 1][0] + along, layout.panels[k].tilt + down / 10, {});
  });
  return knob;
}

function draw() {
  byId("side").hidden = !(layout?.panels.length > 1);
  if (byId("side").hidden) return;
  if (!isDragging) scale = scaleFor(corners());
  const points = corners().map(scale.shown);
  setAttributes(byId("side-line"), { points: points.join(" ") });
  const keys = layout.panels.map((_, k) => String(k));
  syncChildren(byId("knobs"), keys, createKnob).forEach((knob, k) => setAttributes(knob, { cx: points[k + 1][0], cy: points[k + 1][1] }));
  syncChildren(byId("tilts"), keys, () => add(byId("tilts"), "text")).forEach((text, k) => {
    const [x, y] = points[k].map((value, axis) => (value + points[k + 1][axis]) / 2);
    setAttributes(text, { x: x + 4, y: y - 7 });
    text.textContent = `${layout.panels[k].tilt}°`;
  });
}

on("draft", draw);
