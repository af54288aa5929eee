// Labels and numbers over the board, which the flat view and the 3D view both have.
import { add, byId, setAttributes } from "./dom.js";
import { centreAt, frameAt, isShown } from "./tracks.js";

const RING_CORNERS = 28;
const LETTERING = 1.35; // pixels for a unit of it, in 3D

// Each with its age from 0 to 1, its opacity, and the mm by which a ring has spread.
export function effectsAt({ effects }, time, unit) {
  const due = effects.filter(({ start, end }) => start <= time + 1e-4 && time < end);
  return due.map((effect) => {
    const age = effect.kind === "halo" ? 0 : Math.max(time - effect.start, 0) / (effect.end - effect.start);
    const spread = effect.kind === "ring" ? 14 * unit * Math.sqrt(age) : 0;
    return { ...effect, age, opacity: Math.min(1, 2.5 * (1 - age)), spread };
  });
}

// It moves up until it is clear of the parent's other labels.
export function addLabel(parent, [x, y], unit, { label, color, opacity }) {
  const others = [...parent.children].flatMap(({ at }) => (at && Math.abs(at[0] - x) < 36 * unit ? at[1] : []));
  for (const other of others.sort((a, b) => b - a).slice(0, 2)) if (Math.abs(other - y) < 14 * unit) y = other - 14 * unit;
  const tag = add(parent, "g", { transform: `translate(${x} ${y}) scale(${unit})`, opacity });
  tag.at = [x, y];
  const width = 6 + 5.4 * label.length;
  add(tag, "rect", { x: -width / 2, y: -6.5, width, height: 13, rx: 3, fill: color });
  add(tag, "text", { "font-size": 8.5 }, label);
}

// Returns the function that shows its value at a time, at a point and with letters of a size.
export function addReadout(parent, { color, times, values }) {
  const plate = add(parent, "g", { class: "readout", style: `--ink: ${color}` });
  const [frame, text] = [add(plate, "rect", { y: -6.5, height: 13, rx: 2.5 }), add(plate, "text")];
  return (time, at, size) => {
    const value = String(values[frameAt(times, time)]);
    plate.setAttribute("transform", `translate(${at}) scale(${size / 10})`);
    if (text.textContent === value) return;
    text.textContent = value;
    setAttributes(frame, { x: -2 - 3.5 * value.length, width: 4 + 7 * value.length });
  };
}

// Returns the function that draws them over the 3D view. `toPixels` takes a point of the board.
export function solidCuesDrawer(scene) {
  byId("cues").replaceChildren();
  const [signals, numbers] = ["signals", "numbers"].map((name) => add(byId("cues"), "g", { class: name }));
  const readouts = scene.readouts.map((readout) => addReadout(byId("cues"), readout));
  const named = scene.isCrowd || (scene.wholePaths && scene.pieces.length < 2) ? [] : scene.pieces;
  const names = named.map(({ label }) => add(numbers, "text", {}, label));
  return (time, toPixels, { piece_radius: radius, height }) => {
    const pixelsPerMm = (x, y, z) => {
      const [here, ...beside] = [[x, y], [x + 1, y], [x, y + 1]].map((point) => toPixels(...point, z));
      return Math.max(...beside.map(([across, down]) => Math.hypot(across - here[0], down - here[1])));
    };
    const above = (centre, mm, pixels) => toPixels(...centre).map((value, axis) => value - axis * (mm * pixelsPerMm(...centre) + pixels));
    named.forEach((piece, k) => {
      const isThere = isShown(piece, time);
      names[k].style.display = isThere ? "" : "none";
      if (isThere) names[k].setAttribute("transform", `translate(${above(centreAt(piece, time), radius, 9)})`);
    });
    scene.readouts.forEach(({ x, y, size }, k) => readouts[k](time, toPixels(x, y, height), size * pixelsPerMm(x, y, height)));
    signals.replaceChildren();
    for (const effect of effectsAt(scene, time, scene.unit)) {
      const { x, y, color, age, kind } = effect;
      if (kind === "ring" && !effect.label) continue; // Hits and strokes are seen as they are.
      const points = Array.from({ length: RING_CORNERS }, (_, k) => {
        const [angle, reach] = [(2 * Math.PI * k) / RING_CORNERS, effect.radius + effect.spread + radius / 2];
        return toPixels(x + reach * Math.cos(angle), y + reach * Math.sin(angle), radius / 2);
      });
      add(signals, "polygon", { class: kind, points: points.join(" "), stroke: color, opacity: 1 - age });
      if (effect.label) addLabel(signals, above([x, y, radius], radius, 30), LETTERING, effect);
    }
  };
}
