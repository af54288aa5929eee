// Plays a scene over the board's picture. It knows no physics and no rules.
//
// scene = {
//   view: [left, top, right, bottom], unit, duration, trailSeconds, wholePaths,
//   pictures: [{time, source}],
//   pieces: [{label, color, edge, translucent, appears, vanishes, times, track: [[x, y, radius]]}],
//   swivels: [{at: [x, y], arms: [[x, y]], thickness, color, times, track: [[angle]]}],
//   risers: [{at: [x, y], radius, color, heading, times, track: [[height from 0 to 1]]}],
//   effects: [{kind: "disc" | "ring", start, end, x, y, radius, color, label, heading}],
//   events: [{time, label, text, cue}],
//   statuses: [{time, title, dice: [{face, symbol, color, use}],
//               scores: [{name, symbol, color, points, detail, active}]}],
// }
//
// The studio imports this module. It shows pictures itself, so its scenes have none.

const STEP_SECONDS = 0.01;
const TRAIL_PARTS = 6;
const ARROW = "-.55,-.35 0,.05 .55,-.35 .55,.1 0,.6 -.55,.1";
const [RISER_GROWTH, RISER_SHADOW] = [0.12, 0.3];

export const byId = (id) => document.getElementById(id);

let scene, unit, end, drawers, eventButtons;
let fixedSpeed = null;
let onStop = () => {};
let time = 0;
let playing = false;
let lastTick = null;
let frameRequest = 0;
let currentEvent = null;
let currentPicture = null;
let currentStatus = null;

export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

export function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  setAttributes(element, attributes);
  element.textContent = text;
  return parent.appendChild(element);
}

function frameAt(times, moment) {
  let [low, high] = [0, times.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (times[middle] <= moment) low = middle;
    else high = middle - 1;
  }
  return low;
}

function stateAt({ times, track }, moment) {
  const frame = frameAt(times, moment);
  if (frame === times.length - 1 || moment <= times[frame]) return track[frame];
  const share = (moment - times[frame]) / (times[frame + 1] - times[frame]);
  return track[frame].map((value, i) => value + share * (track[frame + 1][i] - value));
}

function pathBetween(piece, from, to) {
  const between = piece.track.slice(frameAt(piece.times, from) + 1, frameAt(piece.times, to) + 1);
  const points = [stateAt(piece, from), ...between, stateAt(piece, to)];
  return points.map(([x, y]) => `${x},${y}`).join(" ");
}

function pieceDrawer(piece) {
  const stroke = piece.color;
  const trail = add(byId("trails"), "g");
  const whole = add(trail, "polyline", { stroke, "stroke-width": 0.8 * unit, opacity: 0.5 });
  const fading = Array.from({ length: TRAIL_PARTS }, (_, part) => {
    const opacity = (0.8 * (part + 1)) / TRAIL_PARTS;
    return add(trail, "polyline", { stroke, "stroke-width": 2.2 * unit, opacity });
  });
  const body = add(byId("pieces"), "g");
  const fill = { fill: piece.color, "fill-opacity": piece.translucent ? 0.8 : 1 };
  add(body, "circle", { r: 10, ...fill, stroke: piece.edge, "stroke-width": 0.8 });
  add(body, "text", { "font-size": Math.min(10.5, 17 / piece.label.length) }, piece.label);
  let drawn = null;
  return () => {
    const shown = piece.appears <= time && time < (piece.vanishes ?? Infinity);
    // Most pieces of a crowd lie still, and drawing them again would slow the others.
    const moments = [time - scene.trailSeconds, time];
    const look = String(shown && moments.map((t) => [frameAt(piece.times, t), stateAt(piece, t)]));
    if (look === drawn) return;
    drawn = look;
    body.style.display = trail.style.display = shown ? "" : "none";
    if (!shown) return;
    const [x, y, radius] = stateAt(piece, time);
    body.setAttribute("transform", `translate(${x} ${y}) scale(${radius / 10})`);
    if (scene.wholePaths) whole.setAttribute("points", pathBetween(piece, 0, time));
    const span = scene.trailSeconds / TRAIL_PARTS;
    fading.forEach((line, part) => {
      const from = time - scene.trailSeconds + part * span;
      line.setAttribute("points", pathBetween(piece, from, from + span));
    });
  };
}

