// A box for one number. What is typed counts on Enter, or when the box is left.
import { post } from "../core/api.js";
import { add } from "../dom.js";
import { edit } from "../core/editing.js";
import { shortcutOf } from "../core/page.js";

const isTyped = (box) => box.classList.contains("typed");

export function showNumber(box, value) {
  box.defaultValue = value;
  if (!isTyped(box)) box.value = value;
}

// The studio reads the number, as in a board file. A browser's own box would drop a comma.
export function numberBox(parent, label, unit, editFor, name = label) {
  const box = add(parent, "input", { class: "number", autocomplete: "off", "aria-label": name });
  function apply() {
    if (!isTyped(box)) return;
    box.classList.remove("typed");
    const text = box.value;
    if (!text.trim()) box.value = box.defaultValue;
    else edit(async () => editFor(await post("number", { text, label, unit })));
  }
  box.addEventListener("input", () => box.classList.add("typed"));
  // It stays the active element when only the window is left.
  box.addEventListener("blur", () => document.activeElement !== box && apply());
  box.addEventListener("keydown", (event) => {
    const shortcut = shortcutOf(event);
    if (event.key === "Enter" || shortcut === "save") return apply();
    if (!isTyped(box)) return;
    if (shortcut) {
      // The board's history is left alone until the number is dealt with.
      event.preventDefault();
      event.stopPropagation();
    }
    if (event.key === "Escape" || shortcut === "undo") {
      box.classList.remove("typed");
      box.value = box.defaultValue;
    }
  });
  return box;
}
