// The board's picture, and the outline that stands in for it while it is being drawn.
import { fetchPicture, post } from "./api.js";
import { allowWiderView, chooseCamera, onCameraChange, showView } from "../cameras.js";
import { byId } from "../dom.js";
import { draft, isBusy, layout } from "./editing.js";
import { addSwivel } from "../flat_view.js";
import { emit, notify, on, view } from "./page.js";
import { load } from "../player.js";
import { offerSolid } from "../solid_source.js";

const BLANK_SHEET = [-160, -60, 160, 380];
const MARGIN = 25; // units around a part
const PHOTO_MARGIN = 0.04; // of its length
const LEAST_DRAG_PIXELS = 3;

// A picture is {key, source, view}. The design's key is its text, and it also has an outline.
const pictures = { design: null, game: null };
let shape = null;
let isDrawing = false;
let wantedGame = null;
// Under Design the view only widens, so that the board stays put while it is drawn.
let room = null;

export const unit = () => shape?.unit ?? 2 / 3;
export const pixelsPerMm = () => byId("overlay").getScreenCTM().a;
export const isOnTheBoard = ({ target }) => view() === "design" && (target.id === "stage" || target.closest("#overlay, #board"));
export const isDragging = () => byId("stage").classList.contains("dragging");

export function clearScene() {
  const moving = { pieces: [], swivels: [], props: [], readouts: [], risers: [], effects: [], marks: [] };
  load({ unit: 1, duration: 0, pictures: [], events: [], statuses: [], ...moving });
  byId("status").hidden = true;
}

export function boardPoint({ clientX, clientY }) {
  const { left, top, right, bottom } = byId("stage").getBoundingClientRect();
  const within = (low, value, high) => Math.min(Math.max(value, low), high);
  const point = new DOMPoint(within(left, clientX, right), within(top, clientY, bottom));
  const { x, y } = point.matrixTransform(byId("overlay").getScreenCTM().inverse());
  return [x, y];
}

// Calls `move` while the pointer is dragged and `drop` after that, or else `click`.
// A handle may vanish on the way, so the stage holds the pointer.
export function followDrag(down, { move, drop, click }) {
  const stage = byId("stage");
  down.preventDefault(); // Or the view would move, and the topmost part would get the focus.
  stage.setPointerCapture(down.pointerId);
  stage.onpointermove = (event) => {
    if (!isDragging() && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < LEAST_DRAG_PIXELS) return;
    stage.classList.add("dragging");
    move(event);
  };
  stage.onlostpointercapture = () => {
    const finish = isDragging() ? drop : click;
    stage.onpointermove = stage.onlostpointercapture = null;
    stage.classList.remove("dragging");
    show();
    finish();
  };
}

const around = ([x, y], reach = MARGIN * unit()) => [x - reach, y - reach, x + reach, y + reach];

function widen(...boxes) {
  const all = [room, ...boxes].filter(Boolean);
  room = [Math.min, Math.min, Math.max, Math.max].map((pick, side) => pick(...all.map((box) => box[side])));
  return room;
}

function roomForDesign() {
  const points = draft.layout?.parts.map(({ at }) => at.map((value, axis) => value * layout.stretch[axis])) ?? [];
  if (layout?.photo) {
    // A picture's margins would shift the photo under the pointer as parts are added.
    const [left, top, right, bottom] = layout.photo.box;
    const margin = PHOTO_MARGIN * (bottom - top);
    return widen([left - margin, top - margin, right + margin, bottom + 2 * margin], ...points.map((point) => around(point, 0)));
  }
  const base = draft.needs.length && !room ? BLANK_SHEET : null;
  return widen(base, shape?.view ?? room ?? BLANK_SHEET, ...points.map((point) => around(point)));
}

function fitAnew() {
  room = null;
  show();
}

function show() {
  const inGame = view() === "play";
  const picture = inGame ? pictures.game : pictures.design;
  const isOutlined = !inGame && (!picture || shape?.outline !== picture.outline);
  byId("stage").classList.toggle("outlined", isOutlined);
  byId("outline").setAttribute("d", shape?.outline ?? "");
  // No picture has the levers. Flights and games turn their own, and otherwise they are these.
  const showsDesign = !inGame || (picture?.game === "murmel7" && !picture.view);
  byId("levers").replaceChildren();
  if (showsDesign) shape?.levers.forEach((lever) => addSwivel(byId("levers"), lever));
  if (isDragging()) return; // Another frame would pull the board from under the pointer.
  if (!picture) byId("board").removeAttribute("src");
  else if (byId("board").src !== picture.source) byId("board").src = picture.source;
  const frame = view() === "design" ? roomForDesign() : (picture?.view ?? (showsDesign ? shape?.view : null));
  if (frame) showView(frame, picture?.view);
  offerTheSolid(picture);
  emit("framed");
}

// Only a flight or a game is shown in 3D, as parts are handled on the flat board.
function offerTheSolid(picture) {
  const inGame = view() === "play";
  const isOffered = inGame ? picture?.game === "murmel7" : document.body.classList.contains("flying");
  const [route, form] = [inGame ? "murmel7/solid" : "solid", { text: draft.text }];
  offerSolid(inGame ? picture?.key : draft.text, isOffered && (() => post(route, form)));
}

async function pictureFrom(route, form) {
  const source = URL.createObjectURL(await fetchPicture(route, form));
  await Object.assign(new Image(), { src: source }).decode();
  return source;
}

function replace(name, picture) {
  URL.revokeObjectURL(pictures[name]?.source);
  pictures[name] = picture;
}

async function drawDesign() {
  const { text, errors, needs, shape: facts } = draft;
  const isDue = facts && !errors.length && !needs.length && text !== pictures.design?.key;
  if (!isDue || isDrawing || isBusy() || isDragging()) return;
  isDrawing = true;
  try {
    replace("design", { ...facts, key: text, source: await pictureFrom("picture", { text }) });
  } catch (error) {
    return notify(error.message);
  } finally {
    isDrawing = false;
  }
  show();
  drawDesign();
}

// Without a report, it shows the board that a new game would have.
export async function showGame(game, report) {
  const key = (wantedGame = `${game} ${report?.look ?? draft.text}`);
  if (key !== pictures.game?.key) {
    if (game !== pictures.game?.game) replace("game", null);
    show();
    const source = await pictureFrom(`${game}/picture`, { text: draft.text });
    if (key !== wantedGame) return URL.revokeObjectURL(source);
    replace("game", { key, game, source, view: report?.standing.view });
  }
  show();
}

on("draft", () => {
  if (draft.layout || draft.needs.length) shape = draft.shape;
  document.body.classList.toggle("unfinished", draft.needs.length > 0);
  if (draft.needs.length) replace("design", null);
  show();
});
for (const name of ["view", "another board"]) {
  on(name, () => {
    allowWiderView(view() === "design");
    chooseCamera("whole");
    fitAnew();
  });
}
on("flight", show);
on("needs room", (point) => {
  widen(around(point));
  show();
});
byId("whole").addEventListener("click", fitAnew);
onCameraChange(() => emit("framed"));
on("settled", () => pictures.design || drawDesign()); // The first shares may wait for a compile.
on("first shares", drawDesign);
on("dropped", drawDesign);
