// What a click on the board expects, in the recorder. expecting.py says how subjects are named.
import { spotOf } from "gamebatch/games/gwentstone/web/page/spots.js";
import { view, WINNER } from "gamebatch/tools/server/recorder/page/editing.js";

const INFO_QUERIES = {
  ".mana": "getPlayerMana", ".deck": "getPlayerDeck", ".hand-size, .hand": "getCardsInHand",
  ".graveyard": "getPlayerGraveyard", ".secrets": "getPlayerSecrets",
};
// How near a click must be to a number, as a part of the card's width.
const NEAR = 0.17;

// The key of the number that was clicked on a card, if any. A skin may draw them anywhere.
function numberAt(card, event) {
  const box = card.getBoundingClientRect();
  const isHit = (text) => {
    const { left, top, width, height } = text.getBoundingClientRect();
    return Math.hypot(left + width / 2 - event.clientX, top + height / 2 - event.clientY) < box.width * NEAR;
  };
  const shown = [...card.querySelectorAll("text")].filter(isHit).map((text) => text.textContent);
  const { piece } = card;
  const numbers = { mana: piece.mana, health: piece.health, ...(piece.kind === "minion" && { attackDamage: piece.attack }) };
  const fitting = Object.keys(numbers).filter((key) => shown.includes(String(numbers[key])));
  // Equal numbers are told apart by their usual corners.
  const lower = event.clientX < box.left + box.width / 2 ? "attackDamage" : "health";
  const usual = event.clientY < box.top + box.height / 2 ? "mana" : lower;
  return fitting.includes(usual) ? usual : fitting.at(-1);
}

export function subjectAt(event) {
  const { target } = event;
  const side = target.closest(".info, .hand")?.id.at(-1);
  const query = Object.entries(INFO_QUERIES).find(([selector]) => side && target.closest(selector));
  if (query) return `${query[1]}:${side}`;
  if (target.closest(".chip")) return "getAttachedEffects";
  if (target.closest("#status")) return view.frame.isOver ? WINNER : "getPlayerTurn";
  const card = target.closest(".card");
  if (card) return [spotOf(card), numberAt(card, event)].filter(Boolean).join(":");
  return target.closest(".slot") ? "getCardsOnTable" : null;
}
