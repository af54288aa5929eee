// The photo under the board, and the dialog in which its corners are set.
import { base64Of, fetchPicture, post } from "../core/api.js";
import { add, byId, setAttributes } from "../dom.js";
import { draft, edit, layout } from "../core/editing.js";
import { ARROWS, emit, on, showView } from "../core/page.js";

const MOST_BYTES = 3e7;
const CORNERS = ["Top left", "Top right", "Bottom right", "Bottom left"];
const FIRST_SHARES = [[0.15, 0.15], [0.85, 0.15], [0.85, 0.85], [0.15, 0.85]];
const [GRIP, LOUPE] = [0.02, 0.05]; // of the photo's longer side

let shown = "null";
let placing = null; // {picture, pixels, corners}

export const openPhoto = async (file) => askForCorners({ name: file.name, content: await base64Of(file, MOST_BYTES) });

async function askForCorners(picture, known = null) {
  const { source, pixels } = await post("photo/upright", picture);
  const corners = known?.corners.map(({ x, y }) => [x, y]) ?? FIRST_SHARES.map((at) => at.map((share, axis) => Math.round(share * pixels[axis])));
  placing = { picture, pixels, corners };
  setAttributes(byId("taken"), { href: source, width: pixels[0], height: pixels[1] });
  byId("corners").setAttribute("viewBox", `0 0 ${pixels.join(" ")}`);
  byId("photo-size").value = known?.size.join("x") ?? "";
  byId("photo-fault").textContent = "";
  moveCorner(0, corners[0]);
  byId("photo-dialog").showModal();
}

function moveCorner(number, to) {
  const { corners, pixels } = placing;
  corners[number] = to.map((value, axis) => Math.min(Math.max(Math.round(value), 0), pixels[axis]));
  const side = Math.max(...pixels);
  byId("corner-outline").setAttribute("points", corners.join(" "));
  grips.forEach((grip, k) => grip.setAttribute("transform", `translate(${corners[k]}) scale(${GRIP * side})`));
  const [x, y] = corners[number].map((value) => value - (LOUPE * side) / 2);
  byId("loupe").setAttribute("viewBox", `${x} ${y} ${LOUPE * side} ${LOUPE * side}`);
}

const grips = CORNERS.map((name, number) => {
  const grip = add(byId("corners"), "g", { role: "button", tabindex: 0, "aria-label": `${name} corner` });
  add(grip, "circle", { r: 1 });
  add(grip, "text", { y: number < 2 ? 1.9 : -1.9 }, name);
  const pixelOf = ({ clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(byId("corners").getScreenCTM().inverse());
  grip.onpointerdown = (down) => grip.setPointerCapture(down.pointerId);
  grip.onpointermove = (event) => grip.hasPointerCapture(event.pointerId) && moveCorner(number, [pixelOf(event).x, pixelOf(event).y]);
  grip.onfocus = () => moveCorner(number, placing.corners[number]);
  grip.onkeydown = (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    moveCorner(number, placing.corners[number].map((value, axis) => value + ARROWS[event.key][axis] * (event.shiftKey ? 20 : 1)));
  };
  return grip;
});

byId("photo-form").addEventListener("submit", async (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  event.preventDefault();
  try {
    const text = await post("photo/place", { ...placing.picture, text: draft.text, corners: placing.corners, size: byId("photo-size").value });
    byId("photo-dialog").close();
    showView("design");
    byId("show-photo").checked = true;
    await edit({ text });
  } catch (error) {
    byId("photo-fault").textContent = error.message;
  }
});

async function show() {
  const photo = layout?.photo ?? null;
  const key = JSON.stringify(photo);
  if (key === shown) return;
  shown = key;
  document.body.classList.toggle("has-photo", photo !== null);
  URL.revokeObjectURL(byId("photo").getAttribute("href"));
  byId("photo").removeAttribute("href");
  if (!photo) return;
  byId("grid").value = 0; // A real board lies on no grid.
  emit("another board");
  const [x, y, right, bottom] = photo.box;
  const picture = await fetchPicture("photo/straight", photo.typed);
  if (key === shown) setAttributes(byId("photo"), { href: URL.createObjectURL(picture), x, y, width: right - x, height: bottom - y });
}

on("draft", show);
byId("set-corners").onclick = () => askForCorners({ name: layout.photo.typed.file }, layout.photo.typed);
for (const button of document.querySelectorAll(".open-photo")) button.onclick = () => byId("photo-file").click();
byId("photo-file").addEventListener("change", ({ target }) => {
  if (target.files.length) openPhoto(target.files[0]);
  target.value = "";
});
