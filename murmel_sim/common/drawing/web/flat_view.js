// The scene from above, drawn over the board's picture.
import { addLabel, addReadout, effectsAt } from "./cues.js";
import { add, byId, setAttributes } from "./dom.js";
import { frameAt, isShown, stateAt } from "./tracks.js";

const TRAIL_PARTS = 6;
const [LEAST_BALL_PIXELS, MOST_GROWTH] = [11, 1.45]; // A game's balls are drawn larger, up to this radius.
const ARROW = "-.55,-.35 0,.05 .55,-.35 .55,.1 0,.6 -.55,.1";
const [RISER_GROWTH, RISER_SHADOW, RISER_SPIKE] = [0.12, 0.3, 19];

// Returns the function that draws it at a time. Lettering is smaller when the view is magnified.
export function flatDrawer(scene) {
  for (const id of ["risers", "trails", "swivels", "pieces", "marks", "readouts"]) byId(id).replaceChildren();
  const drawers = [
    ...scene.pieces.map((piece) => pieceDrawer(scene, piece)),
    ...scene.swivels.map((swivel) => addSwivel(byId("swivels"), swivel)),
    ...scene.props.map(propDrawer),
    ...scene.risers.map(riserDrawer),
    marksDrawer(scene),
    ...scene.readouts.map((readout) => {
      const show = addReadout(byId("readouts"), readout);
      return (time) => show(time, [readout.x, readout.y], readout.size);
    }),
  ];
  return (time, { magnification, pixelsPerMm }) => {
    drawers.forEach((drawOne) => drawOne(time, pixelsPerMm));
    const unit = Math.max(scene.unit / Math.sqrt(magnification), Math.min(1.1 / pixelsPerMm, 2 * scene.unit));
    byId("overlay").style.setProperty("--unit", `${scene.unit / Math.sqrt(magnification)}px`);
    byId("discs").replaceChildren();
    byId("signals").replaceChildren();
    for (const effect of effectsAt(scene, time, unit)) drawEffect(effect, unit);
  };
}

function pathBetween(piece, from, to) {
  const between = piece.track.slice(frameAt(piece.times, from) + 1, frameAt(piece.times, to) + 1);
  const points = [stateAt(piece, from), ...between, stateAt(piece, to)];
  return points.map(([x, y]) => `${x},${y}`).join(" ");
}

function pieceDrawer(scene, piece) {
  const stroke = piece.color;
  const trail = add(byId("trails"), "g");
  const whole = add(trail, "polyline", { stroke, class: "whole", opacity: 0.5 });
  // A crowd's trails do not fade, which would take most of a frame's time.
  const parts = scene.isCrowd ? 1 : TRAIL_PARTS;
  const fading = Array.from({ length: parts }, (_, part) => {
    const opacity = scene.isCrowd ? 0.3 : (0.8 * (part + 1)) / parts;
    return add(trail, "polyline", { stroke, opacity });
  });
  const body = add(byId("pieces"), "g");
  const fill = { fill: piece.color, "fill-opacity": piece.translucent ? 0.8 : 1 };
  const isBall = piece.track[0].length > 3 && !scene.isCrowd;
  const isInAGame = isBall && !scene.wholePaths;
  if (isInAGame) add(body, "ellipse", { cx: 1, cy: 1.6, rx: 12, ry: 12, fill: "black", opacity: 0.65 });
  add(body, "circle", { r: 10, ...fill, stroke: piece.edge, "stroke-width": isInAGame ? 1.3 : 0.8 });
  if (isBall) add(body, "ellipse", { cx: -3.2, cy: -5.6, rx: 4, ry: 2.3, transform: "rotate(-8)", fill: "white", opacity: 0.7 });
  add(body, "text", { "font-size": Math.min(10.5, 17 / piece.label.length) }, piece.label);
  let drawn = null;
  return (time, pixelsPerMm) => {
    const shown = isShown(piece, time);
    // Most pieces of a crowd lie still, and drawing them again would slow the others.
    const moments = [time - scene.trailSeconds, time];
    const look = moments.flatMap((t) => (shown ? [frameAt(piece.times, t), ...stateAt(piece, t).slice(0, 3), pixelsPerMm] : -1));
    if (drawn && look.every((value, k) => value === drawn[k])) return;
    drawn = look;
    body.style.display = trail.style.display = shown ? "" : "none";
    if (!shown) return;
    const [x, y, radius] = stateAt(piece, time);
    const growth = isInAGame ? Math.min(Math.max(LEAST_BALL_PIXELS / (radius * pixelsPerMm), 1), MOST_GROWTH) : 1;
    body.setAttribute("transform", `translate(${x} ${y}) scale(${(growth * radius) / 10})`);
    if (scene.wholePaths) whole.setAttribute("points", pathBetween(piece, 0, time));
    const span = scene.trailSeconds / parts;
    fading.forEach((line, part) => {
      const from = time - scene.trailSeconds + part * span;
      line.setAttribute("points", pathBetween(piece, from, from + span));
    });
  };
}

