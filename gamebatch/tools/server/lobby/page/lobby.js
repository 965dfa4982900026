// The lobby: starting a game, and the lists of games.

import { createCardPainter } from "card-painter";
import {
  anyStarter, deckOptions, gamePath, hasChanged, keepValue, seatName,
} from "gamebatch/tools/server/lobby/page/shared.js";
import { button, call, confirmed, DATA, notify, reporting } from "gamebatch/tools/server/page/app.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

const REFRESH_MS = 2000;
const ANSWER_MS = 6000;
const USUAL_BOTS = { bot: "greedy", "other-bot": "search" };
const FANNED_HEROES = 4;
const MODES = { bot: "Against a bot", person: "Two people", local: "On one screen", bots: "Two bots" };
const painter = createCardPainter(DATA.art);
let decks = [];
let isLeaving = false;

// Goes to the game that `ask` leads to. A doubled click asks once.
async function enter(ask) {
  if (isLeaving) return;
  isLeaving = true;
  try {
    location.assign(gamePath((await ask()).id));
  } catch (error) {
    isLeaving = false;
    throw error;
  }
}

const ownSide = () => ({ name: byId("name").value, deck: byId("deck").value });

function start(mode) {
  const otherDeck = byId("other-deck").value || anyStarter(decks.filter((deck) => deck.id !== byId("deck").value));
  const [bot, otherBot] = [byId("bot").value, byId("other-bot").value];
  const settings = {
    bot: { otherDeck, bot },
    person: { isListed: byId("is-listed").checked },
    local: { otherDeck, otherName: byId("other-name").value },
    bots: { otherDeck, bot, otherBot },
  };
  return enter(() => call("POST", "/api/games", { mode, ...ownSide(), ...settings[mode] }));
}

const heroPortrait = (name) => (Object.hasOwn(DATA.heroes, name) ? painter.picture(DATA.heroes[name]) : "");

function drawOwnHero() {
  byId("own-hero").replaceChildren(heroPortrait(decks.find((deck) => deck.id === byId("deck").value)?.hero));
}

function drawChoices(lobby) {
  decks = lobby.decks;
  byId("deck").replaceChildren(...deckOptions(decks));
  byId("other-deck").replaceChildren(html("option", { value: "" }, "Any starter deck"), ...deckOptions(decks));
  for (const [id, usual] of Object.entries(USUAL_BOTS)) {
    byId(id).replaceChildren(...lobby.bots.map((bot) => new Option(bot, bot, false, bot === usual)));
  }
  for (const id of ["deck", "other-deck", "bot", "other-bot"]) keepValue(byId(id), id);
  for (const element of document.querySelectorAll(".start")) element.disabled = false;
  drawOwnHero();
}

function entrance(game) {
  if (game.status === "open" && !game.isMine) {
    const join = () => enter(() => call("POST", `/api${gamePath(game.id)}/join`, ownSide()));
    return button("Join", join, { class: "primary" });
  }
  const isToPlay = game.isMine && game.mode !== "bots";
  const label = { open: "Open", over: "Result", running: isToPlay ? "Resume" : "Watch" }[game.status];
  return html("a", { class: label === "Resume" ? "button primary" : "button", href: gamePath(game.id) }, label);
}

function aboutGame({ mode, status, round, spectators }) {
  const progress = { open: "waiting for an opponent", running: `round ${round}`, over: "finished" }[status];
  return [MODES[mode], progress, spectators > 0 && `${spectators} watching`].filter(Boolean).join(" · ");
}

// Rows keep their order, so that a refresh never takes a button from under a finger or the focus.
function drawGames(list, games) {
  const leftOver = new Map([...list.children].map((row) => [row.dataset.key, row]));
  for (const game of games) {
    const key = `${game.id} ${game.status}`;
    const row = leftOver.get(key) ?? list.appendChild(newRow(game, key));
    row.querySelector(".hint").textContent = aboutGame(game);
    leftOver.delete(key);
  }
  for (const row of leftOver.values()) row.remove();
}

function newRow(game, key) {
  const seats = [1, 2].filter((seat) => game.names[seat] !== null).map((seat) => seatName(game, seat));
  const title = html("b", {}, seats[0], seats[1] && [" v ", seats[1]]);
  const about = html("div", {}, title, html("span", { class: "hint" }));
  return html("li", { class: game.status, "data-key": key }, about, entrance(game), game.status === "over" && deletion(game));
}

function deletion(game) {
  return button("Delete", async () => {
    if (await confirmed("Delete this game and its replay, for both players?", "Delete")) await call("DELETE", `/api${gamePath(game.id)}`);
  }, { class: "danger" });
}

async function deleteOld() {
  if (!(await confirmed(`${byId("delete-old").textContent}, whoever played them?`, "Delete"))) return;
  notify(`Games deleted: ${(await call("DELETE", "/api/games/old")).deleted}.`, "good");
}

function draw(lobby) {
  if (hasChanged("choices", [lobby.decks, lobby.bots])) drawChoices(lobby);
  const own = lobby.games.filter((game) => game.isMine);
  const others = (status) => lobby.games.filter((game) => !game.isMine && game.status === status);
  drawGames(byId("own-games"), own);
  drawGames(byId("open-games"), others("open"));
  drawGames(byId("running-games"), others("running"));
  byId("own-games").parentNode.hidden = !own.length;
}

async function keepCurrent() {
  try {
    if (!document.hidden) draw(await call("GET", "/api/lobby", undefined, AbortSignal.timeout(ANSWER_MS)));
  } catch (error) {
    // `call` has shown the offline notice.
    if (error.status !== 0) notify(error.message);
  }
  setTimeout(keepCurrent, REFRESH_MS);
}

for (const id of ["name", "other-name"]) keepValue(byId(id), id);
byId("deck").addEventListener("change", drawOwnHero);
byId("delete-old").parentNode.hidden = !DATA.isOwner;
byId("delete-old").addEventListener("click", reporting(deleteOld));
byId("fan").append(...Object.keys(DATA.heroes).slice(0, FANNED_HEROES).map(heroPortrait));
for (const element of document.querySelectorAll(".start")) {
  element.addEventListener("click", reporting(() => start(element.dataset.mode)));
}
// The Back button may bring this page back as it was left.
addEventListener("pageshow", () => (isLeaving = false));
keepCurrent();
