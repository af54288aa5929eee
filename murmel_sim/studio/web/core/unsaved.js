// Offers the versions of the board that were replaced, or that other tabs and earlier runs left unsaved.
import { add, byId } from "../dom.js";
import { draft } from "./editing.js";
import { ask, on, syncChildren } from "./page.js";
import { checkDisk, discard, restore, saved } from "./saving.js";

const WHEN = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };

// Tells versions apart by the lines that the saved board lacks.
function summaryOf(text) {
  const known = new Set(saved.text.split("\n"));
  const lines = text.split("\n").filter((line) => !known.has(line));
  return lines.map((line) => line.trim()).join("\n") || "No new lines";
}

async function askToDiscard({ text }) {
  if (!(await ask("Discard this version? That cannot be undone.", "Discard it"))) return;
  await discard(text);
  await checkDisk();
}

function createRow(version) {
  const row = add(byId("unsaved"), "li");
  add(row, "strong", {}, `Left unsaved on ${new Date(1000 * version.time).toLocaleString([], WHEN)}`);
  add(row, "code");
  add(row, "button", { class: "main" }, "Restore").onclick = () => restore(version);
  add(row, "button", {}, "Discard").onclick = () => askToDiscard(version);
  return row;
}

on("unsaved versions", (all) => {
  const offered = all.filter(({ text }) => text !== draft.text);
  const keys = offered.map(({ time, text }) => `${time} ${text}`);
  const create = (key) => createRow(offered[keys.indexOf(key)]);
  syncChildren(byId("unsaved"), keys, create).forEach((row, index) => {
    const summary = summaryOf(offered[index].text);
    Object.assign(row.querySelector("code"), { textContent: summary, title: summary });
  });
});
