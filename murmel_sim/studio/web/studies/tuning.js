// Runs a search, shows how its boards close in on the goals, and makes its result one edit.
import { post, stream } from "../core/api.js";
import { add, byId } from "../dom.js";
import { draft, edit, settled } from "../core/editing.js";
import { task } from "./goals.js";
import { emptied, on } from "../core/page.js";

const CHART = { left: 34, right: 298, top: 16, bottom: 68, height: 74 };

let search = null; // {controller, began, run}
let judgedText = null; // of the board that the verdict is about

const percent = (share) => `${Math.round(100 * share)}%`;
const tell = (text) => (byId("search-state").textContent = text);

function drawGoal({ label, bounds, tried }, index, generations) {
  const chart = add(byId("search-charts"), "g", { transform: `translate(0 ${index * CHART.height})` });
  const shares = [...bounds, ...tried.flat()];
  const [low, high] = [Math.max(Math.min(...shares), 0), Math.min(Math.max(...shares), 1)];
  const yOf = (share) => CHART.bottom - ((CHART.bottom - CHART.top) * (Math.min(Math.max(share, low), high) - low)) / (high - low || 1);
  add(chart, "text", { x: CHART.left, y: 9 }, `${label}. A dot is a board, a column a generation.`);
  for (const share of [low, high]) add(chart, "text", { x: 0, y: yOf(share) + 3 }, percent(share));
  add(chart, "rect", { x: CHART.left, width: CHART.right - CHART.left, y: yOf(bounds[1]), height: yOf(bounds[0]) - yOf(bounds[1]) });
  tried.forEach((generation, k) => {
    const cx = CHART.left + ((k + 0.5) * (CHART.right - CHART.left)) / generations;
    for (const share of generation) add(chart, "circle", { cx, cy: yOf(share), r: 1.5 });
  });
}

function showProgress({ done, goals, most }) {
  byId("search-progress").value = done;
  emptied(byId("search-charts")).setAttribute("viewBox", `0 0 300 ${goals.length * CHART.height}`);
  goals.forEach((goal, index) => drawGoal(goal, index, most));
  const generations = goals[0].tried.length;
  const minutes = Math.ceil(((performance.now() - search.began) * (1 - done)) / done / 60000);
  const stage = generations ? `Generation ${generations} of at most ${most}` : "Judging the board as it is";
  if (!byId("stop").disabled) tell(done ? `${stage}; up to ${minutes} min left` : stage);
}

function showVerdict({ tables, notes }) {
  for (const { headings, rows } of tables) {
    const table = add(byId("verdict"), "table");
    const head = add(add(table, "thead"), "tr");
    for (const heading of headings) add(head, "th", {}, heading);
    for (const cells of rows) {
      const row = add(table, "tr");
      cells.forEach((cell, k) => add(row, k ? "td" : "th", {}, cell));
    }
  }
  for (const note of notes) add(byId("verdict"), "p", {}, note);
}

function setSearch(now) {
  search = now;
  byId("search").disabled = now !== null;
  byId("stop").disabled = byId("search-progress").hidden = now === null;
}

async function run() {
  await settled();
  const [own, text] = [{ controller: new AbortController(), began: performance.now() }, draft.text];
  let last = {};
  judgedText = null;
  setSearch(own);
  emptied(byId("verdict"));
  try {
    for await (last of stream("tune", { text, task: task() }, own.controller.signal)) {
      own.run ??= last.run;
      showProgress(last);
    }
    if (!last.result) throw new Error("The search failed; the terminal says why.");
  } catch (error) {
    return tell(own.controller.signal.aborted ? "The search has ended, as the board was edited." : error.message);
  } finally {
    setSearch(null);
  }
  showVerdict(last.result);
  const change = last.result.text === text ? "The board is as it was." : "Undo takes the change back.";
  const { met, builds } = last.result;
  tell(`${met ? "All goals are met" : "Not all goals are met"} as drawn. ${builds.count} of ${builds.total} builds meet them. ${change}`);
  judgedText = last.result.text;
  edit({ text: judgedText });
}

byId("search").addEventListener("click", run);
byId("stop").addEventListener("click", async () => {
  if (!search.run) return;
  byId("stop").disabled = true;
  tell("Stopping, and judging the best board so far…");
  await post("tune/stop", { run: search.run });
});
byId("save-goals").addEventListener("click", async () => {
  tell(`Saved the goals in ${await post("tune/save", { text: draft.text, task: task() })}`);
});
on("settled", () => {
  if (search || judgedText === null || judgedText === draft.text) return;
  judgedText = null;
  tell("");
  for (const id of ["verdict", "search-charts"]) emptied(byId(id));
});
on("editing", () => search?.controller.abort());
