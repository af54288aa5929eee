// Ways to begin a board: blank, as a whole game, from a bundled track, or from a drawing that is dropped or picked.
import { base64Of, post } from "../core/api.js";
import { add, byId } from "../dom.js";
import { draft, replaceText } from "../core/editing.js";
import { askForText, emit, emptied, on, showView } from "../core/page.js";
import { select } from "../core/selection.js";
import { openPhoto } from "./photo.js";
import { snapToLattice } from "./snapping.js";

const MOST_BYTES = 1e7;

async function replaceBoard({ text, notes = [], isBlank = false }, title) {
  snapToLattice(isBlank);
  showView("design");
  select([]);
  await replaceText(text);
  emit("another board");
  const list = emptied(byId("board-notes").querySelector("ul"));
  for (const note of notes) add(list, "li", {}, note);
  byId("board-notes").querySelector("h2").textContent = title;
  byId("board-notes").hidden = !notes.length;
}

const openTemplate = async (track) => replaceBoard({ text: await post("template", { track }), isBlank: !track });

async function openWholeGame() {
  const size = await askForText("How wide and how long is your wood? Give both in mm, as in 300x450.");
  if (size) await replaceBoard(await post("whole-game", { size }), `A game for ${size}`);
}

export function offerBeginnings(tracks) {
  const offer = (label, kind, open) =>
    add(byId("templates"), "button", { class: kind }, label).addEventListener("click", async () => {
      await open();
      byId("palette").querySelector(":checked").focus();
    });
  offer("A blank board", "main", () => openTemplate(null));
  offer("A whole game…", "main", openWholeGame);
  for (const track of tracks) offer(track, "", () => openTemplate(track));
}

async function openDrawing(file) {
  const form = { name: file.name, content: await base64Of(file, MOST_BYTES) };
  let drawn = await post("drawing", form);
  if (drawn.question) {
    const width = await askForText(drawn.question);
    if (!width) return;
    drawn = await post("drawing", { ...form, width });
  }
  await replaceBoard(drawn, `Read from ${file.name}`);
}

for (const button of document.querySelectorAll(".open-drawing")) button.onclick = () => byId("drawing").click();
byId("drawing").addEventListener("change", ({ target }) => {
  if (target.files.length) openDrawing(target.files[0]);
  target.value = "";
});
byId("board-notes").querySelector("button").onclick = () => (byId("board-notes").hidden = true);
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const [file] = event.dataTransfer.files;
  const isPhoto = file.type.startsWith("image/") && !/\.(svg|dxf)$/i.test(file.name);
  (isPhoto ? openPhoto : openDrawing)(file);
});
on("draft", () => {
  const isEmpty = document.body.classList.toggle("empty", !draft.text.trim());
  if (isEmpty && document.activeElement === document.body) byId("templates").firstChild.focus();
});
