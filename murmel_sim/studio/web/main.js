// Starts the page. The modules listen to each other's events, in the order of these imports.
import { post } from "./core/api.js";
import { showView } from "./core/page.js";
import { openBoard } from "./core/saving.js";
import "./core/unsaved.js";
import "./core/stage.js";
import "./core/folding.js";
import "./core/mirror.js";
import "./design/handles.js";
import "./design/moving.js";
import { offerLattice } from "./design/snapping.js";
import { offerTools } from "./design/tools.js";
import "./design/board_keys.js";
import "./design/arranging.js";
import "./design/side_view.js";
import { offerBeginnings } from "./design/beginning.js";
import "./controls.js";
import "./design/problems.js";
import "./design/yaml.js";
import "./studies/shares.js";
import "./studies/watch.js";
import "./studies/why.js";
import "./studies/tuning.js";
import { offerGames } from "./games/play.js";

async function start() {
  const opened = await post("open");
  offerGames(opened.games);
  offerTools(opened.palette);
  offerBeginnings(opened.tracks);
  offerLattice(opened.spacing);
  const buttons = [...document.querySelectorAll("[data-opens]")];
  for (const button of buttons) {
    button.addEventListener("click", () => showView(button.dataset.opens));
  }
  const named = buttons.map(({ dataset }) => dataset.opens).find((v) => `#${v}` === location.hash);
  const hasGame = Object.values(opened.games).some((game) => game.begun);
  openBoard(opened);
  showView(named ?? (hasGame ? "play" : "design"));
}

start();
