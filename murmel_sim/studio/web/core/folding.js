// The side panels fold away. In a narrow window, at most one is open.
import { byId } from "../dom.js";
import { on } from "./page.js";

const SIDES = ["left", "right"];
const narrow = matchMedia("(max-width: 1000px)");

function setOpen(side, isOpen) {
  byId(side).hidden = !isOpen;
  byId(`fold-${side}`).setAttribute("aria-expanded", isOpen);
}

export function unfold(side) {
  for (const each of SIDES) if (each === side || narrow.matches) setOpen(each, each === side);
}

const fitWindow = () => SIDES.forEach((side) => setOpen(side, !narrow.matches));

for (const side of SIDES) {
  byId(`fold-${side}`).addEventListener("click", () => (byId(side).hidden ? unfold(side) : setOpen(side, false)));
}
narrow.addEventListener("change", fitWindow);
on("view", (name) => name === "play" && unfold("right")); // The moves are there.
on("flight", () => narrow.matches && document.body.classList.contains("flying") && unfold("left"));
fitWindow();
