// The words under the board: the question, the picked card, a refusal, or advice.

import { playerName } from "gamebatch/games/gwentstone/view/page/board.js";
import { ART, statusText } from "gamebatch/games/gwentstone/view/page/cards.js";
import { refusalLine } from "gamebatch/tools/server/page/refusals.js";
import { html } from "gamebatch/tools/viewer/page/dom.js";

const rulesOf = (name) => ART.cards.get(name)?.text || "No ability.";

export function questionLine({ choice }, isAsked) {
  if (!choice) return null;
  const waiting = !isAsked && `${playerName(choice.player)} is choosing. `;
  return html("p", {}, waiting, choice.card && html("b", {}, `${choice.card} asks: `), choice.prompt);
}

const AIMING = { attack: "Pick a lit target to attack it.", ability: "Pick a lit target for its ability." };

// `offer` is what the card is about to do, if anything. With `isUndecided`, a button must say what that is.
export function cardLines(piece, offer, isUndecided) {
  const next = isUndecided ? "Choose what it does." : offer?.legal.length > 0 && AIMING[offer.action];
  const text = piece.silenced ? html("s", {}, rulesOf(piece.name)) : rulesOf(piece.name);
  return [
    html("p", {}, html("b", {}, piece.name), " ", next ? html("span", { class: "why" }, next) : html("small", {}, statusText(piece))),
    offer?.why && refusalLine({ message: offer.why, rule: offer.rule }, "why"),
    html("p", {}, text),
  ];
}

// An attack for 0 is legal, and is not worth pointing out.
export const isWorthwhile = (offer) => offer.legal.length > 0 && !(offer.needsButton && offer.action === "attack");

export const hasCardToPlay = (offers) => offers.some((offer) => offer.action !== "endPlayerTurn" && isWorthwhile(offer));

export function advice({ scene, offers }) {
  if (scene.over || !offers.length) return "Pick a card to read it.";
  if (!hasCardToPlay(offers)) return "Nothing more can be played. End the turn.";
  return "Pick a card marked \u25b2 and then a target, or drag it there.";
}

// An option that is a card out of sight brings its stats and its rules.
export function offerContent({ action, label, card, aims }) {
  if (!card) return [action === "choose" && aims[0] ? `Choose ${label}` : label];
  return [html("b", {}, label), html("small", {}, card.facts), html("span", {}, rulesOf(card.name))];
}
