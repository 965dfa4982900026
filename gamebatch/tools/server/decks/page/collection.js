// The cards of the loaded packs, with their search and filters.

import {
  cardsText, changeCount, countOf, draft, isPlain, painter, redraw,
} from "gamebatch/tools/server/decks/page/draft.js";
import { button, DATA } from "gamebatch/tools/server/page/app.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

const FILTERS = ["kind", "mana", "pack"];
export const tiles = DATA.cards.map((card) => (card.kind === "hero" ? heroTile(card) : cardTile(card)));

function tile(card, onPicture, controls, update) {
  const picture = painter.picture(card.piece);
  picture.addEventListener("click", onPicture);
  const words = html("div", { class: "words" },
    html("h3", {}, card.name), html("p", { class: "hint" }, card.traits.join(" · ")), html("p", {}, card.text));
  const element = html("li", { class: "tile", "data-name": card.name }, picture, words, controls);
  return { card, element, update: () => element.classList.toggle("taken", update()) };
}

function cardTile(card) {
  const copies = () => draft.entries.filter((entry) => entry.name === card.name);
  const add = () => changeCount(copies().find(isPlain) ?? { name: card.name, count: 0 }, 1);
  const remove = () => copies().length && changeCount(copies().at(-1), -1);
  const count = html("b", {});
  const less = button("−", remove, { "aria-label": `Remove ${card.name}` });
  const more = button("+", add, { "aria-label": `Add ${card.name}` });
  return tile(card, add, html("div", { class: "stepper" }, less, count, more), () => {
    const held = countOf(copies());
    if (!held && document.activeElement === less) more.focus();
    count.textContent = held;
    less.disabled = !held;
    return held > 0;
  });
}

function heroTile(card) {
  const pick = button("", () => pickHero(card.name), { "aria-label": `Pick ${card.name}` });
  return tile(card, () => pickHero(card.name), html("div", { class: "stepper" }, pick), () => {
    const isPicked = draft.hero.name === card.name;
    pick.textContent = isPicked ? "Your hero" : "Pick";
    pick.setAttribute("aria-pressed", isPicked);
    return isPicked;
  });
}

export function pickHero(name) {
  if (name !== draft.hero.name) draft.hero = { name };
  redraw();
}

function isWanted(card) {
  const text = [card.name, card.text, ...card.traits].join(" ").toLowerCase();
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const passes = (key) => ["", String(card[key])].includes(byId(key).value);
  return FILTERS.every(passes) && words.every((word) => text.includes(word));
}

function filterTiles() {
  for (const { card, element } of tiles) element.hidden = !isWanted(card);
  const count = DATA.cards.filter(isWanted).length;
  byId("found").textContent = count ? `${count} of ${cardsText(tiles.length)}` : "No card matches.";
}

export function setUpCollection() {
  for (const key of FILTERS) {
    const values = [...new Set(DATA.cards.map((card) => card[key]))];
    if (key === "mana") values.sort((one, other) => one - other);
    byId(key).append(...values.map((value) => html("option", { value }, key === "mana" ? `${value} mana` : value)));
    byId(key).hidden = values.length < 2;
  }
  byId("filters").addEventListener("input", filterTiles);
  byId("tiles").append(...tiles.map(({ element }) => element));
  filterTiles();
}
