// The words under the board: the question, the picked card, a refusal, or advice.

import { playerName } from "gamebatch/games/gwentstone/view/page/board.js";
import { ART, statusText } from "gamebatch/games/gwentstone/view/page/cards.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

const rulesOf = (name) => ART.cards.get(name)?.text || "No ability.";

export function questionLine({ choice }, isAsked) {
  if (!choice) return null;
  const waiting = !isAsked && `${playerName(choice.player)} is choosing. `;
  return html("p", {}, waiting, choice.card && html("b", {}, `${choice.card} asks: `), choice.prompt);
}

export function refusalLine({ message, rule }) {
  return html("p", { class: "refusal" }, message, rule ? html("small", {}, ` Rule ${rule}`) : null);
}

// `offer` is what the card is about to do, if anything.
export function cardLines(piece, offer) {
  const text = piece.silenced ? html("s", {}, rulesOf(piece.name)) : rulesOf(piece.name);
  return [
    html("p", {}, html("b", {}, piece.name), " ", html("small", {}, statusText(piece))),
    offer?.why && html("p", { class: "why" }, offer.why),
    html("p", {}, text),
  ];
}

export const hasCardToPlay = (offers) => offers.some((offer) => offer.action !== "endPlayerTurn" && offer.legal.length);

export function advice({ scene, offers }) {
  if (scene.over || !offers.length) return "Pick a card to read it.";
  if (!hasCardToPlay(offers)) return "Nothing more can be played. End the turn.";
  return "Pick a card marked \u25b2 and then a target, or drag it there.";
}

// An option that is a card out of sight brings its stats and its rules.
export function offerContent({ label, card }) {
  if (!card) return [label];
  return [html("b", {}, label), html("small", {}, card.facts), html("span", {}, rulesOf(card.name))];
}

// Such cards are laid out above the near hand, since what one holds bears on the choice.
export function keepOptionsOffTheHand() {
  const panel = byId("choices");
  if (!panel.matches(".cards")) return;
  const hand = byId(byId("board").matches(".flipped") ? "hand2" : "hand1");
  const edge = Math.max(hand.getBoundingClientRect().top, innerHeight / 2);
  panel.style.setProperty("--lift", `${Math.max(0, byId("controls").getBoundingClientRect().top - edge)}px`);
}
