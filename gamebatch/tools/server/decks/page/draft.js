// The deck that is open. Its cards are entries: {name, count}, with any stats that differ from the pack's.

const CARDS = new Map(DATA.cards.map((card) => [card.name, card]));
const HEROES = DATA.cards.filter((card) => card.kind === "hero");
const DRAFT_KEY = "gamebatch-deck-draft";
const painter = createCardPainter(DATA.art);

let shelf = DATA.decks;
// `id` is null until the first save. `base` is the content that it was opened or last saved with.
let draft = null;

const inFull = (card) => (typeof card === "string" ? { name: card } : { ...card });
const isPlain = (entry) => !painter.changesText(entry);
const manaOf = (entry) => entry.mana ?? CARDS.get(entry.name)?.mana;
const countOf = (entries) => entries.reduce((sum, entry) => sum + entry.count, 0);
const cardsText = (count) => `${count} ${count === 1 ? "card" : "cards"}`;

function inShort({ count = 1, ...card }) {
  if (count > 1) return { ...card, count };
  return Object.keys(card).length > 1 ? card : card.name;
}

const writtenDeck = () => ({ hero: inShort(draft.hero), cards: draft.entries.map(inShort) });
const content = () => ({ name: draft.name, deck: writtenDeck() });
const isUnsaved = () => JSON.stringify(content()) !== draft.base;
const isOwn = () => draft.revision > 0;

function setDraft({ id, name, deck, revision }) {
  const entries = deck.cards.map((card) => ({ ...inFull(card), count: card.count ?? 1 }));
  draft = { id, name, revision, hero: inFull(deck.hero), entries };
  draft.base = JSON.stringify(content());
}

function setBlankDraft() {
  // The first starter deck's hero is a fair match for the others, which the cheapest hero need not be.
  setDraft({ id: null, name: "New deck", revision: 0, deck: { hero: shelf[0].hero, cards: [] } });
}

// `entry` is one of the deck's, or a new one with a count of 0.
function changeCount(entry, by) {
  if (by > 0 && countOf(draft.entries) >= DATA.mostCards) {
    return notify(`This server keeps ${DATA.mostCards} cards in a deck at the most.`);
  }
  if (!draft.entries.includes(entry)) draft.entries.push(entry);
  entry.count += by;
  draft.entries = draft.entries.filter((each) => each.count > 0);
  redraw();
}

// A phone may drop a tab without warning, so unsaved work is kept with the tab. Storage may be switched off.
function keepDraft() {
  try {
    if (isUnsaved()) sessionStorage.setItem(DRAFT_KEY, JSON.stringify(draft));
    else sessionStorage.removeItem(DRAFT_KEY);
  } catch {}
}

function keptDraft() {
  try {
    return JSON.parse(sessionStorage.getItem(DRAFT_KEY));
  } catch {
    return null;
  }
}
