// The board's text and its history. Edits go to the studio one at a time, in order.
//
// Events: "editing" when an edit begins. For each answer, "answer" with whether it is the last, for
// what must not wait until the page has drawn it; then "draft", and "made" with the paths of any new
// parts. "settled" after the last answer. After "renumbered", a path with a number in a list
// may mean another lane or bend than before. "set aside" has the state that another board replaced.
import { post } from "./api.js";
import { emit, notify } from "./page.js";

export let draft = { text: "", errors: [], needs: [], layout: null, shape: null };
// The latest that could be read, so that parts stay in sight while the YAML is half typed.
export let layout = null;

// A state is {text, version, slot}. `version` is that of the file from which the text was made, and
// the studio keeps the last unsaved text of each `slot`. Edits hand both on to the next state.
export const timeline = { past: [], now: { text: "" }, future: [] };

const queue = [];
let working = null;
let lastGesture = null;

export const isBusy = () => working !== null;
export const settled = async () => working;

// Edits with the same `gesture`, such as the steps of one drag, are undone together.
// `change` is {values}, {action} or {text}, or an async function that gives one when its turn comes.
// `fresh` has what the new state is not to take over from the last.
export const edit = (change, gesture = {}, fresh = {}) => enqueue({ change, gesture, fresh });
export const setValues = (values, gesture) => edit({ values }, gesture);
export const act = (action) => edit({ action });
export const undo = () => enqueue({ from: timeline.past, to: timeline.future });
export const redo = () => enqueue({ from: timeline.future, to: timeline.past });
export const newSlot = () => ({ slot: crypto.randomUUID() });

// Turns to another board as a whole, so that the one before it stays on offer.
export const replaceText = (text, fresh = {}) => edit({ text }, {}, { ...newSlot(), ...fresh });

export function begin(earlier) {
  Object.assign(timeline, earlier);
  return edit({});
}

export const isNumbered = (path) => /\.\d+(\.|$)/.test(path);
const numberingOf = (of) => String(of?.parts.flatMap(({ points }) => points).filter(isNumbered).sort());

function enqueue(step) {
  if (step.gesture && queue.at(-1)?.gesture === step.gesture) queue.pop();
  queue.push(step);
  if (!working) {
    working = work();
    emit("editing");
  }
  return working;
}

async function work() {
  do await apply(queue.shift());
  while (queue.length);
  working = null;
  emit("settled");
}

async function apply({ change, gesture, fresh, from, to }) {
  if (from && !from.length) return;
  let made = null;
  const text = from?.at(-1).text ?? change.text ?? timeline.now.text;
  try {
    ({ made, ...draft } = await post("draft", { text, ...(change instanceof Function ? await change() : change) }));
  } catch (error) {
    notify(error.message);
    // What was typed is kept, even if the studio has gone.
    const errors = [{ message: error.message, path: "" }];
    if (text !== draft.text) draft = { text, errors, needs: [], isUnchecked: true };
  }
  const before = timeline.now;
  if (from) {
    timeline.now = from.pop();
    to.push(before);
    lastGesture = null;
  } else if (draft.text === before.text) {
    before.version = fresh.version ?? before.version;
  } else {
    timeline.now = { ...before, ...fresh, text: draft.text };
    if (gesture !== lastGesture) timeline.past.push(before);
    timeline.future.length = 0;
    lastGesture = gesture;
  }
  if (timeline.now.slot !== before.slot) emit("set aside", before);
  const numbering = numberingOf(layout);
  layout = draft.layout ?? layout;
  if (numberingOf(layout) !== numbering) emit("renumbered");
  emit("answer", !queue.length);
  emit("draft");
  if (made?.length) emit("made", made);
}
