// Drawing a card from its skin, and its tooltip.

import { byId, html, svg } from "gamebatch/tools/viewer/page/dom.js";
import { drawLook, measurer } from "gamebatch/tools/viewer/page/skin.js";

// Filled in by `createBoard`. `cardWidth` is that of a card on the table, in pixels.
export const ART = { cards: new Map(), hiddenLook: null, animations: {}, cardWidth: 100 };
const NAME_PIXELS = 11;
let tipOwner = null;

const KEYWORDS = { doubleAttack: "double attack", untargetable: "untargetable", cannotAttack: "cannot attack" };

// On a small card the name keeps a size that can be read, and is cut short if it then cannot be squeezed in.
function shownName({ name, zone }) {
  const pixels = ART.cardWidth * (zone === "hero" ? 1.2 : 1);
  const size = Math.min(26, Math.max(12, Math.round((100 * NAME_PIXELS) / pixels)));
  const fits = (text) => size <= 14 || (measurer.measureText(text).width * size) / 100 <= 170;
  let text = fits(name) ? name : name.replace(/^The /, "");
  for (const letters = [...text].slice(0, 30); !fits(text); letters.pop()) text = `${letters.join("").trim()}…`;
  return { "shown.name": text, "shown.nameSize": size };
}

// What a skin's expressions read.
function factsOf(piece) {
  const keywords = Object.keys(KEYWORDS).map((keyword) => [`has.${keyword}`, Boolean(piece.keywords?.includes(keyword))]);
  const marks = { "has.silence": Boolean(piece.silenced), "has.effects": Boolean(piece.effects), ...Object.fromEntries(keywords) };
  return { ...piece, ...marks, ...shownName(piece), mana: piece.cost ?? piece.mana, "printed.mana": piece.mana };
}

export function statusText(piece) {
  const stats = { minion: [`${piece.attack} attack`, `${piece.health} health`], hero: [`${piece.health} health`] };
  const marks = ["tank", "silenced", "frozen", "spent"].filter((mark) => piece[mark]);
  marks.push(...Object.keys(KEYWORDS).filter((keyword) => piece.keywords?.includes(keyword)).map((keyword) => KEYWORDS[keyword]));
  return [piece.cost === undefined ? `${piece.mana} mana` : `${piece.cost} mana (printed ${piece.mana})`, ...(stats[piece.kind] ?? []), ...marks, piece.counterText].filter(Boolean).join(", ");
}

export function drawCard(card, piece) {
  const look = piece.kind === "hidden" ? ART.hiddenLook : ART.cards.get(piece.name).look;
  card.piece = piece;
  card.tabIndex = piece.kind === "hidden" ? -1 : 0;
  card.setAttribute("aria-label", piece.kind === "hidden" ? "a hidden card" : `${piece.name}: ${statusText(piece)}`);
  const art = svg("svg", { viewBox: "0 0 100 120", "aria-hidden": true }, drawLook(look, factsOf(piece)));
  card.replaceChildren(html("div", { class: "face" }, art, html("div", { class: "tint" })));
}

export function newCard(id) {
  const card = html("div", { class: "card", role: "img", "data-id": id, "aria-describedby": "tip" });
  for (const event of ["pointerenter", "focus", "click"]) card.addEventListener(event, () => showTip(card));
  for (const event of ["pointerleave", "blur"]) card.addEventListener(event, hideTip);
  return card;
}

// Gives anything but a card a tooltip.
export function withTip(element, content) {
  element.tabIndex = 0;
  for (const event of ["pointerenter", "focus", "click"]) element.addEventListener(event, () => placeTip(element, content()));
  for (const event of ["pointerleave", "blur"]) element.addEventListener(event, hideTip);
  return element;
}

export function hideTip() {
  byId("tip").hidden = true;
}

// The keyboard's focus scrolls to its card, so that tip follows. Any other would be left in mid-air.
export function onScrollWithTip({ target }) {
  if (byId("tip").hidden || !target.contains(tipOwner)) return;
  const { top, bottom } = tipOwner.getBoundingClientRect();
  if (tipOwner.matches(":focus-visible") && bottom > 0 && top < innerHeight) placeTip(tipOwner, [...byId("tip").children]);
  else hideTip();
}

export function showTip(card) {
  const { piece } = card;
  if (piece.kind === "hidden") return;
  const text = ART.cards.get(piece.name).text || "No ability.";
  const [attack, health] = (piece.modifiers ?? []).map((amount) => (amount < 0 ? amount : `+${amount}`));
  placeTip(card, [
    html("h2", {}, piece.name),
    html("p", {}, statusText(piece)),
    html("p", {}, html(piece.silenced ? "s" : "b", {}, text)),
    ...(piece.modifiers ? [html("p", {}, `Buffs and auras give ${attack} attack and ${health} health.`)] : []),
    ...(piece.effects ?? []).map((label) => html("p", { class: "effect" }, label)),
    html("p", { class: "flavour" }, piece.description),
  ]);
}

function placeTip(element, content) {
  const tip = byId("tip");
  tip.replaceChildren(...content);
  tip.hidden = false;
  tipOwner = element;
  const [box, own] = [element.getBoundingClientRect(), tip.getBoundingClientRect()];
  const below = box.bottom + own.height + 8 < innerHeight;
  tip.style.left = `${Math.max(4, Math.min(box.left + (box.width - own.width) / 2, innerWidth - own.width - 4))}px`;
  tip.style.top = `${below ? box.bottom + 6 : Math.max(4, box.top - own.height - 6)}px`;
}
