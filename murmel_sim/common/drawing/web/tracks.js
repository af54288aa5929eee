// Read what moves at a moment. A track has a row of numbers for each of its times.

export function frameAt(times, moment) {
  let [low, high] = [0, times.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (times[middle] <= moment) low = middle;
    else high = middle - 1;
  }
  return low;
}

export function stateAt({ times, track }, moment) {
  const frame = frameAt(times, moment);
  if (frame === times.length - 1 || moment <= times[frame]) return track[frame];
  const share = (moment - times[frame]) / (times[frame + 1] - times[frame]);
  return track[frame].map((value, i) => value + share * (track[frame + 1][i] - value));
}

export const isShown = (piece, time) => piece.appears <= time && time < (piece.vanishes ?? Infinity);

export const latest = (items, time) => items.findLast((item) => item.time <= time) ?? items[0];

// A ball's row is [x, y, drawn radius, z, speed, and its turns about x, y and z].
export function centreAt(piece, time) {
  const [x, y, , z] = stateAt(piece, time);
  return [x, y, z];
}

// Returns the mm by which the bottom of this hollow is raised, and those by which its lean makes it
// fall with each mm of x and of y. An opened one is shown flush.
export function liftAt({ risers, effects }, { at: [x, y], stroke }, time) {
  const isOpened = (e) => e.kind === "disc" && e.x === x && e.y === y && e.start <= time && time < e.end;
  const own = risers.filter(({ at }) => at[0] === x && at[1] === y).map((riser) => stateAt(riser, time));
  const [height, ...lean] = own.reduce((a, b) => (b[0] > a[0] ? b : a), [Number(effects.some(isOpened)), 0, 0]);
  return [stroke * height, ...lean];
}
