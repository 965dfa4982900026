// The column beside the board: whose turn it is, who is here, the log and the chat.

import {
  gamePath, hasChanged, ownSeat, seatName, turnText,
} from "gamebatch/tools/server/lobby/page/shared.js";
import { button, DATA } from "gamebatch/tools/server/page/app.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";
import { listed, seatClass, sentence } from "gamebatch/tools/viewer/page/words.js";

const MOST_LINES = 300;
const PAGE_TITLE = document.title;

let unreadLines = 0;

export const isOwnTurn = (state) => state.status === "running" && state.seats.includes(state.toMove);

function playerLine(state, seat) {
  const isAway = state.names[seat] !== null && !state.online[seat];
  const note = Number(seat) === ownSeat(state) ? "you" : isAway ? "away" : state.bots[seat]?.split(":")[0];
  const presence = state.online[seat] ? "here" : "";
  return html("li", { class: presence }, seatName(state, seat), note ? html("span", { class: "hint" }, note) : null);
}

// On a phone this is all that is in sight of the players, so it must be short.
function presenceParts(state) {
  const away = state.status === "running" ? Object.keys(state.names).filter((seat) => !state.online[seat]) : [];
  const names = listed(away.map((seat) => seatName(state, seat)));
  return [
    !state.seats.length && html("span", {}, "You are a spectator"),
    away.length > 0 && html("span", { class: "away" }, html("span", {}, names), away.length > 1 ? "\u00a0are away" : "\u00a0is away"),
    state.spectators > 0 && html("span", { class: "watching" }, `${state.spectators} watching`),
  ].filter(Boolean);
}

export function drawStanding(state) {
  const text = turnText(state);
  // A long name is cut short, and the words after it stay. A screen reader announces every change.
  const [, who, what] = text.match(/^(.*?)('s turn| wins?!?)?$/s);
  if (hasChanged("turn", text)) byId("turn").replaceChildren(html("bdi", {}, who), what ?? "");
  byId("glance").classList.toggle("own", isOwnTurn(state));
  byId("turn").classList.toggle("own", isOwnTurn(state));
  document.title = `${text} - ${PAGE_TITLE}`;
  byId("side").hidden = state.status === "open";
  byId("players").replaceChildren(...Object.keys(state.names).map((seat) => playerLine(state, seat)));
  byId("watchers").replaceChildren(...presenceParts(state));
  const isRunning = state.status === "running";
  byId("concede").hidden = !isRunning || !(state.mode === "bots" ? state.isMine : state.seats.length);
  byId("concede").textContent = state.mode === "bots" ? "Stop the game" : "Concede";
  byId("hurry").hidden = !isRunning || !state.isMine || !Object.keys(state.bots).length;
  byId("hurry").setAttribute("aria-pressed", state.isHurried);
  byId("talk").hidden = state.mode !== "person";
  byId("say").hidden = !state.seats.length;
}

export function addLines(list, lines, { replaces = false } = {}) {
  if (replaces) list.replaceChildren();
  list.append(...lines);
  while (list.children.length > MOST_LINES) list.firstChild.remove();
}

// On a shared screen the log is for whoever has the screen.
const readerOf = (state) => state.frame.viewer || null;

// The server has put the name into a concession already.
export const causeOf = (state) => (state.frame.isOver ? sentence(state.result.cause, state.names, ownSeat(state)) : state.result.cause);

export function drawLog(state) {
  const reader = state.status === "over" || !DATA.hasSecrets ? ownSeat(state) : readerOf(state);
  const lines = (state.log ?? (state.isMove ? state.frame.lines : [])).map((text) => sentence(text, state.names, reader));
  // A concession is no event of the rules.
  const ending = state.status === "over" && !state.frame.isOver ? [causeOf(state)] : [];
  addLines(byId("log"), [...lines, ...ending].map((parts) => html("li", {}, parts)), { replaces: Boolean(state.log) });
}

export function chatLine({ name, seat, text }) {
  return html("li", {}, html("bdi", { class: seatClass(seat) }, name), ": ", html("span", {}, text));
}

function countUnread(count) {
  unreadLines = count;
  Object.assign(byId("to-chat"), { hidden: !count, textContent: `Chat (${count})` });
}

// On a phone the chat is below the board, and a button at the top leads to it.
export function showChat(message) {
  addLines(byId("chat"), [chatLine(message)]);
  if (byId("chat").getBoundingClientRect().bottom > innerHeight) countUnread(unreadLines + 1);
}

new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && countUnread(0), { threshold: 0.9 }).observe(byId("chat").parentNode);
byId("to-chat").addEventListener("click", () => byId("talk").scrollIntoView({ block: "end" }));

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
    html("a", { class: "button", href: `${path}/replay` }, "Watch the replay"),
    state.isMine && html("a", { class: "button", href: `${path}/scenario.json`, download: "" }, "Download"),
  ].filter(Boolean);
}
