// The lobby: starting a game, and the lists of games.

import { createCardPainter } from "card-painter";
import {
  askForNames, chosenSeats, drawSeating, ownSide, usualSeats,
} from "gamebatch/tools/server/lobby/page/seating.js";
import {
  gamePath, hasChanged, keepValue, seatName, turnText,
} from "gamebatch/tools/server/lobby/page/shared.js";
import { button, call, confirmed, DATA, notify, reporting } from "gamebatch/tools/server/page/app.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

const REFRESH_MS = 2000;
const ANSWER_MS = 6000;
const FANNED = 4;
const MODES = { bot: "Against bots", person: "By invitation", local: "On one screen", bots: "Only bots" };
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const painter = createCardPainter(DATA.art);
let decks = [];
let isLeaving = false;

// Goes to the game that `ask` leads to, once everyone in these seats has a name. A doubled click asks once.
async function enter(seats, ask) {
  if (isLeaving) return;
  isLeaving = true;
  try {
    const named = await askForNames(seats);
    if (named) location.assign(gamePath((await ask(named)).id));
    else isLeaving = false;
  } catch (error) {
    isLeaving = false;
    throw error;
  }
}

const start = (seats) => enter(seats, (named) => call("POST", "/api/games", { seats: named, isListed: byId("is-listed").checked }));

const portrait = (name) => (Object.hasOwn(DATA.portraits, name) ? painter.picture(DATA.portraits[name]) : "");

function drawOwnHero() {
  byId("own-hero").replaceChildren(DATA.hasDecks ? portrait(decks.find((deck) => deck.id === byId("deck").value)?.hero) : "");
}

function drawChoices(lobby) {
  decks = lobby.decks;
  drawSeating(lobby);
  const isSolitaire = byId("player-count").lastElementChild.value === "1";
  for (const element of document.querySelectorAll(".start")) {
    element.disabled = element.dataset.mode.startsWith("bot") && !lobby.bots.length;
    element.hidden = isSolitaire && !element.dataset.mode.startsWith("bot");
  }
  drawOwnHero();
}

function entrance(game) {
  if (game.obstacle) return null;
  if (game.status === "open" && !game.isMine) {
    const join = () => enter([{ ...ownSide(), isMe: true }], ([seat]) => call("POST", `/api${gamePath(game.id)}/join`, seat));
    return button("Join", join, { class: "primary" });
  }
  const isToPlay = game.seats.length > 0;
  const label = { open: "Open", over: "Result", running: isToPlay ? "Resume" : "Watch" }[game.status];
  return html("a", { class: label === "Resume" ? "button primary" : "button", href: gamePath(game.id) }, label);
}

function aboutGame(game) {
  const { mode, status, round, spectators, toMove } = game;
  const isRunning = status === "running";
  const standing = game.obstacle ?? ((toMove || !isRunning) && turnText(game));
  return [standing, isRunning && round && `round ${round}`, MODES[mode], DATE.format(game.time * 1000), spectators > 0 && `${spectators} watching`].filter(Boolean).join(" · ");
}

// Rows keep their order, so that a refresh never takes a button from under a finger or the focus.
function drawGames(list, games) {
  const leftOver = new Map([...list.children].map((row) => [row.dataset.key, row]));
  for (const game of games) {
    const key = JSON.stringify([game.id, game.status, game.names]);
    const row = leftOver.get(key) ?? list.appendChild(newRow(game, key));
    row.querySelector(".hint").textContent = aboutGame(game);
    row.classList.toggle("own-turn", game.status === "running" && game.seats.includes(game.toMove));
    leftOver.delete(key);
  }
  for (const row of leftOver.values()) row.remove();
}

function newRow(game, key) {
  const seats = Object.keys(game.names).filter((seat) => game.names[seat] !== null).map((seat) => seatName(game, seat));
  const title = html("b", {}, seats.flatMap((name, at) => (at ? [" v ", name] : [name])));
  const about = html("div", {}, title, html("span", { class: "hint" }));
  return html("li", { class: game.status, "data-key": key }, about, entrance(game), (game.status === "over" || game.obstacle) && deletion(game));
}

function deletion(game) {
  return button("Delete", async () => {
    if (await confirmed("Delete this game and its replay, for all its players?", "Delete")) await call("DELETE", `/api${gamePath(game.id)}`);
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

keepValue(byId("name"), "name");
byId("start-seated").addEventListener("click", reporting(() => start(chosenSeats())));
byId("deck")?.addEventListener("change", drawOwnHero);
byId("delete-old").parentNode.hidden = !DATA.isOwner;
byId("delete-old").addEventListener("click", reporting(deleteOld));
byId("fan").append(...Object.keys(DATA.portraits).slice(0, FANNED).map(portrait));
for (const element of document.querySelectorAll(".start")) {
  element.addEventListener("click", reporting(() => start(usualSeats(element.dataset.mode))));
}
// The Back button may bring this page back as it was left.
addEventListener("pageshow", () => (isLeaving = false));
keepCurrent();
