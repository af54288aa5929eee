// Which parts mirror each other. A pair holds while it passes over other parts.
import { byId } from "../dom.js";
import { layout } from "./editing.js";
import { on } from "./page.js";

const twins = new Map();

export const twinId = (part) => (byId("mirror").checked ? twins.get(part?.id) : undefined);
export const mirrorAxis = () => (byId("mirror").checked ? layout.axis : null);

on("draft", () => {
  const opposites = new Map(layout?.parts.map(({ id, opposite }) => [id, opposite]));
  for (const [id, twin] of twins) if (!opposites.get(id)?.includes(twin)) twins.delete(id);
  for (const [id, opposite] of opposites) {
    // Rows are usually written from left to right, so the first of a pile mirrors the last.
    const twin = !twins.has(id) && opposite.findLast((other) => !twins.has(other));
    if (twin) twins.set(id, twin).set(twin, id);
  }
});
