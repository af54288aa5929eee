// Drags, pinches and the wheel on an element, told as moves and zooms.

const LEAST_DRAG_PIXELS = { mouse: 4, touch: 10, pen: 10 };
const WHEEL_PIXELS = [1, 30, 400]; // for each unit of a wheel event
const PIXELS_TO_DOUBLE = 350;

// `move` gets pixels, whether they are meant to slide the view rather than turn it, and whether
// they are part of a pinch. `zoom` gets a factor and a point from the element's middle, and
// returns whether anything changed.
export function listenForGestures(element, { canMove, move, zoom }) {
  const pointers = new Map();
  let hasDragged = false;
  const fromMiddle = ({ clientX, clientY }) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [clientX - x - width / 2, clientY - y - height / 2];
  };
  const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  element.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    hasDragged &&= pointers.size > 0;
    if (event.defaultPrevented || event.target.closest("button")) return;
    pointers.set(event.pointerId, fromMiddle(event));
  });
  element.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), fromMiddle(event)];
    if (!from || !event.buttons || !(canMove() || pointers.size > 1)) return;
    if (!hasDragged && apart(from, to) < LEAST_DRAG_PIXELS[event.pointerType]) return;
    hasDragged = true;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, to);
    const other = [...pointers.values()].find((point) => point !== to);
    const [dx, dy] = to.map((value, axis) => (value - from[axis]) / pointers.size);
    move(dx, dy, Boolean(other) || event.shiftKey || event.buttons > 1, Boolean(other));
    if (!other) return;
    const between = to.map((value, axis) => (value + other[axis]) / 2);
    zoom((apart(to, other) + 1) / (apart(from, other) + 1), between);
  });
  for (const name of ["pointerup", "pointercancel"]) {
    addEventListener(name, (event) => pointers.delete(event.pointerId));
  }
  // A drag ends with a click, which is not meant for what lies under it.
  element.addEventListener("click", (e) => hasDragged && e.detail && e.stopPropagation(), true);
  element.addEventListener("wheel", (event) => {
    const factor = 2 ** ((-event.deltaY * WHEEL_PIXELS[event.deltaMode]) / PIXELS_TO_DOUBLE);
    // At the end of the zoom, a notebook around the page scrolls on.
    if (zoom(factor, fromMiddle(event))) event.preventDefault();
  }, { passive: false });
}
