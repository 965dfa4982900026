// A game's page. States from the server wait in line, so that each move is animated in its turn.

import { createLiveBoard } from "board";
import { connect } from "gamebatch/tools/server/lobby/page/connection.js";
import {
  liftCurtain, showGone, showHandOver, showInvitation, showJoining, showParting, showResult, showWaiting,
} from "gamebatch/tools/server/lobby/page/curtain.js";
import {
  gamePath, hasChanged, KNOWS_RULES, nameOf, openGuide, ownSeat, recall, turnText,
} from "gamebatch/tools/server/lobby/page/shared.js";
import {
  addLines, chatLine, drawLog, drawStanding, endActions, isOwnTurn, showChat,
} from "gamebatch/tools/server/lobby/page/side.js";
import { confirmed, DATA, notify, reporting } from "gamebatch/tools/server/page/app.js";
import { byId } from "gamebatch/tools/viewer/page/dom.js";

// With more moves waiting than this, as in a tab that was hidden, the board skips ahead.
const MOST_ANIMATED = 8;
const LEAVING_MS = 200;
const OFFLINE = "You are offline, so that was not sent.";
const waiting = [];
export let shown = null;
export let isAnimating = false;
let isCancelled = false;
let isMoveUnanswered = false;
// A chat line stays in its field until the server has it, so that a refused or lost one need not be typed again.
let unansweredWords = null;
// On a shared screen, the player whose cards may be seen.
let seatAtScreen = null;

export const liveBoard = createLiveBoard(DATA.art, {
  onGesture(gesture) {
    isMoveUnanswered = server.send({ type: "move", version: shown.version, gesture });
    if (!isMoveUnanswered) liveBoard.refuse({ message: OFFLINE });
  },
});
const server = connect(`${gamePath(DATA.id)}/socket${location.search}`, {
  onMessage: receive,
  onGone: (cause) => (isCancelled ? location.replace("/") : showGone(cause)),
});

function tell(message) {
  const isSent = server.send(message);
  if (!isSent) notify(OFFLINE);
  return isSent;
}

function receive(message) {
  if (message.type === "chat") showChat(message);
  if (message.type === "chat" && isOwnLine(message)) settleWords(true);
  if (message.chat) settleWords(message.chat.findLast(isOwnLine)?.text === unansweredWords?.replace(/\s+/g, " "));
  if (message.type === "refused") showRefusal(message);
  if (message.type !== "state") return;
  if (message.chat) addLines(byId("chat"), message.chat.map(chatLine), { replaces: true });
  if (message.isMove || message.log) isMoveUnanswered = false;
  waiting.push(message);
  showWaitingStates();
}

const isOwnLine = (line) => shown?.seats.includes(line.seat);

function settleWords(hasArrived) {
  const field = byId("words");
  const typed = field.value.trimStart();
  if (hasArrived && unansweredWords && typed.startsWith(unansweredWords)) field.value = typed.slice(unansweredWords.length).trimStart();
  unansweredWords = null;
}

function showRefusal(refusal) {
  if (!isMoveUnanswered) settleWords(false);
  if (isMoveUnanswered) liveBoard.refuse(refusal);
  else notify(refusal.message);
  isMoveUnanswered = false;
}

async function showWaitingStates() {
  if (isAnimating) return;
  isAnimating = true;
  try {
    while (waiting.length) await show(waiting.shift());
  } finally {
    isAnimating = false;
  }
}

async function show(state) {
  if (state.parting?.lines.length) await showParting(state);
  const before = shown;
  shown = state;
  drawStanding(state);
  if (state.status === "open") return showOpenGame(state);
  const hasNewNames = hasChanged("names", state.names);
  const isNewTable = Boolean(state.log) || state.version !== before.version || state.status !== before.status || hasNewNames;
  if (DATA.hasSecrets && state.seats.length > 1 && isOwnTurn(state) && state.toMove !== seatAtScreen) {
    drawLog(state);
    if (isNewTable) handOver(state);
    return;
  }
  if (isNewTable) {
    if (state.status === "running" || before?.status !== "over") liftCurtain();
    drawLog(state);
    const isRushed = state.isHurried && state.bots[before?.toMove] !== undefined;
    const isInStep = state.isMove && !isRushed && state.frame.viewer === before?.frame?.viewer;
    const milliseconds = drawTable(state, isInStep && !document.hidden && waiting.length <= MOST_ANIMATED);
    if (milliseconds) await new Promise((resolve) => setTimeout(resolve, milliseconds));
  }
  if (state.status === "over") showEnd(state, before);
}

function drawTable(state, animate) {
  const isOver = state.status === "over";
  const mayRead = !isOver && DATA.art.artwork.cards.length > 0;
  const text = isOwnTurn(state) ? "" : `${turnText(state)}${mayRead ? ". Meanwhile, pick a card to read it." : ""}`;
  const winners = isOver ? state.winners : undefined;
  const milliseconds = liveBoard.show(state.frame, { animate, names: state.names, reader: ownSeat(state), text, winners });
  if (isOwnTurn(state) && !recall(KNOWS_RULES) && hasChanged("guide", "offered")) openGuide();
  return milliseconds;
}

function showOpenGame(state) {
  const lacksDecks = DATA.hasDecks && state.canJoin && state.log && !byId("deck")?.options.length;
  if (!hasChanged("opening", [state.invitation, state.canJoin, !state.canJoin && state.names]) && !lacksDecks) return;
  if (state.invitation) showInvitation(state, cancel);
  else if (state.canJoin) reporting(showJoining)(state);
  else showWaiting(state);
}

function cancel() {
  isCancelled = tell({ type: "concede" });
  // A guest only gives up their seat, and the game stays.
  if (isCancelled && !shown.isCreator) setTimeout(() => location.replace("/"), LEAVING_MS);
}

function handOver(state) {
  seatAtScreen = null;
  showHandOver(state, () => {
    seatAtScreen = shown.toMove;
    liftCurtain();
    drawTable(shown, false);
  });
}

function showEnd(state, before) {
  const isRematchNew = before?.status === "over" && !before.rematch.game && state.rematch.game;
  if (isRematchNew && state.isMine) return location.assign(gamePath(state.rematch.game));
  if (!hasChanged("rematch", state.rematch)) return;
  const actions = () => endActions(state, () => tell({ type: "rematch" }));
  byId("endings").replaceChildren(...actions());
  if (before?.status === "over") byId("result-actions")?.replaceChildren(...actions());
  else showResult(state, actions());
}

byId("concede").addEventListener("click", async () => {
  const seat = isOwnTurn(shown) ? shown.toMove : shown.seats[0];
  const others = Object.keys(shown.names).filter((other) => Number(other) !== seat);
  const goesOn = others.length > 1 && others.some((other) => shown.bots[other] === undefined);
  const question = `Concede ${shown.seats.length > 1 ? `for ${nameOf(shown, seat)}` : "this game"}?${goesOn ? " A bot takes over the seat." : ""}`;
  if (await confirmed(shown.mode === "bots" ? "Stop this game?" : question, byId("concede").textContent)) tell({ type: "concede" });
});
byId("hurry").addEventListener("click", () => tell({ type: "hurry" }));
byId("say").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = byId("words").value.trim();
  if (text && text !== unansweredWords && tell({ type: "chat", text })) unansweredWords = text;
});
