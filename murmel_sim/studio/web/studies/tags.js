// A tag beside each place gives its share of the stops. Tags keep clear of planets and each other.
import { add, byId, setAttributes } from "../dom.js";
import { layout } from "../core/editing.js";
import { onBoard } from "../design/handles.js";
import { asButton, emit, on, syncChildren } from "../core/page.js";
import { isLine } from "../core/selection.js";
import { unit } from "../core/stage.js";

const TAG = { letter: 5.9, padding: 4, line: 11.5, twoLines: 19, wasLetter: 3.9 }; // in units of the board's lettering
const GAPS = [1.5, 7, 14, 24];
// In degrees. Above comes first, which leaves the place's fork in sight.
const DIRECTIONS = [-90, -120, -60, 90, 180, 0, -150, -30, 120, 60, 150, 30];
// What it costs to cover a square unit of each.
const COSTS = { planet: 1000, tag: 30, place: 30, name: 0.3, other: 0.1 };
const LATER = 2; // what a spot costs for each one before it

let places = [];

const overlap = (a, b) => Math.max(Math.min(a[2], b[2]) - Math.max(a[0], b[0]), 0) * Math.max(Math.min(a[3], b[3]) - Math.max(a[1], b[1]), 0);
const boxAt = ([x, y], [width, height]) => [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
const centreOf = (part) => onBoard(part).map((value) => value / unit());

function* obstaclesOf(part) {
  const [[x, y], radius] = [centreOf(part), part.radius / unit()];
  yield { box: boxAt([x, y], [2 * radius, 2 * radius]), cost: COSTS[part.kind] ?? COSTS[part.is_place ? "place" : "other"] };
  if (part.kind === "planet") yield { box: boxAt([x, y + radius + 4.5], [3.4 * part.name.length, 7]), cost: COSTS.name };
}

function spotFor(part, size, obstacles) {
  const [centre, radius] = [centreOf(part), part.radius / unit()];
  const spots = GAPS.flatMap((gap) =>
    DIRECTIONS.map((degrees) => {
      const way = [Math.cos, Math.sin].map((wave) => wave((degrees * Math.PI) / 180));
      const reach = Math.min(...way.map((share, axis) => (radius + gap + size[axis] / 2) / Math.abs(share)));
      return centre.map((value, axis) => value + reach * way[axis]);
    }),
  );
  let best = { total: Infinity };
  for (const [k, spot] of spots.entries()) {
    if (best.total <= LATER * k) break;
    const own = boxAt(spot, size);
    const total = obstacles.reduce((sum, { box, cost }) => sum + cost * overlap(own, box), LATER * k);
    if (total < best.total) best = { total, spot };
  }
  return best.spot;
}

function createTag(place) {
  const tag = asButton(add(byId("tags"), "g"), () => emit("share clicked", place));
  tag.setAttribute("tabindex", -1); // The table under Watch has the same buttons.
  for (const name of ["title", "line"]) add(tag, name);
  add(tag, "rect", { rx: 3 });
  add(tag, "text", { class: "now" });
  add(tag, "text", { class: "was", y: 5 });
  return tag;
}

function draw() {
  if (!layout) return;
  const parts = new Map(layout.parts.filter(({ is_place }) => is_place).map((part) => [part.name, part]));
  const shown = places.filter(({ name, isNever }) => parts.has(name) && !isNever);
  const obstacles = layout.parts.filter((part) => !isLine(part)).flatMap((part) => [...obstaclesOf(part)]);
  syncChildren(byId("tags"), shown.map(({ name }) => name), createTag).forEach((tag, index) => {
    const { name, text, interval, was, trend, marked, occupied } = shown[index];
    const [title, tie, box, now, before] = tag.children;
    [now.textContent, before.textContent] = [marked, trend ? `was ${was.text}` : ""];
    const letters = Math.max(TAG.letter * marked.length, TAG.wasLetter * before.textContent.length);
    const [part, size] = [parts.get(name), [letters + TAG.padding, trend ? TAG.twoLines : TAG.line]];
    const spot = spotFor(part, size, obstacles);
    obstacles.push({ box: boxAt(spot, size), cost: COSTS.tag });
    const [dx, dy] = centreOf(part).map((value, axis) => value - spot[axis]);
    const toEdge = 1 - part.radius / unit() / Math.hypot(dx, dy);
    const saved = was ? `; saved board ${was.text} (${was.interval})` : "";
    title.textContent = `${text} stop at ${name} (${interval})${saved}. ${occupied ? `Occupied in ${occupied} of flights. ` : ""}Click to watch one.`;
    setAttributes(tag, { class: `tag ${trend}`, transform: `scale(${unit()}) translate(${spot})` });
    setAttributes(tie, { x2: dx * toEdge, y2: dy * toEdge });
    setAttributes(box, { x: -size[0] / 2, y: -size[1] / 2, width: size[0], height: size[1] });
    now.setAttribute("y", trend ? -3.5 : 0);
  });
}

export function showTags(shares) {
  places = shares;
  draw();
}

on("moved", draw);
