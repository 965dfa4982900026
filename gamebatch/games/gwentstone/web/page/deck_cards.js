// The viewer's cards outside a game, for the deck builder. An entry is a card as a scenario writes it in full.

import { ART, drawCard } from "gamebatch/games/gwentstone/view/page/cards.js";
import { html } from "gamebatch/tools/viewer/page/dom.js";

const STAT_WORDS = { mana: "mana", attackDamage: "attack", health: "health" };

export function createCardPainter({ artwork }) {
  ART.cards = new Map(artwork.cards.map((card) => [card.name, card]));
  const givenStats = (entry) => Object.entries(STAT_WORDS).filter(([key]) => key in entry);
  return {
    // `piece` is the card as its pack has it.
    picture(piece, entry = {}) {
      const changed = { ...piece, ...Object.fromEntries(givenStats(entry).map(([key, word]) => [word, entry[key]])) };
      const card = html("div", { class: "card", role: "img" });
      drawCard(card, { ...changed, baseAttack: changed.attack, baseHealth: changed.health });
      card.removeAttribute("tabindex");
      return card;
    },
    changesText: (entry) => givenStats(entry).map(([key, word]) => `${entry[key]} ${word}`).join(", "),
    withoutChanges: (entry) => Object.fromEntries(Object.entries(entry).filter(([key]) => !(key in STAT_WORDS))),
  };
}
