// Launch single flights, and place the marbles that they meet.
import { post } from "../core/api.js";
import { cameraKey } from "../cameras.js";
import { byId } from "../dom.js";
import { draft, settled } from "../core/editing.js";
import { emit, isTyping, notify, on, showView, view } from "../core/page.js";
import { load, onKey, togglePlaying } from "../player.js";
import { referenceTo } from "../core/references.js";
import { addResting, gameFlights, removeResting, setup } from "./setup.js";
import { boardPoint, clearScene } from "../core/stage.js";

// How many flights were watched from each start, and to each place.
const watched = new Map();
let latestRequest = 0;
// For each marble of the flight, its index among the resting ones, or null.
let restingIndices = [];

const isPlacing = () => view() === "watch" && byId("placing").checked;

function putAway() {
  latestRequest++;
  document.body.classList.remove("flying");
  byId("flight-title").textContent = "";
  if (view() !== "play") clearScene();
  emit("flight");
}

async function watch(what, form) {
  const [request, number] = [++latestRequest, watched.get(what) ?? 0];
  const { title, scene, resting } = await post("flight", { text: draft.text, number, ...form });
  if (request !== latestRequest) return;
  watched.set(what, number + 1);
  notify("");
  document.body.classList.add("flying");
  byId("flight-title").textContent = `${title}, ${what}`;
  restingIndices = resting;
  emit("flight");
  load(scene);
  togglePlaying();
}

on("clicked", async (part) => {
  const { kind, name } = part;
  if (isPlacing() && kind !== "start") return addResting(referenceTo(part));
  if (kind === "compartment") return notify("Marbles are launched from a start or a ramp.");
  await settled();
  await watch(`from ${name}`, { setup: { ...setup(), start: name } });
});
on("share clicked", async (place) => {
  if (view() !== "watch") showView("watch");
  await settled();
  await watch(`ending at ${place}`, { setup: setup(), place, games: gameFlights() });
});
on("point clicked", async ({ flight, ramp }) => {
  if (view() !== "watch") showView("watch");
  await watch(`meeting ${ramp}`, { setup: setup(), number: flight });
});
for (const name of ["view", "editing", "setup"]) on(name, putAway);
byId("placing").addEventListener("change", putAway);
byId("overlay").addEventListener("click", (event) => {
  if (!isPlacing()) return;
  const piece = [...byId("pieces").children].findIndex((each) => each.contains(event.target));
  if (piece < 0) addResting(boardPoint(event).map(Math.round));
  else if (restingIndices[piece] === null) putAway();
  else removeResting(restingIndices[piece]);
});
document.addEventListener("keydown", (event) => {
  const isFlying = document.body.classList.contains("flying");
  if (isFlying && !byId("dialog").open) onKey(event);
  else if (!isTyping(event)) cameraKey(event);
});
