// The board's picture, and the outline that stands in for it while it is being drawn.
import { fetchPicture, post } from "./api.js";
import { chooseCamera, onCameraChange, showView } from "./cameras.js";
import { byId } from "./dom.js";
import { draft, isBusy } from "./editing.js";
import { addSwivel } from "./flat_view.js";
import { emit, notify, on, view } from "./page.js";
import { load } from "./player.js";
import { offerSolid } from "./solid_source.js";

// A picture is {key, source, view}. The design's key is its text, and it also has an outline.
const pictures = { design: null, game: null };
let shape = null;
let isDrawing = false;
let wantedGame = null;

export const unit = () => shape?.unit ?? 1;
export const isDragging = () => byId("stage").classList.contains("dragging");

export function clearScene() {
  const moving = { pieces: [], swivels: [], risers: [], effects: [], marks: [] };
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

export function setDragging(isOn) {
  byId("stage").classList.toggle("dragging", isOn);
  if (!isOn) show();
}

function show() {
  const inGame = view() === "play";
  const picture = inGame ? pictures.game : pictures.design;
  const isOutlined = !inGame && shape !== null && shape.outline !== picture?.outline;
  byId("stage").classList.toggle("outlined", isOutlined);
  byId("outline").setAttribute("d", shape?.outline ?? "");
  // No picture has the levers. Flights and games turn their own, and otherwise they are these.
  const showsDesign = !inGame || (picture?.game === "murmel7" && !picture.view);
  byId("levers").replaceChildren();
  if (showsDesign) shape?.levers.forEach((lever) => addSwivel(byId("levers"), lever));
  if (isDragging()) return; // Another frame would pull the board from under the pointer.
  if (!picture) byId("board").removeAttribute("src");
  else if (byId("board").src !== picture.source) byId("board").src = picture.source;
  const frame = picture?.view ?? (showsDesign ? shape?.view : null);
  if (frame) showView(frame);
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
  const { text, errors, shape: facts } = draft;
  const isDue = facts && !errors.length && text !== pictures.design?.key;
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
  shape = draft.shape ?? shape;
  show();
});
on("view", () => chooseCamera("whole"));
for (const name of ["view", "flight"]) on(name, show);
onCameraChange(() => emit("framed"));
on("settled", () => pictures.design || drawDesign()); // The first shares may wait for a compile.
on("first shares", drawDesign);
on("dropped", drawDesign);
