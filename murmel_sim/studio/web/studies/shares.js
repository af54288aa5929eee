// Runs flights or games for the edited board, and then for the saved one. A new run cancels the old.
//
// Events: "first shares", after which slower work may begin, and which also comes if there can be
// none; and "all shares", when the edited board's run is complete.
import { stream } from "../core/api.js";
import { byId } from "../dom.js";
import { draft, isBusy } from "../core/editing.js";
import { emit, on, view } from "../core/page.js";
import { saved } from "../core/saving.js";
import { gameFlights, setup } from "./setup.js";
import { showShares } from "./share_views.js";

const PREVIEW_FLIGHTS = 200;

let run = new AbortController();
let isCurrent = false; // whether the run is the one for the board and the setup as they are
let waiting = "Starting the physics. The first run compiles it…";

function cancel() {
  run.abort();
  isCurrent = false;
  document.body.classList.add("stale");
  byId("run").textContent = waiting;
}

// A few flights for each step of a drag. They stay dimmed, as the next step is on its way.
async function preview() {
  cancel();
  if (gameFlights()) return; // Games are too slow to follow a drag.
  const form = { text: draft.text, setup: setup(), flights: PREVIEW_FLIGHTS };
  try {
    for await (const shares of stream("shares", form, (run = new AbortController()).signal)) showShares(shares);
  } catch {
    // Cancelled, or refused. The run after the last step would say why.
  }
}

async function start() {
  cancel();
  isCurrent = true;
  if (view() === "play") return; // The bots get the cores.
  const { signal } = (run = new AbortController());
  const [games, count] = [gameFlights(), byId(gameFlights() ? "game-count" : "flights").value];
  const form = { text: draft.text, saved: saved.text, setup: setup(), games, flights: Number(count) };
  let now = null;
  try {
    if (draft.needs.length) throw new Error("No flights until the board is finished");
    if (draft.errors.length) throw new Error("No flights while the board has errors");
    for await (const shares of stream("shares", form, signal)) {
      document.body.classList.remove("stale");
      byId("run").textContent = shares.title;
      waiting = "…";
      showShares(shares);
      if (!now) emit("first shares");
      if (shares.isWhole && !now?.isWhole) emit("all shares");
      now = shares;
    }
  } catch (error) {
    if (signal.aborted) return;
    byId("run").textContent = error.message;
    emit("first shares");
  }
}

const restart = () => (isBusy() ? cancel() : start());

on("editing", cancel);
on("answer", (isLast) => (isLast ? start() : preview()));
on("settled", () => isCurrent || start());
for (const name of ["setup", "saved"]) on(name, restart);
on("view", (name) => (name === "play" || document.body.classList.contains("stale")) && restart());
addEventListener("reconnected", () => document.body.classList.contains("stale") && restart());
for (const id of ["flights", "game-count"]) byId(id).addEventListener("change", restart);
