// What is told beside the board: the list of events, and a game's dice and scores.
import { add, byId } from "./dom.js";
import { latest } from "./tracks.js";

// Returns the function that shows them at a time. `seek` is called when an event is chosen.
export function commentaryDrawer({ events, statuses }, seek) {
  let [shownEvent, shownStatus] = [null, null];
  byId("events").replaceChildren();
  const buttons = events.map((event, index) => {
    const look = { type: "button", class: event.is_reason ? "reason" : "" };
    const button = add(add(byId("events"), "li"), "button", look);
    add(button, "time", {}, event.label);
    add(button, "span", {}, event.text);
    button.addEventListener("click", () => {
      seek(event.cue ?? event.time);
      markEvent(buttons, (shownEvent = index));
    });
    return button;
  });
  return (time) => {
    const [event, status] = [events.findLastIndex((each) => each.time <= time), latest(statuses, time)];
    if (status && status !== shownStatus) showStatus(status);
    if (event !== shownEvent) markEvent(buttons, event);
    [shownEvent, shownStatus] = [event, status];
  };
}

function markEvent(buttons, current) {
  buttons.forEach((button, index) => {
    button.classList.toggle("past", index <= current);
    button.setAttribute("aria-current", index === current);
  });
  // Only the list scrolls: scrollIntoView would also move a notebook around the page.
  const [list, button] = [byId("events"), buttons[current]];
  if (button) {
    const lowest = button.offsetTop + button.offsetHeight - list.clientHeight;
    list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), button.offsetTop);
  }
}

function showStatus({ title, dice, scores }) {
  byId("status").hidden = false;
  byId("turn").textContent = title;
  byId("dice").replaceChildren();
  for (const { face, symbol, color, use } of dice) {
    const die = add(byId("dice"), "div", { class: `die ${use}` });
    const side = add(die, "b", { style: `background: ${color}` });
    add(side, "i", {}, symbol);
    side.append(face);
    add(die, "small", {}, use);
  }
  byId("scores").replaceChildren();
  for (const { name, symbol, color, points, detail, active } of scores) {
    const row = add(byId("scores"), "div", { class: active ? "active" : "" });
    add(row, "i", { style: `color: ${color}` }, symbol);
    add(row, "span", {}, name);
    add(row, "small", {}, detail);
    add(row, "b", {}, points);
  }
}
