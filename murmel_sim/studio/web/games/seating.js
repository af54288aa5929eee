// The form for a new game.
import { add, byId } from "../dom.js";
import { emptied } from "../core/page.js";

const FIRST_SEATING = ["human", "planner", "", ""];
const LEAST_PLAYERS = 2;

export function showSeating({ bots, save }, boardNote, begin) {
  const form = byId("seats");
  const earlier = [...form.querySelectorAll("select")].map((select) => select.value);
  emptied(form);
  const seats = FIRST_SEATING.map((first, seat) => {
    const label = add(form, "label", {}, `Seat ${seat + 1}`);
    const select = add(label, "select", { "aria-label": `Seat ${seat + 1}` });
    add(select, "option", { value: "human" }, "a person");
    for (const bot of bots) add(select, "option", { value: bot }, `the ${bot} bot`);
    if (seat >= LEAST_PLAYERS) add(select, "option", { value: "" }, "nobody");
    select.value = earlier[seat] ?? first;
    return select;
  });
  const note = add(form, "p", {}, `${boardNote}Every move of the new game is saved in `);
  add(note, "span", { id: "next-save" }, save);
  note.append(".");
  add(form, "button", { class: "main" }, "Start");
  form.onsubmit = (event) => {
    event.preventDefault();
    begin(seats.map((select) => select.value).filter(Boolean));
  };
}
