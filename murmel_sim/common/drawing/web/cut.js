// An upright cut through a ball and the board, along the way that the ball goes.
import { add, byId, setAttributes } from "./dom.js";
import { bottomAt, dot, moved, unitVector } from "./surface.js";
import { centreAt, frameAt, isShown, liftAt } from "./tracks.js";

const [HALF_WIDTH, ABOVE, BELOW] = [5, 2.9, 1.3]; // in radii of a ball
const SAMPLES = 320;
const DOWNHILL_PULL = 0.3; // radii. A ball that rocks or lies still is cut straight downhill.

// Returns the direction in the flat board between its points a radius before and after.
function directionOf(piece, time, radius) {
  const [x, y] = centreAt(piece, time);
  const pointAway = (step) => {
    let frame = frameAt(piece.times, time) + (step > 0);
    while (piece.track[frame] && Math.hypot(piece.track[frame][0] - x, piece.track[frame][1] - y) < radius) frame += step;
    const far = piece.track[frame] ?? piece.track[frame - step];
    const share = Math.min(1, radius / Math.hypot(far[0] - x, far[1] - y));
    return [share * (far[0] - x), share * (far[1] - y)];
  };
  const [dx, dy] = moved(pointAway(1), pointAway(-1), -1);
  return unitVector([dy < 0 ? -dx : dx, Math.abs(dy) + DOWNHILL_PULL * radius]);
}

// Returns how far along the line each wall is crossed.
function crossings(walls, [x, y], [dx, dy]) {
  const found = [];
  for (const ring of walls) {
    for (let to = 0, from = ring.length - 2; to < ring.length; from = to, to += 2) {
      const [ax, ay, bx, by] = [ring[from] - x, ring[from + 1] - y, ring[to] - x, ring[to + 1] - y];
      const [a, b] = [ax * dy - ay * dx, bx * dy - by * dx];
      if (a < 0 !== b < 0) found.push(((ax * dx + ay * dy) * b - (bx * dx + by * dy) * a) / (b - a));
    }
  }
  return found;
}

// Returns the height of a hollow's rounded rim or of its bottom, or nothing outside of it.
function heightIn(hollow, x, y) {
  const { at, radius, rim, lift } = hollow;
  const [dx, dy] = [x - at[0], y - at[1]];
  const beyond = Math.hypot(dx, dy) - radius;
  if (beyond < 0) return { z: bottomAt(hollow, x, y) + dot(lift, [1, -dx, -dy]), isBottom: true };
  return beyond < rim ? { z: Math.sqrt(rim ** 2 - (rim - beyond) ** 2) - rim } : null;
}

export function drawCut(scene, solid, lead, time) {
  const { surface, piece_radius: radius, height, thickness } = solid;
  const [[x, y], direction] = [centreAt(lead, time), directionOf(lead, time, radius)];
  const [origin, half] = [surface.place(x, y, 0), HALF_WIDTH * radius];
  const level = unitVector([...surface.turn([...direction, 0], y).slice(0, 2), 0]);
  const seen = (...point) => {
    const arm = moved(surface.place(...point), origin, -1);
    return [dot(arm, level), -arm[2]];
  };
  const walls = crossings(solid.walls, [x, y], direction);
  const near = solid.hollows
    .filter(({ at, radius: own }) => Math.hypot(at[0] - x, at[1] - y) < 2 * half + own)
    .map((hollow) => ({ ...hollow, lift: liftAt(scene, hollow, time) }));
  const [outline, underside, bottoms] = [[], [], [[]]];
  for (let sample = 0; sample <= SAMPLES; sample++) {
    const along = 1.15 * half * ((2 * sample) / SAMPLES - 1);
    const point = moved([x, y], direction, along);
    const isWood = walls.filter((crossing) => crossing < along).length % 2 === 0;
    const { z, isBottom } = isWood ? { z: height } : (near.map((h) => heightIn(h, ...point)).find(Boolean) ?? { z: 0 });
    outline.push(seen(...point, z));
    underside.unshift(seen(...point, height - thickness));
    if (isBottom) bottoms.at(-1).push([outline.at(-1), underside[0]]);
    else if (bottoms.at(-1).length) bottoms.push([]);
  }

  const cut = byId("cut");
  cut.replaceChildren();
  setAttributes(cut, { viewBox: `${-half} ${-ABOVE * radius} ${2 * half} ${(ABOVE + BELOW) * radius}` });
  add(cut, "polygon", { class: "wood", points: [...outline, ...underside].join(" ") });
  for (const bottom of bottoms.filter(({ length }) => length)) {
    const points = [...bottom.map(([top]) => top), bottom.at(-1)[1], bottom[0][1]];
    add(cut, "polygon", { class: "bottom", points: points.join(" ") });
  }
  for (const piece of scene.pieces.filter((each) => isShown(each, time))) {
    const centre = centreAt(piece, time);
    const [dx, dy] = moved(centre, [x, y, 0], -1);
    const squared = radius ** 2 - (dx * direction[1] - dy * direction[0]) ** 2;
    if (squared <= 0 || Math.hypot(dx, dy) > 2 * half) continue;
    const [cx, cy] = seen(...centre);
    add(cut, "circle", { cx, cy, r: Math.sqrt(squared), fill: piece.color });
  }
}
