// The palette, and drawing with its tools. Pointer and keys work one cursor.
//
// Event: "tool", when another is taken.
import { add, byId, setAttributes } from "../dom.js";
import { act, layout } from "../core/editing.js";
import { stretched, unstretched } from "./handles.js";
import { mirrorAxis } from "../core/mirror.js";
import { emit, on, view } from "../core/page.js";
import { capitalised } from "../core/selection.js";
import { aligned, apart, onLineNear, partUnder, showGuides, tidy } from "./snapping.js";
import { boardPoint, followDrag, isOnTheBoard, pixelsPerMm, unit } from "../core/stage.js";

const REACH_PIXELS = 9;
const BEND = { kind: "bend", hint: "Click on a lane, a wall or a field's edge.", joinsLines: true };

let tool = null; // none while parts are selected and moved
let anchor = null; // the first end of what is being drawn
export let cursor = [0, 0];

export const activeTool = () => (view() === "design" ? tool : null);
export const addPart = (kind, ...stroke) => act({ do: "add", kind, stroke, mirror: mirrorAxis() });

export function offerTools(palette) {
  const tools = palette.flatMap((each) => (each.kind === "lane" ? [each, BEND] : [each]));
  for (const each of [null, ...tools]) {
    const label = add(byId("palette"), "label", { title: each?.hint ?? "Escape" });
    const button = add(label, "input", { type: "radio", name: "drawing-tool", ...(each ? {} : { checked: "" }) });
    add(label, "span", {}, capitalised(each?.kind ?? "select"));
    button.addEventListener("change", () => take(each));
  }
}

function take(next) {
  [tool, anchor] = [next, null];
  document.body.classList.toggle("drawing", tool !== null);
  if (layout) showGuides();
  moveCursor(cursor);
  emit("tool");
}

// The first Escape drops a half-drawn line, and the second the tool.
export function backOut() {
  if (anchor) return take(tool);
  byId("palette").querySelector("input").checked = true;
  take(null);
}

export function moveCursor(point) {
  cursor = tidy(point);
  if (!layout) return;
  const [to, from] = [stretched(cursor), stretched(anchor ?? cursor)];
  setAttributes(byId("cursor"), { transform: `translate(${to}) scale(${unit()})` });
  setAttributes(byId("band"), { d: tool?.kind === "field" ? `M${from}H${to[0]}V${to[1]}H${from[0]}Z` : `M${from}L${to}` });
}

// A click, or Enter. What is drawn by a drag takes two of them.
export function press() {
  if (tool.isDragged && !anchor) return void (anchor = cursor);
  addPart(tool.kind, ...(anchor ? [anchor, cursor] : [cursor]));
  take(tool);
}

// Returns the point of the part or the line that it lies on, or else `onGrid`.
export function landed(point, reach, onGrid = point) {
  const onLine = tool.joinsLines && onLineNear(point, reach) && onLineNear(onGrid, Infinity);
  return partUnder(point, reach) ?? (onLine && apart(onLine, onGrid) >= 1 ? onLine : onGrid);
}

function follow(event) {
  const point = unstretched(boardPoint(event));
  moveCursor(event.altKey ? aligned(point, event) : landed(point, REACH_PIXELS / pixelsPerMm(), aligned(point, event)));
}

const isDrawing = (event) => activeTool() && layout && isOnTheBoard(event);

byId("stage").addEventListener("pointermove", (event) => isDrawing(event) && follow(event));
byId("stage").addEventListener("pointerdown", (down) => {
  if (!isDrawing(down) || down.button !== 0) return;
  byId("overlay").focus({ preventScroll: true });
  follow(down);
  if (!tool.isDragged) return; // A drag then moves the view.
  let from = cursor;
  const move = () => ([anchor, from] = [anchor ?? from, null]); // only once, so that Escape can drop it
  followDrag(down, { move, drop: () => anchor && press(), click: () => tool && press() });
}, true);
byId("stage").addEventListener("click", (event) => isDrawing(event) && !tool.isDragged && press());
on("view", () => tool && take(tool));
