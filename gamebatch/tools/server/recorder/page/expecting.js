// Turning a click on a card, a number or a refusal into an expectation.

import { spotOf } from "board";
import { button } from "gamebatch/tools/server/page/app.js";
import { edit, kit, view } from "gamebatch/tools/server/recorder/page/editing.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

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
  if (target.closest("#status")) return "getPlayerTurn";
  const card = target.closest(".card");
  if (card) return [spotOf(card), numberAt(card, event)].filter(Boolean).join(":");
  return target.closest(".slot") ? "getCardsOnTable" : null;
}

const addQuery = (subject) => edit(byId("only-ask").checked ? "ask" : "expect", subject);

export function onExpectClick(event) {
  const subject = subjectAt(event);
  if (subject === "getPlayerTurn" && view.frame.scene.over) edit("expectWinner");
  else if (subject) addQuery(subject);
}

export function drawSubjects() {
  const groups = kit.palette.subjects.flatMap((group, player) => [
    html("h2", { class: `player${player}` }, player ? `Player ${player}` : "The game"),
    html("div", { class: "buttons" },
      Object.entries(group).map(([subject, label]) => button(label, () => addQuery(subject))),
      !player && button("Winner", () => edit("expectWinner"))),
  ]);
  const hint = "In Expect, click a card, a number or an empty place to expect what it shows now. "
    + "In Play, right-click it. Or expect one of these:";
  byId("subjects").replaceChildren(html("p", { class: "hint" }, hint), ...groups);
}

// A refusal's rule and message. Clicking it expects it.
export function refusalButton({ refusal, expect, problems }, step) {
  const isExpected = expect && !problems.length;
  return button([
    html("b", {}, `Rule ${refusal.rule}`), `: ${refusal.message} `,
    html("small", {}, kit.rules[refusal.rule]), " ",
    html("em", {}, isExpected ? "✓ expected" : "Click to expect it."),
  ], () => edit("expectOutcome", undefined, step), { class: isExpected ? "refused as-expected" : "refused" });
}
