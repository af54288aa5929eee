// Requests to the studio. Addresses are relative, so they carry the token.
import { byId } from "../dom.js";

export class Refusal extends Error {
  constructor(message, isConflict = false) {
    super(message);
    this.isConflict = isConflict;
  }
}

const GONE = "The studio does not answer. If it has ended, copy unsaved YAML from this page.";
const STILL_GONE = "The studio does not answer, and this page keeps trying. If you have started it anew, open the address that it printed.";

function noteConnection(isThere) {
  const isBack = isThere && !byId("gone").hidden;
  Object.assign(byId("gone"), { hidden: isThere, textContent: isThere ? "" : STILL_GONE });
  if (isBack) dispatchEvent(new Event("reconnected"));
}

async function request(route, form = {}, signal = null) {
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(form), signal };
  const response = await fetch(`api/${route}`, options).catch((error) => {
    if (signal?.aborted) throw error;
    noteConnection(false);
    throw new Refusal(GONE);
  });
  noteConnection(response.status !== 403);
  if (response.ok) return response;
  const fallback = response.status === 403 ? GONE : "That failed; the terminal says why.";
  const { detail } = await response.json().catch(() => ({ detail: fallback }));
  throw new Refusal(detail, response.status === 409);
}

export const post = async (route, form) => (await request(route, form)).json();

export const fetchPicture = async (route, form) => (await request(route, form)).blob();

export function base64Of(file, mostBytes) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Refusal(`${file.name} cannot be read.`));
    reader.readAsDataURL(file.slice(0, mostBytes + 1)); // That is enough to be refused.
  });
}

export async function* stream(route, form, signal) {
  const { body } = await request(route, form, signal);
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part; !(part = await reader.read()).done; ) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    signal.throwIfAborted();
    if (lines.length) yield JSON.parse(lines.at(-1));
  }
}
