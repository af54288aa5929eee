// What all parts of the page share: events, the current view, notices and questions.
// Text reaches the page through `add` or textContent only, so names never become markup.
import { Refusal } from "./api.js";
import { add, byId } from "../dom.js";

const NOTICE_SECONDS = 7;

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const bus = new EventTarget();
let noticeTimer = 0;

export const on = (name, handler) => bus.addEventListener(name, ({ detail }) => handler(detail));
export const emit = (name, detail) => bus.dispatchEvent(new CustomEvent(name, { detail }));

export const view = () => document.body.dataset.view;

export function showView(name) {
  document.body.dataset.view = name;
  history.replaceState(null, "", `#${name}`);
  for (const button of document.querySelectorAll("[data-opens]")) {
    button.setAttribute("aria-pressed", button.dataset.opens === name);
  }
  notify("");
  emit("view", name);
}

export function notify(text) {
  clearTimeout(noticeTimer);
  Object.assign(byId("notice"), { textContent: text, hidden: !text });
  noticeTimer = setTimeout(() => (byId("notice").hidden = true), 1000 * NOTICE_SECONDS);
}

// Resolves to what was typed, or to "" for Cancel.
export async function askForText(question) {
  const answer = ask(question, "OK");
  const box = add(byId("dialog").querySelector("form"), "input", { class: "number", "aria-label": question });
  box.parentElement.prepend(box);
  box.focus();
  return (await answer) && box.value;
}

// Resolves to the answer that was chosen, or to "" for Cancel.
export function ask(question, ...answers) {
  const dialog = byId("dialog");
  dialog.querySelector("p").textContent = question;
  const form = emptied(dialog.querySelector("form"));
  for (const answer of answers) add(form, "button", { value: answer }, answer);
  add(form, "button", { value: "", autofocus: "" }, "Cancel");
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

export const isTyping = ({ target }) => target.matches("textarea, select, input:not([type]), dialog *");

// Returns "save", "undo" or "redo" for their keys.
export function shortcutOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (!(ctrlKey || metaKey) || altKey) return undefined;
  return { s: "save", y: "redo", z: shiftKey ? "redo" : "undo" }[key.toLowerCase()];
}

// Returns a function that starts each task it is given when the one before has ended.
export function oneAtATime() {
  let last = Promise.resolve();
  // Being async, it gives a promise of its own, whose refusal still reaches the notice.
  return async (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}

export function emptied(element) {
  element.replaceChildren();
  return element;
}

// Makes a shape on the board work like a button.
export function asButton(element, action) {
  element.setAttribute("role", "button");
  element.setAttribute("tabindex", 0);
  element.addEventListener("click", (event) => {
    event.stopPropagation();
    action(event);
  });
  element.addEventListener("keydown", (event) => {
    // While a flight is shown, Space pauses it.
    const keys = document.body.classList.contains("flying") ? ["Enter"] : ["Enter", " "];
    if (!keys.includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    action(event);
  });
  return element;
}

// Keeps one child for each key, in their order, so that focus and drags outlast an update.
export function syncChildren(parent, keys, create) {
  const old = new Map([...parent.children].map((child) => [child.dataset.key, child]));
  const children = keys.map((key) => {
    const child = old.get(key) ?? create(key);
    child.dataset.key = key;
    old.delete(key);
    return child;
  });
  old.forEach((child) => child.remove());
  children.forEach((child, index) => parent.children[index] === child || parent.children[index].before(child));
  return children;
}

// A notice is about how things stood when it was given.
on("editing", () => notify(""));
addEventListener("reconnected", () => notify(""));
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  notify(event.reason.message);
});
