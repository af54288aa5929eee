// The YAML box, with line numbers and marks behind it.
import { add, byId } from "../dom.js";
import { draft, edit, isBusy, newSlot } from "../core/editing.js";
import { on } from "../core/page.js";
import { problems } from "./problems.js";
import { saved } from "../core/saving.js";
import { chosenPart } from "../core/selection.js";

const PAUSE_SECONDS = 1; // Typing is undone from pause to pause.

const box = byId("yaml");
let typing = { at: -Infinity };
let isTyped = false;
let readable = null; // the last text in the box that the studio could read

function showLines() {
  if (!saved) return;
  const [lines, rows] = [box.value.split("\n"), byId("lines")];
  while (rows.children.length > lines.length) rows.lastChild.remove();
  for (let n = rows.children.length + 1; n <= lines.length; n++) add(rows, "div", {}, n);
  const savedLines = new Set(saved.text.split("\n"));
  [...rows.children].forEach((row, index) => {
    row.className = savedLines.has(lines[index]) ? "" : "changed";
  });
  rows.children[chosenPart()?.line - 1]?.classList.add("chosen");
  for (const { line, level } of problems) rows.children[line - 1]?.classList.add(level);
  requestAnimationFrame(followScroll); // Now, it would have the page laid out for each event of an edit.
}

function followScroll() {
  byId("lines").style.top = `${-box.scrollTop}px`;
}

function reveal(line) {
  const top = byId("lines").children[line - 1]?.offsetTop;
  const isInSight = top >= box.scrollTop && top < box.scrollTop + box.clientHeight - 30;
  if (top !== undefined && !isInSight) box.scrollTop = top - box.clientHeight / 3;
}

// Replaces only what differs, so that the cursor and the scroll stay where they are.
function showText() {
  if (!isBusy()) isTyped = false;
  const [old, text] = [box.value, draft.text];
  if (!isTyped && draft.layout) readable = text;
  if (!isTyped && old !== text) {
    const shortest = Math.min(old.length, text.length);
    let [start, tail] = [0, 0];
    while (start < shortest && old[start] === text[start]) start++;
    while (start + tail < shortest && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    box.setRangeText(text.slice(start, text.length - tail), start, old.length - tail, "preserve");
  }
  showLines();
}

box.addEventListener("beforeinput", ({ timeStamp }) => {
  // What replaces most of the text is another board, so this one stays on offer.
  if (box.selectionEnd - box.selectionStart > box.value.length / 2) typing = { at: timeStamp, fresh: newSlot() };
});
box.addEventListener("input", ({ timeStamp }) => {
  if (timeStamp - typing.at > 1000 * PAUSE_SECONDS) typing = {};
  typing.at = timeStamp;
  isTyped = true;
  edit({ text: box.value, typed_over: readable }, typing, typing.fresh);
  showLines();
});
box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  const line = box.value.slice(0, box.selectionStart).split("\n").at(-1);
  // Unlike setRangeText, this scrolls to the cursor and counts as input.
  document.execCommand("insertText", false, `\n${line.match(/^ */)[0]}`);
});
box.addEventListener("scroll", followScroll);

for (const name of ["draft", "settled"]) on(name, showText);
for (const name of ["problems", "saved", "view"]) on(name, showLines);
on("chosen", () => {
  showLines();
  reveal(chosenPart()?.line);
});
on("go to", ({ line, column }) => {
  const lines = box.value.split("\n").slice(0, line - 1);
  const at = lines.reduce((sum, text) => sum + text.length + 1, column - 1);
  box.setSelectionRange(at, at);
  box.focus();
  reveal(line);
});
