// A person's legal moves, as buttons and as rings on the board. The studio says what is legal.
import { add, byId } from "../dom.js";
import { emptied } from "../core/page.js";

let goBack = null;

export function clearMoves(text = "") {
  goBack = null;
  Object.assign(byId("question"), { textContent: text, className: "" });
  emptied(byId("choices")).className = "";
  emptied(byId("moves"));
}

export function addButton(label, action) {
  const button = add(byId("choices"), "button");
  add(button, "span", {}, label);
  button.addEventListener("click", action);
  return button;
}

// The keyboard goes on at the first choice, unless it is busy elsewhere.
export function focusChoices() {
  if (!document.activeElement.matches("select, summary")) byId("choices").firstChild?.focus();
}

function addRing(parent, { name, x, y, radius }, look, action) {
  const ring = add(parent, "circle", { class: `ring ${look}`, cx: x, cy: y, r: 1.3 * radius });
  add(ring, "title", {}, name);
  ring.addEventListener("click", action);
}

function lightWith(button, marks) {
  const light = (isOn) => () => marks.forEach((mark) => mark?.classList.toggle("lit", isOn));
  button.onpointerenter = light(true);
  button.onfocus = () => light(button.matches(":focus-visible"))();
  button.onpointerleave = button.onblur = light(false);
}

// Narrows the choices by label and by spot, in either order, until one is left.
export function offerMoves(who, offer, take, label = null, picked = []) {
  const has = ({ spots, destination }, name) => [...spots, destination].some((s) => s?.name === name);
  const left = offer.choices.filter(
    (choice) => [null, choice.label].includes(label) && picked.every((name) => has(choice, name)),
  );
  const isNarrowed = label !== null || picked.length > 0;
  if (isNarrowed && left.length === 1) return take(left[0].action);
  const narrow = (newLabel, ...names) => () =>
    offerMoves(who, offer, take, newLabel, [...picked, ...names]);

  clearMoves(`${who}, ${offer.question}`);
  // A move with two spots shows them only once it is chosen: they would light the whole board.
  const marked = left.filter(({ spots }) => label !== null || spots.length === 1);
  const marks = new Map();
  const offerRing = (mark, spot, look) => {
    if (picked.includes(spot.name)) addRing(mark, spot, "picked", () => goBack());
    else addRing(mark, spot, look, narrow(label, spot.name));
  };
  for (const { spots, destination } of marked) {
    for (const spot of spots) {
      if (!marks.has(spot.name)) {
        marks.set(spot.name, add(byId("moves"), "g"));
        offerRing(marks.get(spot.name), spot, "");
      }
      if (!destination) continue;
      const [{ x: x1, y: y1 }, { x: x2, y: y2 }, mark] = [spot, destination, marks.get(spot.name)];
      add(mark, "line", { x1, y1, x2, y2 });
      offerRing(mark, destination, "destination");
    }
  }

  if (label === null) {
    for (const [text, same] of Map.groupBy(left, (choice) => choice.label)) {
      const button = addButton(same.length > 1 ? `${text}…` : text, narrow(text));
      for (const detail of same[0].details) add(button.firstChild, "small", {}, detail);
      for (const { symbol, color, use } of same[0].dice) {
        add(button, "i", { class: use, style: `background: ${color}`, "aria-hidden": true }, symbol);
      }
      const spots = same.filter((choice) => marked.includes(choice)).flatMap(({ spots }) => spots);
      lightWith(button, spots.map(({ name }) => marks.get(name)));
    }
    if (picked.length) byId("question").textContent = `${who}, which move at ${picked}?`;
  } else {
    byId("question").textContent = `${label}: ${picked.length ? `${picked} and which?` : "where?"}`;
    byId("choices").className = "spots";
    for (const [name, mark] of marks) {
      if (!picked.includes(name)) lightWith(addButton(name, narrow(label, name)), [mark]);
    }
  }
  if (!offer.choices.length) addButton("Roll", () => take(null)).className = "main";
  if (isNarrowed) addButton("Back", (goBack = () => offerMoves(who, offer, take)));
  focusChoices();
}

// The next choice appears where the last was, so a double click or a held key would take it unseen.
for (const id of ["choices", "moves"]) {
  byId(id).addEventListener("click", (event) => event.detail === 2 && event.stopPropagation(), true);
}
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") goBack?.();
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (event.target.parentElement !== byId("choices")) return;
  if (event.key === "Enter" && event.repeat) event.preventDefault();
  if (!step) return;
  event.preventDefault();
  (step > 0 ? event.target.nextSibling : event.target.previousSibling)?.focus();
});