// Draws it as it is now, and returns the function that turns it to a later time.
export function addSwivel(parent, swivel) {
  const { at, arms, thickness, color } = swivel;
  const body = add(parent, "g", { stroke: color, "stroke-linecap": "round", "stroke-linejoin": "round" });
  const points = arms.map((arm) => `0,0 ${arm}`).join(" ");
  add(body, "polyline", { points, fill: "none", "stroke-width": thickness });
  add(body, "circle", { r: 0.6 * thickness, fill: "var(--sky)", "stroke-width": thickness / 2 });
  const turn = () =>
    body.setAttribute("transform", `translate(${at}) rotate(${stateAt(swivel, time)})`);
  turn();
  return turn;
}

// The higher it is, the larger and brighter it looks, and the longer is its shadow.
function riserDrawer(riser) {
  const { at, radius, color, heading } = riser;
  const body = add(byId("risers"), "g", { transform: `translate(${at}) scale(${radius})` });
  const shadow = add(body, "circle", { fill: "black", opacity: 0.55 });
  const top = add(body, "g");
  add(top, "circle", { r: 1, fill: color, stroke: "white", "stroke-width": 0.08 });
  if (heading !== null) add(top, "polygon", { points: ARROW, fill: "var(--sky)" });
  let drawn = null;
  return () => {
    const [height] = stateAt(riser, time);
    if (height === drawn) return;
    drawn = height;
    const [size, aside] = [1 + RISER_GROWTH * height, RISER_SHADOW * height];
    body.style.display = height ? "" : "none";
    body.setAttribute("opacity", Math.min(1, 1.5 * height));
    setAttributes(shadow, { cx: aside, cy: aside, r: size });
    top.setAttribute("transform", `rotate(${-heading}) scale(${size})`);
  };
}

function drawEffect({ kind, start, end, x, y, radius, color, label, heading }) {
  const age = (time - start) / (end - start);
  const opacity = Math.min(1, 2.5 * (1 - age));
  if (kind === "disc") {
    const transform = `translate(${x} ${y}) rotate(${-heading}) scale(${radius})`;
    const disc = add(byId("discs"), "g", { transform, opacity });
    add(disc, "circle", { r: 1, fill: color, stroke: "white", "stroke-width": 0.13 });
    add(disc, "polygon", { points: ARROW, fill: "var(--sky)" });
  } else {
    const r = radius + 14 * unit * Math.sqrt(age);
    const look = { fill: "none", stroke: color, "stroke-width": 1.8 * unit, opacity: 1 - age };
    add(byId("signals"), "circle", { cx: x, cy: y, r, ...look });
  }
  if (label) {
    const transform = `translate(${x} ${y - radius - 11 * unit}) scale(${unit})`;
    const tag = add(byId("signals"), "g", { transform, opacity });
    const width = 6 + 5.4 * label.length;
    add(tag, "rect", { x: -width / 2, y: -6.5, width, height: 13, rx: 3, fill: color });
    add(tag, "text", { "font-size": 8.5 }, label);
  }
}

function eventButton(event, index) {
  const button = add(add(byId("events"), "li"), "button", { type: "button" });
  add(button, "time", {}, event.label);
  add(button, "span", {}, event.text);
  button.addEventListener("click", () => {
    seek(event.cue ?? event.time);
    markEvent(index);
  });
  return button;
}

function markEvent(current) {
  if (current === currentEvent) return;
  currentEvent = current;
  eventButtons.forEach((button, index) => {
    button.classList.toggle("past", index <= current);
    button.setAttribute("aria-current", index === current);
  });
  // Only the list scrolls: scrollIntoView would also move a notebook around the page.
  const [list, button] = [byId("events"), eventButtons[current]];
  if (button) {
    const lowest = button.offsetTop + button.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), button.offsetTop);
  }
}

function latest(items) {
  return items.findLast((item) => item.time <= time) ?? items[0];
}

