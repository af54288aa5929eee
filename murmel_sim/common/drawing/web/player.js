// Plays a scene over the board's picture. It knows no physics and no rules.
//
// scene = {
//   view: [left, top, right, bottom], unit, duration, trailSeconds, wholePaths, isCrowd,
//   pictures: [{time, source, print}],
//   pieces: [{label, color, edge, translucent, appears, vanishes, leads, times, track}],
//   swivels: [{at: [x, y], arms: [[x, y]], thickness, color, times, track: [[angle]]}],
//   props: [{outline: [[x, y]], color, appears, vanishes, heights, times, track: [[x, y, angle]]}],
//   risers: [{at: [x, y], radius, color, heading, times, track: [[height from 0 to 1]]}],
//   effects: [{kind: "disc" | "ring" | "halo", start, end, x, y, radius, color, label, heading}],
//   readouts: [{x, y, size, color, times, values}],
//   marks: [{time, piece, x, y, z, color, label}],
//   events: [{time, label, text, cue, is_reason}],
//   statuses: [{time, title, dice: [{face, symbol, color, use}],
//               scores: [{name, symbol, color, points, detail, active}]}],
// }
//
// The studio imports this module. It shows pictures itself, so its scenes have none.
import { cameraKey, onCameraChange, stageDrawer } from "./cameras.js";
import { closeupDrawer } from "./closeup.js";
import { commentaryDrawer } from "./commentary.js";
import { add, byId } from "./dom.js";
import { isShown, latest } from "./tracks.js";

const STEP_SECONDS = 0.01;
const SWITCHES = { c: "show-marks", x: "show-closeup" };

let scene, end, leads;
let drawers = [];
let fixedSpeed = null;
let onStop = () => {};
let time = 0;
let playing = false;
let lastTick = null;
let frameRequest = 0;
let currentPicture = null;
let isPointing = false;
let clicked = null; // the control that has the focus from a click

// The piece that the camera and the cut follow, if it is on the board.
function leadingPiece() {
  const chosen = byId("lead").value;
  const piece = chosen ? scene.pieces[chosen] : latest(leads, time)?.piece;
  return piece && isShown(piece, time) ? piece : null;
}

function draw() {
  if (!scene) return;
  const [picture, lead] = [latest(scene.pictures, time), leadingPiece()];
  if (picture && picture !== currentPicture) byId("board").src = picture.source;
  currentPicture = picture;
  drawers.forEach((drawOne) => drawOne(time, lead));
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

// A game goes by its events, and a flight by its time.
function step(way, isLong) {
  if (isLong || !scene.statuses.length) return seek(time + way * STEP_SECONDS * (isLong ? 10 : 1));
  const times = scene.events.map((event) => event.time);
  seek(way > 0 ? (times.find((t) => t > time + 1e-6) ?? end) : (times.findLast((t) => t < time - 1e-6) ?? 0));
}

// A control keeps its own keys only if the keyboard has gone to it.
export function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const [way, key] = [{ ArrowLeft: -1, ArrowRight: 1 }[event.key], event.key.toLowerCase()];
  const owns = (controls) => event.target !== clicked && event.target.matches(controls);
  if (owns("select, [type=radio]")) return;
  if (way) step(way, event.shiftKey);
  else if (key === " " && !owns("[type=checkbox], summary, button:not(#events *, #cameras *, #back, #forward)")) togglePlaying();
  else if (SWITCHES[key]) byId(SWITCHES[key]).click();
  else return cameraKey(event);
  if (key === " " && event.target === clicked) clicked.blur(); // Or it would act when the key comes up.
  event.preventDefault();
}

// A control is offered only if the scene has something for it.
function offerControls({ marks, pieces, wholePaths, statuses }) {
  const stride = statuses.length ? "Move" : "Step";
  [byId("back").textContent, byId("forward").textContent] = [`‹ ${stride}`, `${stride} ›`];
  byId("show-marks").parentElement.hidden = !marks.length;
  byId("show-closeup").parentElement.hidden = !leads.length;
  byId("legend").replaceChildren();
  for (const [label, color] of new Map(marks.map((mark) => [mark.label, mark.color]))) {
    add(byId("legend"), "span", { style: `--dot: ${color}` }, label);
  }
  const choices = wholePaths && pieces.length > 1 ? pieces : [];
  byId("lead").replaceChildren();
  choices.forEach(({ label }, value) => add(byId("lead"), "option", { value }, label));
  byId("lead").parentElement.hidden = !choices.length;
}

export function load(newScene) {
  scene = newScene;
  // Effects that begin just before the end still play out.
  end = Math.max(scene.duration, ...scene.effects.map((effect) => effect.end));
  leads = scene.pieces.flatMap((piece) => piece.leads.map((from) => ({ time: from, piece })));
  leads.sort((a, b) => a.time - b.time);
  fixedSpeed = null;
  offerControls(scene);
  drawers = [stageDrawer(scene), closeupDrawer(scene), commentaryDrawer(scene, seek)];
  byId("scrub").max = end;
  seek(0);
}

addEventListener("pointerdown", () => ([isPointing, clicked] = [true, document.activeElement]), true);
addEventListener("keydown", () => (isPointing = false), true);
addEventListener("focusin", ({ target }) => (clicked = isPointing ? target : null));
byId("scrub").addEventListener("input", (event) => seek(Number(event.target.value)));
byId("play").addEventListener("click", togglePlaying);
byId("back").addEventListener("click", () => step(-1));
byId("forward").addEventListener("click", () => step(1));
for (const id of ["show-trails", "show-marks", "show-closeup", "lead"]) {
  byId(id).addEventListener("change", draw);
}
onCameraChange(() => playing || draw());
