// Stop shares as tags on the board and as tables, beside those of the saved board.
import { add, byId, setAttributes } from "./dom.js";
import { layout } from "./editing.js";
import { onBoard } from "./handles.js";
import { asButton, emit, emptied, on, syncChildren } from "./page.js";
import { unit } from "./stage.js";

const TAG = { width: 50, line: 15, twoLines: 24 }; // in units of the board's lettering
const SIGNS = { up: "↑", down: "↓", "": "" };

let places = [];

// Only a difference that the two intervals do not explain is marked.
function compared(shares, savedShares) {
  return shares.map((share) => {
    const was = savedShares?.find(({ name }) => name === share.name);
    const trend = share.low > was?.high ? "up" : share.high < was?.low ? "down" : "";
    return { ...share, was, trend, isNever: !share.count && !was?.count };
  });
}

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
    const { count, text, interval, was, trend, isNever } = shares[index];
    const [name, now, range, before] = row.cells;
    if (body.rows[index] !== row) body.rows[index].before(row);
    row.hidden = Boolean(onClick) && isNever;
    name.style.setProperty("--bar", `${(100 * count) / most}%`);
    Object.assign(now, { className: `now ${trend}`, textContent: SIGNS[trend] + text });
    Object.assign(range, { className: "minor", textContent: interval });
    Object.assign(before, { title: was?.interval ?? "", textContent: was?.text ?? "–" });
    before.hidden = !hasSaved;
  });
}

const watchOne = (place) => emit("share clicked", place);

function createTag(place) {
  const tag = asButton(add(byId("tags"), "g"), () => watchOne(place));
  add(tag, "title");
  add(tag, "rect", { x: -TAG.width / 2, width: TAG.width, rx: 4 });
  add(tag, "text", { class: "now", y: 7.5 });
  add(tag, "text", { class: "was", y: 18 });
  return tag;
}

const overlap = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

function boxAround(part) {
  const [[x, y], { radius }] = [onBoard(part), part];
  return [x - radius, y - radius, x + radius, y + radius];
}

// Above the place, which leaves its fork in sight, unless a handle or another tag is there.
function boxFor(part, height, taken) {
  const [[x], [, top, , bottom]] = [onBoard(part), boxAround(part)];
  const [half, gap] = [(TAG.width * unit()) / 2, 3 * unit()];
  const tops = [top - gap - height, bottom + gap, top - 2 * (gap + height), bottom + 2 * gap + height];
  const boxes = tops.map((y) => [x - half, y, x + half, y + height]);
  return boxes.find((box) => !taken.some((other) => overlap(box, other))) ?? boxes[0];
}

function showTags() {
  const parts = new Map(
    layout?.parts.filter(({ kind }) => ["ramp", "compartment"].includes(kind)).map((p) => [p.name, p]),
  );
  const shown = places.filter(({ name }) => parts.has(name));
  const taken = layout?.parts.map(boxAround);
  syncChildren(byId("tags"), shown.map(({ name }) => name), createTag).forEach((tag, index) => {
    const { name, text, interval, was, trend, isNever } = shown[index];
    const [title, box, now, before] = tag.children;
    const height = was ? TAG.twoLines : TAG.line;
    const room = boxFor(parts.get(name), height * unit(), taken);
    if (!isNever) taken.push(room);
    const saved = was ? `; saved board ${was.text} (${was.interval})` : "";
    title.textContent = `${text} stop at ${name} (${interval})${saved}. Click to watch one.`;
    setAttributes(tag, {
      class: `tag ${isNever ? "never" : trend}`,
      transform: `translate(${(room[0] + room[2]) / 2} ${room[1]}) scale(${unit()})`,
    });
    box.setAttribute("height", height);
    now.textContent = SIGNS[trend] + text;
    before.textContent = was ? `was ${was.text}` : "";
  });
}

export function showShares(now, saved) {
  places = compared(now.places, saved?.places);
  showTable(byId("headlines"), "Flights", compared(now.headlines, saved?.headlines), saved);
  showTable(byId("places"), "Stop at", places, saved, watchOne);
  showTags();
}

on("moved", showTags);