function showStatus({ title, dice, scores }) {
  byId("status").hidden = false;
  byId("turn").textContent = title;
  byId("dice").replaceChildren();
  for (const { face, symbol, color, use } of dice) {
    const die = add(byId("dice"), "div", { class: `die ${use}` });
    const side = add(die, "b", { style: `background: ${color}` });
    add(side, "i", {}, symbol);
    side.append(face);
    add(die, "small", {}, use);
  }
  byId("scores").replaceChildren();
  for (const { name, symbol, color, points, detail, active } of scores) {
    const row = add(byId("scores"), "div", { class: active ? "active" : "" });
    add(row, "i", { style: `color: ${color}` }, symbol);
    add(row, "span", {}, name);
    add(row, "small", {}, detail);
    add(row, "b", {}, points);
  }
}

function draw() {
  const [picture, status] = [latest(scene.pictures), latest(scene.statuses)];
  if (picture && picture !== currentPicture) byId("board").src = picture.source;
  if (status && status !== currentStatus) showStatus(status);
  [currentPicture, currentStatus] = [picture, status];
  drawers.forEach((drawOne) => drawOne());
  byId("discs").replaceChildren();
  byId("signals").replaceChildren();
  scene.effects.filter((effect) => effect.start <= time + 1e-4 && time < effect.end).forEach(
    (effect) => drawEffect({ ...effect, start: Math.min(effect.start, time) }),
  );
  markEvent(scene.events.findLastIndex((event) => event.time <= time));
  byId("scrub").value = time;
  byId("clock").textContent = `${time.toFixed(2)} s`;
  byId("play").textContent = playing ? "Pause" : time >= end ? "Replay" : "Play";
}

function tick(now) {
  // A tab that was in the background carries on where it was.
  const elapsed = Math.min((now - (lastTick ?? now)) / 1000, 0.25);
  lastTick = now;
  time = Math.min(time + elapsed * (fixedSpeed ?? Number(byId("speed").value)), end);
  playing = time < end;
  draw();
  if (playing) frameRequest = requestAnimationFrame(tick);
  else onStop();
}

export function seek(moment) {
  cancelAnimationFrame(frameRequest);
  playing = false;
  time = Math.min(Math.max(moment, 0), end);
  draw();
  onStop();
}

export function togglePlaying() {
  if (playing) return seek(time);
  if (time >= end) time = 0;
  playing = true;
  lastTick = null;
  draw();
  frameRequest = requestAnimationFrame(tick);
}

// Resolves when the scene ends, or is stopped or replaced.
export function playThrough(speed) {
  return new Promise((resolve) => {
    [fixedSpeed, onStop] = [speed, resolve];
    togglePlaying();
  });
}

export function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("select")) return;
  const steps = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  // A click leaves the focus on an event or a step, where Space would only repeat it.
  const ownsSpace = event.target.matches("[type=checkbox], button:not(#events *, #back, #forward)");
  if (steps) seek(time + steps * STEP_SECONDS * (event.shiftKey ? 10 : 1));
  else if (event.key === " " && !ownsSpace) togglePlaying();
  else return;
  event.preventDefault();
}

function showTrails() {
  byId("trails").style.display = byId("show-trails").checked ? "" : "none";
}

export function showView([left, top, right, bottom]) {
  byId("overlay").setAttribute("viewBox", `${left} ${top} ${right - left} ${bottom - top}`);
}

export function load(newScene) {
  scene = newScene;
  unit = scene.unit;
  // Effects that begin just before the end still play out.
  end = Math.max(scene.duration, ...scene.effects.map((effect) => effect.end));
  fixedSpeed = currentEvent = null;
  for (const id of ["risers", "trails", "swivels", "pieces", "events"]) byId(id).replaceChildren();
  const turners = scene.swivels.map((swivel) => addSwivel(byId("swivels"), swivel));
  drawers = [...scene.pieces.map(pieceDrawer), ...turners, ...scene.risers.map(riserDrawer)];
  eventButtons = scene.events.map(eventButton);
  byId("scrub").max = end;
  seek(0);
}

byId("scrub").addEventListener("input", (event) => seek(Number(event.target.value)));
byId("play").addEventListener("click", togglePlaying);
byId("back").addEventListener("click", () => seek(time - STEP_SECONDS));
byId("forward").addEventListener("click", () => seek(time + STEP_SECONDS));
byId("show-trails").addEventListener("change", showTrails);
showTrails();
