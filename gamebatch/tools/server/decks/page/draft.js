// The deck that is open. Its cards are entries: {name, count}, with any stats that differ from the pack's.

import { createCardPainter } from "card-painter";
import { DATA, notify } from "gamebatch/tools/server/page/app.js";

export const CARDS = new Map(DATA.cards.map((card) => [card.name, card]));
export const HEROES = DATA.cards.filter((card) => card.kind === "hero");
const DRAFT_KEY = "gamebatch-deck-draft";
export const painter = createCardPainter(DATA.art);

export let shelf = DATA.decks;
// `id` is null until the first save. `base` is the content that it was opened or last saved with.
export let draft = null;
// Draws the whole page after a change to the draft. main.js supplies it, since it knows every part.
export let redraw = null;

export const setRedraw = (draw) => (redraw = draw);
export const setShelf = (decks) => (shelf = decks);
export const restoreDraft = (kept) => (draft = kept);

const inFull = (card) => (typeof card === "string" ? { name: card } : { ...card });
export const isPlain = (entry) => !painter.changesText(entry);
export const manaOf = (entry) => entry.mana ?? CARDS.get(entry.name)?.mana;
export const countOf = (entries) => entries.reduce((sum, entry) => sum + entry.count, 0);
export const cardsText = (count) => `${count} ${count === 1 ? "card" : "cards"}`;

function inShort({ count = 1, ...card }) {
  if (count > 1) return { ...card, count };
  return Object.keys(card).length > 1 ? card : card.name;
}

export const writtenDeck = () => ({ hero: inShort(draft.hero), cards: draft.entries.map(inShort) });
export const content = () => ({ name: draft.name, deck: writtenDeck() });
export const isUnsaved = () => JSON.stringify(content()) !== draft.base;
export const isOwn = () => draft.revision > 0;

export function setDraft({ id, name, deck, revision }) {
  const entries = deck.cards.map((card) => ({ ...inFull(card), count: card.count ?? 1 }));
  draft = { id, name, revision, hero: inFull(deck.hero), entries };
  draft.base = JSON.stringify(content());
}

export function setBlankDraft() {
  // The first starter deck's hero is a fair match for the others, which the cheapest hero need not be.
  setDraft({ id: null, name: "New deck", revision: 0, deck: { hero: shelf[0].hero, cards: [] } });
}

// `entry` is one of the deck's, or a new one with a count of 0.
export function changeCount(entry, by) {
  if (by > 0 && countOf(draft.entries) >= DATA.mostCards) {
    return notify(`This server keeps ${DATA.mostCards} cards in a deck at the most.`);
  }
  if (!draft.entries.includes(entry)) draft.entries.push(entry);
  entry.count += by;
  draft.entries = draft.entries.filter((each) => each.count > 0);
  redraw();
}

// A phone may drop a tab without warning, so unsaved work is kept with the tab. Storage may be switched off.
export function keepDraft() {
  try {
    if (isUnsaved()) sessionStorage.setItem(DRAFT_KEY, JSON.stringify(draft));
    else sessionStorage.removeItem(DRAFT_KEY);
  } catch {}
}

export function keptDraft() {
  try {
    return JSON.parse(sessionStorage.getItem(DRAFT_KEY));
  } catch {
    return null;
  }
}
