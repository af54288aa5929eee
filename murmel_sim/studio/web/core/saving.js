// Undo, redo and Save. The studio keeps what is unsaved, and tells when the file has changed.
//
// Events: "saved" when `saved` is another, and "unsaved versions" with those that are on offer.
import { post } from "./api.js";
import { byId } from "../dom.js";
import { begin, draft, edit, newSlot, redo, replaceText, settled, timeline, undo } from "./editing.js";
import { ask, emit, on, oneAtATime, shortcutOf, view } from "./page.js";
import { acrossReloads } from "./reload.js";

const ABSENT = "absent";
const CHECK_SECONDS = 2;
const MOST_CHARACTERS = 5e5; // of undo, and of redo, that outlast a reload: a tab's storage is small

export let saved = null; // the file's text and version, when this tab last read or wrote it
let target = "";
let isBundled = false;
let isSaving = false;
let keptText = null;
let versionOnDisk = null;
let trouble = "";
const setAside = new Map(); // by their slots, the states that the studio has yet to keep

const hasChanges = () => saved !== null && timeline.now.text !== saved.text;
// Save replaces no other version of the file without asking.
const baseVersion = () => (hasChanges() ? timeline.now : saved).version;
const inTurn = oneAtATime(); // Or an answer from before a save could come after it.

function latest(states) {
  let room = MOST_CHARACTERS;
  return states.slice(states.findLastIndex(({ text }) => (room -= text.length) < 0) + 1);
}

function forReload() {
  const { past, now, future } = timeline;
  const kept = { past: latest(past), now, future: latest(future) };
  return { timeline: kept, hasChanges: hasChanges(), setAside: [...setAside.values()] };
}

export async function openBoard(opened) {
  const earlier = acrossReloads("edits", forReload);
  [saved, target, isBundled, versionOnDisk] = [opened.saved, opened.target, opened.bundled, opened.saved.version];
  for (const state of earlier?.setAside ?? []) setAside.set(state.slot, state);
  const begun = begin(earlier?.timeline ?? { now: { ...saved, ...newSlot() } });
  // Without edits, a reload shows the file as it is by now.
  if (earlier?.hasChanges === false) edit({ text: saved.text }, {}, { version: saved.version });
  if (!earlier && opened.firstEdit) edit({ text: opened.firstEdit });
  await begun;
  checkDisk();
  setInterval(checkDisk, 1000 * CHECK_SECONDS);
  addEventListener("focus", checkDisk);
}

function fileState() {
  if (trouble) return trouble;
  if (baseVersion() === ABSENT) {
    return `Save writes ${target}${isBundled ? ", not the bundled track" : ""}`;
  }
  if (versionOnDisk === ABSENT) return `${target} is no longer on disk`;
  if (versionOnDisk !== baseVersion()) return `${target} has changed on disk`;
  return `${hasChanges() ? "" : "Saved in "}${target}`;
}

function showState() {
  const isOutOfDate = ![ABSENT, versionOnDisk].includes(baseVersion());
  const state = `${hasChanges() ? "Unsaved changes · " : ""}${fileState()}`;
  if (byId("file-state").title !== state) {
    Object.assign(byId("file-state"), { textContent: state, title: state });
  }
  byId("file-state").classList.toggle("warning", isOutOfDate || trouble !== "");
  byId("load").hidden = !isOutOfDate || versionOnDisk === ABSENT;
  byId("save").classList.toggle("main", hasChanges());
  byId("undo").disabled = !timeline.past.length;
  byId("redo").disabled = !timeline.future.length;
  document.title = `${hasChanges() ? "• " : ""}${target} – Murmel studio`;
}

async function keep({ text, version, slot }) {
  await post("keep", { slot, version, text: text.trim() && text !== saved.text ? text : null });
}

async function keepAll() {
  for (const [slot, state] of setAside) {
    await keep(state);
    if (setAside.get(slot) === state) setAside.delete(slot);
  }
  const { now } = timeline;
  await keep(now);
  keptText = now.text;
}

// Has the studio keep this tab's edits, and asks what else is on disk.
export const checkDisk = () =>
  inTurn(async () => {
    trouble = "";
    await keepAll().catch((error) => (trouble = error.message));
    try {
      const { version, unsaved } = await post("disk", { slot: timeline.now.slot });
      versionOnDisk = version;
      emit("unsaved versions", unsaved);
    } catch (error) {
      trouble = error.message;
    }
    showState();
  });

async function switchTo({ text, version }, onDisk) {
  [saved, versionOnDisk] = [onDisk, onDisk.version];
  await replaceText(text, { version });
  emit("saved");
}

const load = () =>
  inTurn(async () => {
    const onDisk = await post("reread");
    await switchTo(onDisk, onDisk);
  });

// Deletes the copies of a text that are on offer.
export const discard = (text) => post("discard", { text, slot: timeline.now.slot });

export const restore = (offered) =>
  inTurn(async () => {
    await switchTo(offered, (await post("open")).saved);
    await keepAll();
    await discard(offered.text);
  });

async function write(overwrite) {
  try {
    await inTurn(async () => {
      const version = baseVersion();
      saved = await post("save", { text: draft.text, version, overwrite });
      versionOnDisk = saved.version;
      // Undo may go back over this tab's own save, but not unasked over a file that it loaded.
      for (const state of [...timeline.past, timeline.now, ...timeline.future]) {
        if (state.version === version) state.version = saved.version;
      }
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
    if (draft.isUnchecked) await edit({});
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
on("set aside", (state) => setAside.set(state.slot, state));
for (const name of ["settled", "saved"]) on(name, checkDisk);
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
addEventListener("beforeunload", (event) => {
  if ((hasChanges() && draft.text !== keptText) || (trouble && setAside.size)) event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  const action = actions[shortcutOf(event)];
  if (!action || view() === "play" || byId("dialog").open) return;
  event.preventDefault();
  action();
});
