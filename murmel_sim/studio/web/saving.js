// Undo, redo and Save. The studio keeps what is unsaved, and tells when the file has changed.
//
// Events: "saved" when `saved` is another, and "unsaved versions" with those of other tabs.
import { post } from "./api.js";
import { byId } from "./dom.js";
import { begin, draft, future, past, redo, setText, settled, undo } from "./editing.js";
import { ask, emit, on, oneAtATime, shortcutOf, view } from "./page.js";
import { acrossReloads } from "./reload.js";

const ABSENT = "absent";
const CHECK_SECONDS = 2;

export let saved = null;
let target = "";
let isBundled = false;
let isSaving = false;
let tab = crypto.randomUUID(); // The studio keeps one text for each.
let keptText = null;
let versionOnDisk = null;
let trouble = "";

const hasChanges = () => saved !== null && draft.text !== saved.text;
const inTurn = oneAtATime(); // Or an answer from before a save could come after it.

export function openBoard(opened) {
  // Edits that outlast a reload keep their old base, so that a change on disk is still noticed.
  const edits = acrossReloads("edits", () => hasChanges() && { tab, saved, text: draft.text });
  [target, isBundled, versionOnDisk] = [opened.target, opened.bundled, opened.saved.version];
  [tab, saved] = [edits?.tab ?? tab, edits?.saved ?? opened.saved];
  const text = edits?.text ?? opened.firstEdit ?? saved.text;
  if (text !== saved.text) past.push(saved.text);
  begin(text).then(keepChecking);
}

function fileState() {
  if (trouble) return trouble;
  if (saved.version === ABSENT) {
    return `Save writes ${target}${isBundled ? ", not the bundled track" : ""}`;
  }
  if (versionOnDisk === ABSENT) return `${target} is no longer on disk`;
  if (versionOnDisk !== saved.version) return `${target} has changed on disk`;
  return `${hasChanges() ? "" : "Saved in "}${target}`;
}

function showState() {
  const isOutOfDate = ![ABSENT, versionOnDisk].includes(saved.version);
  const state = `${hasChanges() ? "Unsaved changes · " : ""}${fileState()}`;
  if (byId("file-state").title !== state) {
    Object.assign(byId("file-state"), { textContent: state, title: state });
  }
  byId("file-state").classList.toggle("warning", isOutOfDate || trouble !== "");
  byId("load").hidden = !isOutOfDate || versionOnDisk === ABSENT;
  byId("save").classList.toggle("main", hasChanges());
  byId("undo").disabled = !past.length;
  byId("redo").disabled = !future.length;
  document.title = `${hasChanges() ? "• " : ""}${target} – Murmel studio`;
}

async function keep(text) {
  await post("keep", { tab, text, base: saved });
  keptText = text;
}

// Has the studio keep this tab's edits, and asks what else is on disk.
export const checkDisk = () =>
  inTurn(async () => {
    trouble = "";
    await keep(hasChanges() ? draft.text : null).catch((error) => (trouble = error.message));
    try {
      const { version, unsaved } = await post("disk", { tab });
      versionOnDisk = version;
      emit("unsaved versions", unsaved);
    } catch (error) {
      trouble = error.message;
    }
    showState();
  });

function keepChecking() {
  checkDisk();
  setInterval(checkDisk, 1000 * CHECK_SECONDS);
  addEventListener("focus", checkDisk);
}

// Shows another version. The one that it replaces is left on offer, as if its tab had been closed.
async function switchTo(text, base, keepsThisOne) {
  await settled();
  if (keepsThisOne) {
    await keep(draft.text);
    tab = crypto.randomUUID();
  }
  saved = base;
  await setText(text);
  emit("saved");
}

const load = () =>
  inTurn(async () => {
    const onDisk = await post("reread");
    versionOnDisk = onDisk.version;
    await switchTo(onDisk.text, onDisk, onDisk.text !== draft.text);
  });

// Deletes the copies of a text that other tabs have kept.
export const discard = (text) => post("discard", { text, tab });

export const restore = ({ text, base }) =>
  inTurn(async () => {
    // A version that was replaced unedited would pass for saved on its own base.
    await switchTo(text, text === base.text ? saved : base, hasChanges());
    await keep(text);
    await discard(text);
  });

async function write(overwrite) {
  try {
    await inTurn(async () => {
      saved = await post("save", { text: draft.text, version: saved.version, overwrite });
      versionOnDisk = saved.version;
    });
  } catch (error) {
    if (!error.isConflict) throw error;
    const question = `${error.message} The version that you do not choose will be offered back.`;
    const answer = await ask(question, "Overwrite it", "Load it");
    if (answer === "Overwrite it") await write(true);
    if (answer === "Load it") await load();
  }
}

async function save() {
  if (isSaving) return;
  isSaving = true;
  try {
    await settled();
    if (draft.isUnchecked) await setText(draft.text);
    if (draft.isUnchecked) return; // The edit's own notice says why.
    const doubt = "The board has errors, so only the studio will open it.";
    if (draft.errors.length && !(await ask(doubt, "Save anyway"))) return;
    await write(false);
    emit("saved");
  } finally {
    isSaving = false;
  }
}

const actions = { undo, redo, save, load };

on("draft", showState);
for (const name of ["settled", "saved"]) on(name, checkDisk);
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
addEventListener("beforeunload", (event) => {
  if (hasChanges() && draft.text !== keptText) event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  const action = actions[shortcutOf(event)];
  if (!action || view() === "play" || byId("dialog").open) return;
  event.preventDefault();
  action();
});
