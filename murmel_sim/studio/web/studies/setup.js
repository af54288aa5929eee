// What flights start from: the origin, whether they are journeys, and the resting marbles.
import { post } from "../core/api.js";
import { add, byId } from "../dom.js";
import { draft, layout, settled } from "../core/editing.js";
import { asButton, emit, emptied, notify, on, oneAtATime, view } from "../core/page.js";
import { follow, referenceTo } from "../core/references.js";
import { acrossReloads } from "../core/reload.js";

// A start is a reference to its part. So is a resting marble, unless it is a point [x, y].
let { start, resting } = acrossReloads("setup", () => ({ start, resting })) ?? { start: null, resting: [] };

// A setup that follows its places through renames, and the form of one that the studio takes.
export const heldSetup = () => structuredClone({ start: start?.isThere ? start : null, resting, journey: byId("journey").checked });
export const placesIn = ({ start, resting }) => [start, ...resting].filter((place) => place?.id);
export const formOf = ({ start, resting, journey }) => ({
  start: start?.name ?? null,
  resting: resting.map((marble) => marble.name ?? marble),
  journey,
});
export const setup = () => formOf(heldSetup());

// Which flights of games are counted, or null if the shares are those of the setup.
export const gameFlights = () => (byId("in-games").checked ? byId("game-flights").value : null);

function showGameControls() {
  for (const id of ["game-count", "game-flights"]) byId(id).hidden = !gameFlights();
  for (const control of [byId("flights"), byId("origin"), byId("journey").parentElement]) control.hidden = Boolean(gameFlights());
}

// One at a time, or the second of two quick clicks would undo the first.
const inTurn = oneAtATime();
const setResting = (change) => inTurn(() => changeResting(change));

// The studio lets the marbles settle, and refuses one that has no room.
async function changeResting(change) {
  await settled();
  const wanted = change(resting);
  if (wanted.length > resting.length) {
    await post("resting", { text: draft.text, setup: formOf({ ...heldSetup(), resting: wanted }) });
  }
  resting = wanted;
  notify("");
  showCount();
  emit("setup");
}

function showCount() {
  const text = `Clear ${resting.length} resting marble${resting.length === 1 ? "" : "s"}`;
  Object.assign(byId("clear-resting"), { hidden: !resting.length, textContent: text });
}

export const addResting = (marble) => setResting((old) => [...old, marble]);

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

const origins = () => layout.parts.filter(({ kind }) => ["start", "ramp"].includes(kind));

function showOrigins() {
  if (!draft.layout) return;
  const select = byId("origin");
  const [old, wanted] = [[...select.options].map((option) => option.value), ["", ...origins().map(({ name }) => name)]];
  if (JSON.stringify(old) === JSON.stringify(wanted)) return;
  emptied(select);
  for (const value of wanted) add(select, "option", { value }, `from ${value || "Earth"}`);
  select.value = setup().start ?? "";
}

showCount();
showGameControls();
on("answer", () => placesIn({ start, resting }).forEach(follow));
on("draft", showOrigins);
on("first shares", showResting);
byId("origin").addEventListener("change", ({ target }) => {
  start = referenceTo(origins().find(({ name }) => name === target.value));
});
on("setup", showGameControls);
for (const id of ["origin", "journey", "in-games", "game-flights"]) byId(id).addEventListener("change", () => emit("setup"));
byId("clear-resting").addEventListener("click", () => setResting(() => []));
