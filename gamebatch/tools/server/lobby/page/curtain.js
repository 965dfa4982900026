// What stands in front of the board: an invitation, a hand-over or the result.

import {
  anyStarter, deckOptions, gamePath, keepValue, openGuide, outcome, seatName, turnText,
} from "gamebatch/tools/server/lobby/page/shared.js";
import { causeOf } from "gamebatch/tools/server/lobby/page/side.js";
import { button, call, DATA, notify, reporting } from "gamebatch/tools/server/page/app.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";
import { sentence } from "gamebatch/tools/viewer/page/words.js";

const REPEATS_TITLE = /^Players? [\d, and]+ won\.$/;
const curtain = html("section", { id: "curtain", hidden: "" });
byId("board").before(curtain);

// A curtain that `hidesGame` takes the board and the log from sight, from the keyboard and from screen readers.
function drawCurtain(title, content, { hidesGame = true } = {}) {
  const heading = html("h2", { id: "curtain-title", tabindex: -1 }, title);
  curtain.replaceChildren(html("div", { class: "panel", role: "group", "aria-labelledby": heading.id }, heading, content));
  curtain.className = hidesGame ? "felt" : "";
  curtain.hidden = false;
  document.body.classList.toggle("veiled", hidesGame);
  // Not a button: the key that ended the turn may still be down.
  if (document.activeElement !== byId("words")) heading.focus();
}

export function liftCurtain() {
  curtain.hidden = true;
  curtain.replaceChildren();
  document.body.classList.remove("veiled");
}

const lobbyLink = () => html("a", { class: "button", href: "/" }, "Back to the lobby");
const guideButton = () => button("How to play", openGuide);
const buttons = (...children) => html("div", { class: "buttons" }, ...children);

async function copy(field) {
  field.select();
  // The clipboard API is missing on plain http, except on this machine.
  const isCopied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  if (isCopied || document.execCommand("copy")) notify("The link is copied.", "good");
  else notify("The browser would not copy it. The link is selected: copy it yourself.");
}

const firstPerson = (state) => Object.keys(state.names).find((seat) => state.names[seat] !== null && state.bots[seat] === undefined);

function seatList(state) {
  const seats = Object.keys(state.names);
  return seats.length > 2 && html("ol", { id: "seated" }, seats.map((seat) => html("li", {}, seatName(state, seat))));
}

export function showInvitation(state, onCancel) {
  const isForOne = Object.values(state.names).filter((name) => name === null).length === 1;
  const link = html("input", { id: "invitation", readonly: "", value: location.origin + state.invitation, "aria-label": "Invitation link" });
  link.addEventListener("focus", () => link.select());
  const isLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
  const reach = [
    "This address works only on this computer, in another browser or a private window. To invite someone on your ",
    "network, start the server with ", html("code", {}, "--host 0.0.0.0"), " and open the address that it prints.",
  ];
  drawCurtain(turnText(state), [
    seatList(state),
    html("p", {}, `Send this link to the ${isForOne ? "person" : "people"} you want to play. The game starts when every seat is taken.`),
    html("div", { class: "joined" }, link, button("Copy link", () => copy(link), { class: "primary" })),
    isLoopback && html("p", { class: "hint" }, reach),
    buttons(guideButton(), button(state.isCreator ? "Cancel the game" : "Leave", onCancel)),
  ]);
}

export async function showJoining(state) {
  const name = keepValue(html("input", { id: "name", maxlength: DATA.nameLength, required: "" }), "name");
  const deck = html("select", { id: "deck" });
  const join = html("button", { class: "primary", disabled: "" }, "Join the game");
  const form = html("form", { class: "fields" }, html("label", {}, "Your name", name), DATA.hasDecks && html("label", {}, "Your deck", deck), join);
  form.addEventListener("submit", reporting(async (event) => {
    event.preventDefault();
    const invitation = new URLSearchParams(location.search).get("invitation") ?? undefined;
    join.disabled = true;
    try {
      await call("POST", `/api${gamePath(DATA.id)}/join`, { name: name.value, deck: deck.value || undefined, invitation });
      location.replace(gamePath(DATA.id));
    } catch (error) {
      join.disabled = false;
      throw error;
    }
  }));
  const host = firstPerson(state);
  drawCurtain(host ? [seatName(state, host), ` invites you to ${DATA.game}`] : `You are invited to ${DATA.game}`, [form, buttons(guideButton())]);
  const { decks } = await call("GET", "/api/lobby");
  deck.append(...deckOptions(decks, { isAgainstPerson: true }));
  // Otherwise two newcomers would always play the same deck.
  deck.value = anyStarter(decks.slice(1)) ?? deck.value;
  keepValue(deck, `${DATA.game} deck`);
  join.disabled = false;
}

export function showWaiting(state) {
  const about = html("p", {}, "The free seat needs an invitation. Stay, and you can watch when the game starts.");
  drawCurtain(turnText(state), [seatList(state), about, buttons(lobbyLink())]);
}

export function showHandOver(state, onReady) {
  // The second click of a doubled "End turn" must not show the next hand.
  const ready = button("Show my cards", (event) => event.detail < 2 && onReady(), { class: "primary" });
  const about = html("p", {}, "Let the others look away first.");
  drawCurtain(["Pass the screen to ", seatName(state, state.toMove)], [about, buttons(ready)]);
}

// Resolves once the player who has just moved has read what only they may know.
export function showParting(state) {
  const { seat, lines } = state.parting;
  return new Promise((resolve) => {
    const done = button("Hide this", (event) => event.detail < 2 && resolve(), { class: "primary" });
    const told = lines.map((line) => html("p", {}, sentence(line, state.names, seat)));
    drawCurtain(["Only for ", seatName(state, seat)], [...told, buttons(done)]);
  });
}

export function showResult(state, actions) {
  const hasWon = state.seats.some((seat) => state.winners.includes(seat));
  const content = [
    !REPEATS_TITLE.test(state.result.cause) && html("p", {}, causeOf(state)),
    html("div", { id: "result-actions", class: "buttons" }, actions),
    buttons(button("Look at the table", liftCurtain, { class: "quiet" }), html("a", { href: "/" }, "Back to the lobby")),
  ];
  drawCurtain(outcome(state), content, { hidesGame: false });
  curtain.firstChild.classList.add("result", hasWon || !state.seats.length ? "won" : "lost");
}

export function showGone(cause = "It was cancelled or cleared away.") {
  drawCurtain("This game is gone", [html("p", {}, cause), buttons(lobbyLink())]);
  byId("side").hidden = true;
}