// Draws it as it is at first, and returns the function that turns it to a later time.
export function addSwivel(parent, swivel) {
  const { at, arms, thickness, color } = swivel;
  const body = add(parent, "g", { stroke: color, "stroke-linecap": "round", "stroke-linejoin": "round" });
  const points = arms.map((arm) => `0,0 ${arm}`).join(" ");
  add(body, "polyline", { points, fill: "none", "stroke-width": thickness });
  add(body, "circle", { r: 0.6 * thickness, fill: "var(--sky)", "stroke-width": thickness / 2 });
  const turn = (time) =>
    body.setAttribute("transform", `translate(${at}) rotate(${stateAt(swivel, time)})`);
  turn(0);
  return turn;
}

function propDrawer(prop) {
  const body = add(byId("swivels"), "polygon", { points: prop.outline.join(" "), fill: prop.color });
  return (time) => {
    const [x, y, angle] = stateAt(prop, time);
    body.style.display = isShown(prop, time) ? "" : "none";
    body.setAttribute("transform", `translate(${x} ${y}) rotate(${angle})`);
  };
}

// The higher it is, the larger and brighter it looks, and the longer is its shadow. A spike shows its lean.
function riserDrawer(riser) {
  const { at, radius, color, heading } = riser;
  const body = add(byId("risers"), "g", { transform: `translate(${at}) scale(${radius})` });
  const shadow = add(body, "circle", { fill: "black", opacity: 0.55 });
  const spike = add(body, "polygon", { class: "lean", fill: "var(--gold)" });
  const top = add(body, "g");
  add(top, "circle", { r: 1, fill: color, stroke: "white", "stroke-width": 0.08 });
  if (heading !== null) add(top, "polygon", { points: ARROW, fill: "var(--sky)" });
  let drawn = null;
  return (time) => {
    const state = stateAt(riser, time);
    if (String(state) === drawn) return;
    drawn = String(state);
    const [height, right, down] = state;
    const [size, aside] = [1 + RISER_GROWTH * height, RISER_SHADOW * height];
    body.style.display = height ? "" : "none";
    body.setAttribute("opacity", Math.min(1, 1.5 * height));
    setAttributes(shadow, { cx: aside, cy: aside, r: size });
    top.setAttribute("transform", `rotate(${-heading}) scale(${size})`);
    const [tip, towards] = [1 + RISER_SPIKE * Math.hypot(right, down), (Math.atan2(down, right) * 180) / Math.PI];
    setAttributes(spike, { points: `.9,-.4 ${tip},0 .9,.4`, transform: `rotate(${towards}) scale(${size})` });
  };
}

function drawEffect(effect, unit) {
  const { kind, x, y, radius, color, label, heading, age, opacity, spread } = effect;
  if (kind === "disc") {
    const transform = `translate(${x} ${y}) rotate(${-heading}) scale(${radius})`;
    const disc = add(byId("discs"), "g", { transform, opacity });
    add(disc, "circle", { r: 1, fill: color, stroke: "white", "stroke-width": 0.13 });
    add(disc, "polygon", { points: ARROW, fill: "var(--sky)" });
  } else {
    const look = { class: kind, fill: "none", stroke: color, "stroke-width": (kind === "halo" ? 1.4 : 1.8) * unit, opacity: 1 - age };
    add(byId("signals"), "circle", { cx: x, cy: y, r: radius + spread, ...look });
  }
  if (label) addLabel(byId("signals"), [x, y - radius - 11 * unit], unit, effect);
}

function marksDrawer({ marks, unit }) {
  const dots = marks.map(({ x, y, color }) => add(byId("marks"), "circle", { cx: x, cy: y, r: 0.9 * unit, fill: color }));
  return (time) => dots.forEach((dot, k) => dot.classList.toggle("due", marks[k].time <= time));
}
