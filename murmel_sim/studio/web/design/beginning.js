// Ways to begin a board: blank, from a bundled track, or from a drawing that is dropped or picked.
import { post, Refusal } from "../core/api.js";
import { add, byId } from "../dom.js";
import { draft, replaceText } from "../core/editing.js";
import { askForText, emit, emptied, on, showView } from "../core/page.js";
import { select } from "../core/selection.js";

const MOST_BYTES = 1e7;

async function replaceBoard(text) {
  showView("design");
  select([]);
  await replaceText(text);
  emit("another board");
}

export function offerBeginnings(tracks) {
  for (const track of [null, ...tracks]) {
    const button = add(byId("templates"), "button", { class: track ? "" : "main" }, track ?? "A blank board");
    button.addEventListener("click", async () => {
      await replaceBoard(await post("template", { track }));
      byId("palette").querySelector(":checked").focus();
    });
  }
}

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Refusal(`${file.name} cannot be read.`));
    reader.readAsDataURL(file.slice(0, MOST_BYTES + 1)); // That is enough to be refused.
  });
}

async function openDrawing(file) {
  const form = { name: file.name, content: await base64Of(file) };
  let drawn = await post("drawing", form);
  if (drawn.question) {
    const width = await askForText(drawn.question);
    if (!width) return;
    drawn = await post("drawing", { ...form, width });
  }
  await replaceBoard(drawn.text);
  const list = emptied(byId("drawing-notes").querySelector("ul"));
  for (const note of drawn.notes) add(list, "li", {}, note);
  byId("drawing-notes").querySelector("h2").textContent = `Read from ${file.name}`;
  byId("drawing-notes").hidden = false;
}

for (const button of document.querySelectorAll(".open-drawing")) button.onclick = () => byId("drawing").click();
byId("drawing").addEventListener("change", ({ target }) => {
  if (target.files.length) openDrawing(target.files[0]);
  target.value = "";
});
byId("drawing-notes").querySelector("button").onclick = () => (byId("drawing-notes").hidden = true);
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openDrawing(event.dataTransfer.files[0]);
});
on("draft", () => {
  const isEmpty = document.body.classList.toggle("empty", !draft.text.trim());
  if (isEmpty && document.activeElement === document.body) byId("templates").firstChild.focus();
});
