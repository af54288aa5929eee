// What flights start from: the origin, whether they are journeys, and the resting marbles.
import { post } from "./api.js";
import { add, byId } from "./dom.js";
import { draft, layout, settled } from "./editing.js";
import { asButton, emit, emptied, notify, on, oneAtATime, view } from "./page.js";

// Each is {at}, so that a marble keeps its identity while others come and go.
let resting = [];

const placesOf = (marbles) => marbles.map(({ at }) => at);

export const setup = () => ({
  start: byId("origin").value || null,
  resting: placesOf(resting),
  journey: byId("journey").checked,
});

// One at a time, or the second of two quick clicks would undo the first.
const inTurn = oneAtATime();
const setResting = (change) => inTurn(() => changeResting(change));

// The studio lets the marbles settle, and refuses one that has no room.
async function changeResting(change) {
  await settled();
  const wanted = change(resting);
  if (wanted.length > resting.length) {
    await post("resting", { text: draft.text, setup: { ...setup(), resting: placesOf(wanted) } });
  }
  resting = wanted;
  notify("");
  const text = `Clear ${resting.length} resting marble${resting.length === 1 ? "" : "s"}`;
  Object.assign(byId("clear-resting"), { hidden: !resting.length, textContent: text });
  emit("setup");
}

export const addResting = (at) => setResting((old) => [...old, { at }]);

export function removeResting(index, shown = resting) {
  return setResting((old) => old.filter((marble) => marble !== shown[index]));
}

async function showResting() {
  const [form, shown] = [{ text: draft.text, setup: setup() }, resting];
  // A refusal is told where the shares would be.
  const points = resting.length ? await post("resting", form).catch(() => []) : [];
  if (shown !== resting) return;
  const layer = emptied(byId("resting"));
  points.forEach((at, index) => {
    const label = `Resting marble ${index + 1}`;
    const marble = add(layer, "g", { transform: `translate(${at})`, "aria-label": label });
    add(marble, "circle", { r: layout.marbleRadius });
    add(marble, "text", { "font-size": layout.marbleRadius }, index + 1);
    asButton(marble, () => view() === "watch" && removeResting(index, shown));
  });
}

function showOrigins() {
  if (!draft.layout) return;
  const select = byId("origin");
  const names = layout.parts.filter(({ kind }) => ["start", "ramp"].includes(kind)).map((p) => p.name);
  const [old, wanted] = [[...select.options].map((option) => option.value), ["", ...names]];
  if (JSON.stringify(old) === JSON.stringify(wanted)) return;
  const chosen = select.value;
  emptied(select);
  for (const value of wanted) add(select, "option", { value }, `from ${value || "Earth"}`);
  select.value = wanted.includes(chosen) ? chosen : "";
}

on("draft", showOrigins);
on("first shares", showResting);
for (const id of ["origin", "journey"]) byId(id).addEventListener("change", () => emit("setup"));
byId("clear-resting").addEventListener("click", () => setResting(() => []));
