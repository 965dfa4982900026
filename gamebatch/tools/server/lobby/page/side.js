// The column beside the board: whose turn it is, who is here, the log and the chat.

import { gamePath, hasChanged, nameOf, seatName } from "gamebatch/tools/server/lobby/page/shared.js";
import { button, DATA, notify } from "gamebatch/tools/server/page/app.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

const MOST_LINES = 300;
const PAGE_TITLE = document.title;

const ownSeat = (state) => (state.seats.length === 1 ? state.seats[0] : null);
export const isOwnTurn = (state) => state.status === "running" && state.seats.includes(state.toMove);

export function outcome(state) {
  const { winner } = state.result;
  if (!winner) return "No winner";
  return winner === ownSeat(state) ? "You win!" : `${nameOf(state, winner)} wins`;
}

export function turnText(state) {
  if (state.status === "open") return "Waiting for an opponent";
  if (state.status === "over") return outcome(state);
  return state.toMove === ownSeat(state) ? "Your turn" : `${nameOf(state, state.toMove)}'s turn`;
}

function playerLine(state, seat) {
  const isAway = state.names[seat] !== null && !state.online[seat];
  const note = seat === ownSeat(state) ? "you" : isAway && "away";
  const presence = state.online[seat] ? "here" : "";
  return html("li", { class: presence }, seatName(state, seat), note && html("span", { class: "hint" }, note));
}

export function drawStanding(state) {
  const text = turnText(state);
  // A screen reader announces every change.
  if (hasChanged("turn", text)) byId("turn").textContent = text;
  byId("turn").classList.toggle("own", isOwnTurn(state));
  document.title = `${text} - ${PAGE_TITLE}`;
  byId("side").hidden = state.status === "open";
  byId("players").replaceChildren(playerLine(state, 1), playerLine(state, 2));
  const watchers = [!state.seats.length && "You are a spectator", state.spectators > 0 && `${state.spectators} watching`];
  byId("watchers").textContent = watchers.filter(Boolean).join(" · ");
  byId("concede").hidden = state.status !== "running" || !state.isMine;
  byId("concede").textContent = state.mode === "bots" ? "Stop the game" : "Concede";
  byId("talk").hidden = state.mode !== "person";
  byId("say").hidden = !state.seats.length;
}

export function addLines(list, lines, { replaces = false } = {}) {
  if (replaces) list.replaceChildren();
  list.append(...lines);
  while (list.children.length > MOST_LINES) list.firstChild.remove();
}

// The game's own sentences call the players by number.
function withNames(state, text) {
  const seats = { 1: 1, 2: 2, one: 1, two: 2 };
  const parts = text.replace(/^./, (first) => first.toUpperCase()).split(/\b[Pp]layer (1|2|one|two)\b/);
  return parts.map((part, at) => (at % 2 ? seatName(state, seats[part]) : part));
}

// The server has put the name into a concession already.
export const causeOf = (state) => (state.frame.scene.over ? withNames(state, state.result.cause) : state.result.cause);

export function drawLog(state) {
  const texts = state.log ?? (state.isMove ? state.frame.events.map((event) => event.text) : []);
  // A concession is no event of the rules.
  const ending = state.status === "over" && !state.frame.scene.over ? [causeOf(state)] : [];
  addLines(byId("log"), [...texts.map((text) => withNames(state, text)), ...ending].map((parts) => html("li", {}, parts)), { replaces: Boolean(state.log) });
}

export function chatLine({ name, seat, text }) {
  return html("li", {}, html("bdi", { class: `seat${seat}` }, name), ": ", html("span", {}, text));
}

export function showChat(message) {
  addLines(byId("chat"), [chatLine(message)]);
  // On a phone the chat is below the board.
  const isOutOfSight = byId("chat").parentNode.getBoundingClientRect().top > innerHeight;
  if (isOutOfSight) notify(`${message.name}: ${message.text}`, "good");
}

function rematchControl(state, onAsk) {
  const { askedBy, game } = state.rematch;
  if (game) return html("a", { class: "button primary", href: gamePath(game) }, "Go to the rematch");
  if (!state.isMine) return null;
  if (state.seats.some((seat) => askedBy.includes(seat))) return html("button", { disabled: "" }, "Rematch asked for…");
  return button(askedBy.length && state.mode === "person" ? "Accept the rematch" : "Rematch", onAsk, { class: "primary" });
}

export function endActions(state, onRematch) {
  const path = gamePath(DATA.id);
  return [
    rematchControl(state, onRematch),
    html("a", { class: "button", href: `${path}/replay`, target: "_blank" }, "Open in the viewer"),
    state.isMine && html("a", { class: "button", href: `${path}/scenario.json`, download: "" }, "Download"),
  ].filter(Boolean);
}
