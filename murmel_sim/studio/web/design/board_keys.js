// The keys of the board itself. B goes there, and arrows then go from part to part.
import { bringIntoView } from "../cameras.js";
import { byId } from "../dom.js";
import { layout } from "../core/editing.js";
import { handleOf, onBoard, stretched } from "./handles.js";
import { ARROWS, emit, isTyping, on, view } from "../core/page.js";
import { choose, chosenPart, include, isLine, select } from "../core/selection.js";
import { fixedParts, gridStep, spotNear } from "./snapping.js";
import { activeTool, backOut, cursor, moveCursor, press, landed } from "./tools.js";

const SIDEWAYS_COST = 2.5;
const LEAST_CURSOR_STEP = 10; // mm

const board = byId("overlay");
const shownParts = () => layout.parts.filter((part) => getComputedStyle(handleOf(part)).display !== "none");

function nextTowards([dx, dy], [x, y], parts) {
  const costs = parts.map((part) => {
    const [across, down] = onBoard(part).map((value, axis) => value - [x, y][axis]);
    const [ahead, aside] = [across * dx + down * dy, Math.abs(across * dy - down * dx)];
    return ahead > 0.01 ? ahead + SIDEWAYS_COST * aside : Infinity;
  });
  const least = Math.min(...costs);
  return Number.isFinite(least) ? parts[costs.indexOf(least)] : null;
}

// Arrows pass over lanes and what hangs on another part. With Alt, they visit only those.
function goToPart(event) {
  const [parts, from] = [shownParts(), chosenPart()];
  const page = { PageDown: 1, PageUp: -1 }[event.key];
  const wanted = parts.filter((part) => (isLine(part) || part.follows !== null) === event.altKey);
  let next = parts[0];
  if (from && page) next = parts.at((parts.indexOf(from) + page) % parts.length);
  else if (from) next = nextTowards(ARROWS[event.key], onBoard(from), wanted);
  if (next) (event.shiftKey ? include : choose)(next.id);
}

// With Shift it jumps to the next part, and with Alt it takes steps of 1 mm.
function stepCursor({ key, shiftKey, altKey }) {
  const step = altKey ? 1 : Math.max(gridStep(), LEAST_CURSOR_STEP);
  const stepped = cursor.map((value, axis) => {
    const way = ARROWS[key][axis];
    return way ? step * (way > 0 ? Math.floor(value / step) + 1 : Math.ceil(value / step) - 1) : value;
  });
  moveCursor(shiftKey ? (nextTowards(ARROWS[key], stretched(cursor), fixedParts())?.at ?? cursor) : stepped);
  emit("needs room", stretched(cursor));
  bringIntoView(byId("cursor"));
}

function enter(event) {
  const part = chosenPart();
  if (activeTool()) {
    if (!event.altKey) moveCursor(landed(cursor, LEAST_CURSOR_STEP / 2, spotNear(cursor) ?? cursor));
    press();
  } else if (part && view() === "watch") emit("clicked", part);
  else handleOf(part)?.focus({ preventScroll: true });
}

board.addEventListener("keydown", (event) => {
  const isOwn = event.target === board && layout && view() !== "play" && !event.ctrlKey && !event.metaKey;
  if (!isOwn || (document.body.classList.contains("flying") && event.key !== "Enter" && !event.key.startsWith("Page"))) return;
  if (event.key === "Enter") enter(event);
  else if (ARROWS[event.key] && activeTool()) stepCursor(event);
  else if (ARROWS[event.key] || event.key.startsWith("Page")) goToPart(event);
  else return;
  event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  if (view() === "play" || byId("dialog").open || event.ctrlKey || event.metaKey) return;
  const isOnAPart = event.target.closest(".handle");
  if (event.key === "Escape" && activeTool()) backOut();
  else if (event.key === "Escape" && event.target === board) select([]);
  else if (event.key === "Escape" && (isOnAPart || event.target.id === "yaml")) board.focus();
  else if (event.key.toLowerCase() === "b" && !isTyping(event)) {
    board.focus();
    if (layout?.parts.length && !chosenPart() && !activeTool()) choose(shownParts()[0]?.id);
  }
});

on("chosen", () => board.matches(":focus-visible") && chosenPart() && bringIntoView(handleOf(chosenPart())));
on("made", () => chosenPart() && bringIntoView(handleOf(chosenPart())));
