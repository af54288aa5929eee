// The stage: whether it is flat or in 3D, and what its camera does.
import { byId } from "./dom.js";
import { FlatCamera } from "./flat_camera.js";
import { flatDrawer } from "./flat_view.js";
import { listenForGestures } from "./gestures.js";
import { OrbitCamera } from "./orbit_camera.js";
import { hasSolid, onSolid, wantSolid } from "./solid_source.js";
import { openSolidView, solidDrawer } from "./solid_view.js";
import { centreAt } from "./tracks.js";

const [KEY_PIXELS, ZOOM_STEP] = [40, 1.4];
const WIDEST = 1 / 3; // as a magnification
const NOTICE_SECONDS = 10;
const KEY_MOVES = { w: [0, 1], a: [1, 0], s: [0, -1], d: [-1, 0] };
const KEY_BUTTONS = { 3: "solid-on", 0: "whole", f: "follow", t: "top", "+": "zoom-in", "=": "zoom-in", "-": "zoom-out" };
// The camera aims at the mean of the way over these seconds, or every hit would jolt it.
const STEADYING = [-0.12, -0.08, -0.04, 0, 0.04, 0.08, 0.12];
const PANNING_SECONDS = 0.3; // In a game it glides, as it goes from piece to piece.

const [flatCamera, orbitCamera] = [new FlatCamera(), new OrbitCamera()];
const changeListeners = [];
let wants3d = false;
let cameraMode = "whole";
let isInAGame = false;
let glide = null; // {aim, time}

const is3d = () => wants3d && Boolean(wantSolid());
const camera = () => (is3d() ? orbitCamera : flatCamera);

export const onCameraChange = (listener) => changeListeners.push(listener);

function changed() {
  byId("stage").classList.toggle("solid", is3d());
  byId("solid-on").hidden = byId("follow").hidden = !hasSolid();
  byId("solid-on").setAttribute("aria-pressed", wants3d);
  byId("top").hidden = !is3d();
  byId("whole").textContent = is3d() ? "Orbit" : "Whole";
  for (const id of ["whole", "follow", "top"]) byId(id).setAttribute("aria-pressed", id === cameraMode);
  flatCamera.apply();
  changeListeners.forEach((listener) => listener());
}

export function chooseCamera(mode) {
  [cameraMode, glide] = [mode, null];
  for (const each of [flatCamera, orbitCamera]) each.choose(mode, isInAGame);
  changed();
}

export const isFollowing = () => cameraMode === "follow";

export const isMagnified = () => flatCamera.magnification > 1;
export const allowWiderView = (isAllowed) => (flatCamera.leastMagnification = isAllowed ? WIDEST : 1);

export function showView(view, picture = view) {
  const [left, top, right, bottom] = view;
  flatCamera.show(view, picture);
  byId("overlay").setAttribute("viewBox", `${left} ${top} ${right - left} ${bottom - top}`);
  flatCamera.apply();
}

function moveCamera(dx, dy, isSliding, isPinch) {
  if (isPinch && cameraMode === "follow") return;
  if (camera().move(dx, dy, isSliding || cameraMode === "top") && cameraMode === "follow") cameraMode = null;
  changed();
}

export function bringIntoView(element) {
  const [stage, box] = [byId("stage"), element].map((each) => each.getBoundingClientRect());
  const [x, y] = [box.x + box.width / 2 - stage.x, box.y + box.height / 2 - stage.y];
  const isSeen = x > 0 && x < stage.width && y > 0 && y < stage.height;
  if (!isSeen) moveCamera(stage.width / 2 - x, stage.height / 2 - y, true);
}

function zoomCamera(factor, point = [0, 0]) {
  const hasZoomed = camera().zoom(factor, point);
  changed();
  return hasZoomed;
}

function switchDimensions() {
  wants3d = !wants3d && openSolidView(withoutWebGl, changed);
  chooseCamera(cameraMode === "follow" ? "follow" : "whole");
}

function withoutWebGl() {
  wants3d = false;
  byId("no-webgl").hidden = false;
  setTimeout(() => (byId("no-webgl").hidden = true), 1000 * NOTICE_SECONDS);
  changed();
}

export function cameraKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const key = event.key.toLowerCase();
  const button = byId(KEY_BUTTONS[key]);
  if (KEY_MOVES[key]) moveCamera(...KEY_MOVES[key].map((sign) => sign * KEY_PIXELS), event.shiftKey);
  else if (button && !button.hidden) button.click();
  else return;
  event.preventDefault();
}

function steadyCentre(piece, time) {
  const points = STEADYING.map((shift) => centreAt(piece, time + shift));
  return [0, 1, 2].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
}

// It jumps when the time does, but not to the beginning of the next scene.
function glidingTo(aim, time) {
  const seconds = glide ? time - (time < glide.time && time === 0 ? 0 : glide.time) : Infinity;
  const share = seconds >= 0 && seconds <= PANNING_SECONDS ? 1 - Math.exp(-seconds / PANNING_SECONDS) : 1;
  glide = { aim: aim.map((value, axis) => share * value + (1 - share) * (glide?.aim[axis] ?? 0)), time };
  return glide.aim;
}

// Returns the function that draws the scene at a time, in the view that is then chosen.
export function stageDrawer(scene) {
  const [drawFlat, drawSolid] = [flatDrawer(scene), solidDrawer(scene)];
  isInAGame = scene.statuses.length > 0;
  return (time, lead) => {
    let followed = isFollowing() && lead ? steadyCentre(lead, time) : null;
    if (followed && isInAGame) followed = glidingTo(followed, time);
    if (is3d()) return drawSolid(time, wantSolid(), orbitCamera.matrices(wantSolid(), followed, isInAGame), orbitCamera.size);
    if (followed) flatCamera.lookAt(followed);
    if (followed && isInAGame) flatCamera.keepWithin();
    flatCamera.apply();
    drawFlat(time, flatCamera);
  };
}

for (const id of ["whole", "follow", "top"]) byId(id).addEventListener("click", () => chooseCamera(id));
byId("solid-on").addEventListener("click", switchDimensions);
byId("zoom-in").addEventListener("click", () => zoomCamera(ZOOM_STEP));
byId("zoom-out").addEventListener("click", () => zoomCamera(1 / ZOOM_STEP));
byId("solid").addEventListener("contextmenu", (event) => event.preventDefault()); // It slides.
listenForGestures(byId("stage"), { canMove: () => is3d() || flatCamera.magnification !== 1, move: moveCamera, zoom: zoomCamera });
byId("stage").addEventListener("focusin", ({ target }) => target.id !== "overlay" && target.matches(":focus-visible") && bringIntoView(target));
onSolid(changed);
new ResizeObserver(([{ contentRect }]) => {
  flatCamera.size = orbitCamera.size = [contentRect.width || 1, contentRect.height || 1];
  if (isFollowing() && isInAGame) flatCamera.choose("follow", true);
  changed();
}).observe(byId("stage"));
