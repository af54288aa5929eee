// A game: show what has happened, then ask a person, or have the studio play on.
import { post } from "../core/api.js";
import { chooseCamera, isFollowing } from "../cameras.js";
import { add, byId } from "../dom.js";
import { draft, settled } from "../core/editing.js";
import { unfold } from "../core/folding.js";
import { addButton, clearMoves, focusChoices, offerMoves } from "./moves.js";
import { emptied, notify, on, view } from "../core/page.js";
import { load, playThrough, seek } from "../player.js";
import { showSeating } from "./seating.js";
import { clearScene, showGame } from "../core/stage.js";

let games = {};
let game = null;
// Whatever was begun in an earlier sitting stops: before a new game, another game or another view.
let sitting = 0;
let isBeginning = false;
let isStalled = false;

export function offerGames(opened) {
  games = opened;
  const names = Object.keys(games);
  game = sessionStorage.getItem("game") ?? names.find((name) => games[name].begun) ?? names[0];
  for (const [name, { title }] of Object.entries(games)) {
    add(byId("games"), "button", { value: name }, title).addEventListener("click", () => {
      game = name;
      sitDown();
    });
  }
}

function leave() {
  sitting++;
  isStalled = false;
  clearMoves();
}

async function sitDown() {
  leave();
  chooseCamera("whole");
  sessionStorage.setItem("game", game); // for a reload
  for (const button of byId("games").children) {
    button.setAttribute("aria-pressed", button.value === game);
  }
  const boardNote = game === "murmel7" ? "It is played on the board as you have edited it. " : "";
  showSeating(games[game], boardNote, begin);
  clearScene();
  for (const id of ["log", "latest"]) emptied(byId(id));
  showFacts(null);
  await follow(post(`${game}/report`));
}

async function newGame(name, players) {
  await settled();
  return post(`${name}/begin`, { text: draft.text, players });
}

async function begin(players) {
  if (isBeginning) return;
  isBeginning = true;
  const name = game;
  const report = await newGame(name, players).finally(() => (isBeginning = false));
  if (name !== game || view() !== "play") return;
  leave();
  unfold("right");
  await follow(report);
}

function showFacts(report) {
  byId("aim").textContent = report?.aim ?? "";
  byId("seating").open = !report || Boolean(report.result ?? report.offeredFrom);
  if (report) byId("next-save").textContent = report.nextSave;
  byId("rules").hidden = !report;
  const list = emptied(byId("rules").querySelector("ul"));
  for (const rule of report?.rules ?? []) add(list, "li", {}, rule);
}

function showLog({ log, wholeLog }) {
  const list = wholeLog ? emptied(byId("log")) : byId("log");
  for (const [label, text] of log) {
    const item = add(list, "li");
    if (label) add(item, "b", {}, label);
    item.append(text);
  }
  const latest = emptied(byId("latest"));
  for (const item of [...list.children].slice(-3)) add(latest, "li", {}, item.lastChild.textContent);
  for (const each of [list, latest]) each.scrollTop = each.scrollHeight;
}

function advance({ position }, choice) {
  return post(`${game}/advance`, { position, choice });
}

// Shows one report. Returns the request for the next, if no person has to be asked first.
async function present(report, isCurrent) {
  if (!report || report.wholeLog) showFacts(report);
  if (!report) {
    clearMoves("Choose who plays, and press Start.");
    unfold("left");
    await settled();
    return showGame(game, null);
  }
  if (report.notice) notify(report.notice);
  const pace = Number(byId("pace").value);
  if (report.happened && pace) {
    load(report.happened);
    const hasFlight = report.happened.pieces.some(({ leads }) => leads.length);
    if (hasFlight && byId("follow-flights").checked && !isFollowing()) chooseCamera("follow");
    await playThrough(pace);
    if (!isCurrent()) return;
  }
  await showGame(game, report);
  if (!isCurrent()) return;
  load(report.standing);
  if ((report.offer || report.result) && byId("follow-flights").checked && isFollowing()) chooseCamera("whole");
  if (report.result) byId("seating").open = true;
  showLog(report);
  const take = (choice) => {
    clearMoves();
    follow(advance(report, choice));
  };
  if (report.result) {
    clearMoves(report.result);
    byId("question").className = "result";
  } else if (report.offeredFrom) {
    clearMoves(`This game was left unfinished in ${report.offeredFrom}.`);
    addButton("Go on with it", () => take(null)).className = "main";
    focusChoices();
  } else if (report.offer) {
    offerMoves(report.onTurn, report.offer, take);
  } else {
    clearMoves(`${report.onTurn} is playing…`);
    return () => advance(report, null);
  }
}

async function follow(request) {
  const mine = sitting;
  const isCurrent = () => mine === sitting;
  try {
    while (request) {
      const report = await request;
      const next = isCurrent() && (await present(report, isCurrent));
      request = next && isCurrent() && next();
    }
  } catch (error) {
    if (!isCurrent()) return;
    isStalled = true;
    notify(error.message);
    clearMoves(error.message);
    addButton("Try again", sitDown);
    focusChoices();
  }
}

on("view", (name) => (name === "play" ? sitDown() : leave()));
addEventListener("reconnected", () => isStalled && sitDown());
byId("follow-flights").addEventListener("change", ({ target }) => target.checked || chooseCamera("whole"));
byId("skip").addEventListener("click", () => seek(Infinity));
