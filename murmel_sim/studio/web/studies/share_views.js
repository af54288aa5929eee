// Stop shares as tables and tags, beside those of the saved board.
import { add, byId } from "../dom.js";
import { emit, emptied, syncChildren } from "../core/page.js";
import { showTags } from "./tags.js";

const SIGNS = { up: "↑", down: "↓", "": "" };

let places = [];

export function shareAt(place) {
  const { low = 0, high = 0 } = places.find(({ name }) => name === place) ?? {};
  return (low + high) / 2;
}

const withSigns = (shares) =>
  shares.map((share) => ({ ...share, marked: SIGNS[share.trend] + share.text, isNever: !share.count && !share.was?.count }));

function createRow(body, name, onClick) {
  const row = add(body, "tr");
  const heading = add(row, "th", { scope: "row" }, onClick ? "" : name);
  if (onClick) add(heading, "button", { title: "Watch a flight that ended here" }, name);
  row.onclick = () => onClick?.(name);
  for (let cell = 0; cell < 3; cell++) add(row, "td");
  return row;
}

// Rows outlast a round of flights, or a click that began on one would be lost.
function showTable(table, heading, shares, hasSaved, onClick) {
  const head = add(emptied(table.createTHead()), "tr");
  for (const text of [heading, "now", "95% interval", ...(hasSaved ? ["saved"] : [])]) {
    add(head, "th", {}, text);
  }
  const [body, names] = [table.tBodies[0] ?? table.createTBody(), shares.map(({ name }) => name)];
  const most = Math.max(1, ...shares.map(({ count }) => count));
  syncChildren(body, names, (name) => createRow(body, name, onClick)).forEach((row, index) => {
    const { count, marked, interval, was, trend, isNever } = shares[index];
    const [name, now, range, before] = row.cells;
    row.hidden = Boolean(onClick) && isNever;
    name.style.setProperty("--bar", `${(100 * count) / most}%`);
    Object.assign(now, { className: `now ${trend}`, textContent: marked });
    Object.assign(range, { className: "minor", textContent: interval });
    Object.assign(before, { title: was?.interval ?? "", textContent: was?.text ?? "–" });
    before.hidden = !hasSaved;
  });
}

const watchOne = (place) => emit("share clicked", place);

export function showShares(shares) {
  places = withSigns(shares.places);
  showTable(byId("headlines"), "Flights", withSigns(shares.headlines), shares.hasSaved);
  showTable(byId("places"), "Stop at", places, shares.hasSaved, watchOne);
  showTags(places);
}
