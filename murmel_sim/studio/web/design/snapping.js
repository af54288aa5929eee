// Where a point comes to lie: on the lattice, in line with a neighbour, on the grid, on a part or on a lane.
// Points are the file's, before `stretch`.
import { add, byId, setAttributes } from "../dom.js";
import { layout } from "../core/editing.js";
import { FAR, stretched } from "./handles.js";
import { isLine } from "../core/selection.js";
import { pixelsPerMm } from "../core/stage.js";

const REACH_PIXELS = 4; // of a neighbour's line
const NEIGHBOURS = 8;
const SPOT_REACH = 12; // mm around a spot of the lattice
const USUAL_STEP = 5; // mm

let spacing = null; // of the ramps in a row, and of the rows

export const isOnLattice = () => byId("grid").value === "lattice";
export const gridStep = () => (isOnLattice() ? USUAL_STEP : Number(byId("grid").value));
export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const tidy = (point) => point.map((value) => Number(value.toFixed(6)) + 0);

export const fixedParts = () => layout.parts.filter((part) => !isLine(part) && !part.follows);
const byDistanceFrom = (point) => (a, b) => apart(a.at, point) - apart(b.at, point);

// The spots at which a blank board's ramps catch. Each row lies half a step beside the last.
export function offerLattice([across, down]) {
  spacing = [across, down];
  setAttributes(byId("spots"), { x: -across / 4, y: -down / 2, width: across, height: 2 * down });
  for (const odd of [1, 3]) add(byId("spots"), "circle", { cx: (odd * across) / 4, cy: (odd * down) / 2, r: 4 });
}

export function snapToLattice(isWanted) {
  if (isWanted !== isOnLattice()) byId("grid").value = isWanted ? "lattice" : USUAL_STEP;
}

export function spotNear(point) {
  if (!isOnLattice()) return null;
  const [across, down] = spacing;
  const row = Math.round(point[1] / down);
  const spot = [across * (Math.round(point[0] / across - row / 2) + row / 2), down * row];
  return apart(spot, point) <= SPOT_REACH ? spot : null;
}

// Guides show with which neighbours it lines up. Without a grid, it moves in whole mm from `from`, or tenths over a photo.
export function aligned(point, { altKey }, from = [0, 0], movingIds = []) {
  if (altKey || !gridStep()) {
    showGuides();
    const steps = layout.photo ? 10 : 1;
    return point.map((value, axis) => from[axis] + Math.round(steps * (value - from[axis])) / steps);
  }
  if (spotNear(point)) {
    showGuides();
    return spotNear(point);
  }
  const others = fixedParts().filter(({ id }) => !movingIds.includes(id));
  const near = others.sort(byDistanceFrom(point)).slice(0, NEIGHBOURS).map(({ at }) => at);
  const guides = point.map((value, axis) => {
    const lines = [...near.map((at) => at[axis]), ...(axis ? [] : [layout.axis])];
    const [line] = lines.sort((a, b) => Math.abs(a - value) - Math.abs(b - value));
    return Math.abs(line - value) * layout.stretch[axis] * pixelsPerMm() <= REACH_PIXELS ? line : null;
  });
  showGuides(guides);
  return point.map((value, axis) => guides[axis] ?? gridStep() * Math.round(value / gridStep()));
}

export function showGuides([x, y] = [null, null]) {
  const [across, down] = stretched([x, y]);
  const d = (x === null ? "" : `M${across},${-FAR}V${FAR}`) + (y === null ? "" : `M${-FAR},${down}H${FAR}`);
  setAttributes(byId("guides"), { d });
}

// Returns the point of the part that lies under this one, if any does.
export function partUnder(point, reach) {
  const [part] = fixedParts().sort(byDistanceFrom(point));
  return part && apart(stretched(part.at), stretched(point)) <= Math.max(part.radius, reach) ? part.at : null;
}

// Returns the nearest whole point on a lane or a wall, if one is in reach.
export function onLineNear(point, reach, parts = layout.parts) {
  const feet = parts.flatMap(({ course }) => course.slice(1).map((end, k) => ({ at: foot(point, course[k], end) })));
  const [nearest] = feet.sort(byDistanceFrom(point));
  return nearest && apart(nearest.at, point) <= reach ? nearest.at.map(Math.round) : null;
}

function foot([x, y], [ax, ay], [bx, by]) {
  const along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1);
  const share = Math.min(Math.max(along, 0), 1);
  return [ax + share * (bx - ax), ay + share * (by - ay)];
}
