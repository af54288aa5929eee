// What a tab hands on to itself when it is reloaded.
import { byId } from "../dom.js";

const STORE = `reload ${location.pathname}`;
const SETTINGS = ["mirror", "launching", "placing", "journey", "show-tags", "flights", "follow-flights", "grid", "tuning"];

const before = JSON.parse(sessionStorage.getItem(STORE)) ?? {};
const sources = new Map();

// Returns what `current` gave when the page was left, if this is a reload.
export function acrossReloads(name, current) {
  sources.set(name, current);
  return before[name];
}

for (const id of SETTINGS) {
  const [control, key] = [byId(id), { SELECT: "value", INPUT: "checked", DETAILS: "open" }[byId(id).tagName]];
  control[key] = acrossReloads(id, () => control[key]) ?? control[key];
}

addEventListener("pagehide", () => {
  const entries = [...sources].map(([name, current]) => [name, current()]);
  sessionStorage.setItem(STORE, JSON.stringify(Object.fromEntries(entries)));
});
// A duplicated tab gets a copy of the storage, and must not take itself for this one.
addEventListener("pageshow", () => sessionStorage.removeItem(STORE));
