// Select parts by the pointer, and move them by the pointer or the arrow keys.
import { isMagnified } from "../cameras.js";
import { byId, setAttributes } from "../dom.js";
import { draft, edit, layout } from "../core/editing.js";
import { handleOf, hold, onBoard, pointOf, release, unstretched } from "./handles.js";
import { ARROWS, emit, notify } from "../core/page.js";
import { choose, chosenPart, isLine, isSelected, partById, select, selectedParts, toggle, twinOf } from "../core/selection.js";
import { aligned, showGuides, tidy } from "./snapping.js";
import { boardPoint, followDrag, isOnTheBoard } from "../core/stage.js";
import { activeTool } from "./tools.js";

let keyGesture = {};

// Returns a function from where the leader is to go, to the edit that takes the group there.
// Twins are fixed now, as parts may pass through other symmetries on the way.
export function mover(leader, group = [leader]) {
  const [axis, start, ways] = [layout.axis, pointOf(leader), new Map()];
  const side = (part) => Math.sign(part.at[0] - axis) * Math.sign(leader.at[0] - axis);
  for (const part of [leader, ...group.toSorted((a, b) => side(b) - side(a))]) {
    const twin = twinOf(part);
    if (ways.has(part)) continue;
    if (twin) ways.set(twin, -1);
    ways.set(part, twin === part ? 0 : 1);
  }
  const ids = [...ways.keys()].map(({ id }) => id);
  const moving = [...ways]
    .filter(([part]) => !isLine(part) && !ids.includes(part.follows))
    .map(([part, way]) => ({ ...part, at: pointOf(part), way }));
  const editFor = ([x, y]) => {
    const spots = moving.map(({ at, way }) => tidy([at[0] + way * (x - start[0]), at[1] + y - start[1]]));
    hold(moving.map(({ id }, k) => [id, spots[k]]));
    const to = moving.flatMap(({ points }, k) => points.map((path) => [path, spots[k]]));
    return { action: { do: "move", to: Object.fromEntries(to) } };
  };
  return Object.assign(editFor, { ids });
}

function move(editFor, to, gesture) {
  if (draft.layout) edit(editFor(to), gesture);
  else notify("The YAML has errors. Put them right, or undo.");
}

function grab(id) {
  // Focus goes first, so that a number that is being typed still counts for its own part.
  handleOf({ id })?.focus({ preventScroll: true });
  if (!isSelected(id)) choose(id);
}

function partsAt({ clientX, clientY }) {
  const handles = document.elementsFromPoint(clientX, clientY).map((e) => e.closest(".handle"));
  return [...new Set(handles)].filter(Boolean).map((handle) => partById(handle.dataset.key));
}

// Of parts that lie on each other, a drag takes the chosen one, and a click chooses the next.
function dragParts(down, pile) {
  const chosenIndex = pile.indexOf(chosenPart());
  const part = pile[chosenIndex] ?? pile[0];
  const [wasSelected, others] = [isSelected(part.id), selectedParts().map(({ id }) => id)];
  if (down.shiftKey && !wasSelected) toggle(part.id);
  grab(part.id);
  const [grabbed, from, gesture] = [unstretched(boardPoint(down)), pointOf(part), {}];
  const editFor = mover(part, selectedParts());
  let last = from;
  followDrag(down, {
    move(event) {
      const shift = unstretched(boardPoint(event)).map((value, i) => value - grabbed[i]);
      const to = aligned(from.map((value, i) => value + shift[i]), event, from, editFor.ids);
      const fixed = Math.abs(shift[0]) < Math.abs(shift[1]) ? 0 : 1;
      if (event.shiftKey) to[fixed] = from[fixed];
      if (String(to) !== String(last)) move(editFor, (last = to), gesture);
    },
    drop() {
      showGuides();
      grab(part.id);
      release();
      emit("dropped");
    },
    click() {
      if (down.shiftKey) return wasSelected && select(others.filter((id) => id !== part.id));
      const next = pile[(chosenIndex + 1) % pile.length];
      grab(next.id);
      choose(next.id);
      emit("picked", next);
    },
  });
}

function dragBox(down) {
  const [corner, box] = [boardPoint(down), byId("box")];
  const kept = down.shiftKey ? selectedParts() : [];
  followDrag(down, {
    move(event) {
      const [xs, ys] = boardPoint(event).map((value, axis) => [value, corner[axis]].sort((a, b) => a - b));
      setAttributes(box, { x: xs[0], y: ys[0], width: xs[1] - xs[0], height: ys[1] - ys[0] });
      const isInside = ([x, y]) => xs[0] <= x && x <= xs[1] && ys[0] <= y && y <= ys[1];
      const inside = layout.parts.filter((part) => !isLine(part) && isInside(onBoard(part)));
      select([...new Set([...kept, ...inside])].map(({ id }) => id));
    },
    drop: () => setAttributes(box, { width: 0, height: 0 }),
    click: () => clickBetweenParts(down),
  });
}

function clickBetweenParts(event) {
  const [line] = partsAt(event);
  if (line) (event.shiftKey ? toggle : choose)(line.id);
  else if (!event.shiftKey) select([]);
  emit("pointed", unstretched(boardPoint(event)));
}

const isSelecting = (event) => layout && !activeTool() && isOnTheBoard(event) && !event.target.closest(".tag");

byId("stage").addEventListener("pointerdown", (down) => {
  if (!isSelecting(down) || down.button !== 0) return;
  const pile = partsAt(down).filter((part) => !isLine(part));
  if (pile.length) return dragParts(down, pile);
  byId("overlay").focus({ preventScroll: true });
  // On a magnified board, a plain drag moves the view. A finger may be the first of a pinch.
  if (down.shiftKey || !(isMagnified() || down.pointerType === "touch")) return dragBox(down);
  byId("stage").addEventListener("pointerup", (up) => {
    if (Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) < 4) clickBetweenParts(down);
  }, { once: true });
}, true);

byId("overlay").addEventListener("keydown", (event) => {
  const part = partById(event.target.closest(".handle")?.dataset.key);
  if (!part || isLine(part) || !isSelecting(event) || !ARROWS[event.key] || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!event.repeat) keyGesture = {};
  const to = pointOf(part).map((value, i) => value + (event.shiftKey ? 10 : 1) * ARROWS[event.key][i]);
  move(mover(part, selectedParts()), to, keyGesture);
});
