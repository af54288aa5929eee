// References that stay with their parts when those are renamed, renumbered, or deleted and brought
// back. They are plain data, so that they outlast a reload. Their owners `follow` them at each draft.
import { isNumbered, layout } from "./editing.js";
import { on } from "./page.js";

let [partsBefore, parts] = [[], []];

const shapeOf = ({ kind, at, course }) => JSON.stringify([kind, at, course]);

export function referenceTo(part) {
  return part ? { id: part.id, name: part.name, kind: part.kind, shape: shapeOf(part), isThere: true } : null;
}

// A name says which part is meant, and a renamed part is a new one in the same spot. A number says
// less than a shape does, as it passes to another part when one before it in the list comes or goes.
function partOf({ id, kind, shape, isThere }) {
  const [was, now] = [partsBefore, parts].map((all) => all.filter((part) => part.kind === kind));
  const [same, alike] = [now.find((part) => part.id === id), now.filter((part) => shapeOf(part) === shape)];
  if (!isNumbered(id)) return same ?? alike.find((part) => !was.some((old) => old.id === part.id));
  if (alike.length) return alike.includes(same) ? same : alike[0];
  return isThere && was.length === now.length ? same : undefined;
}

export function follow(reference) {
  if (layout) Object.assign(reference, referenceTo(partOf(reference)) ?? { isThere: false });
}

on("answer", () => ([partsBefore, parts] = [parts, layout?.parts ?? []]));
