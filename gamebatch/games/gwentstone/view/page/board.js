// The table, heroes and hands. Cards are matched by id from one scene to the next.

import { animateStep, stopAnimations } from "gamebatch/games/gwentstone/view/page/animation.js";
import {
  ART, drawCard, hideTip, newCard, onScrollWithTip, showTip, withTip,
} from "gamebatch/games/gwentstone/view/page/cards.js";
import { clearConcerned, markConcerned } from "gamebatch/games/gwentstone/view/page/concerned.js";
import { countOutOfSight, watchHand } from "gamebatch/games/gwentstone/view/page/hands.js";
import { byId, canSee, html, section } from "gamebatch/tools/viewer/page/dom.js";

export const ROW_NAMES = ["back", "front", "front", "back"];
export const slots = [];
export const weather = ROW_NAMES.map((_, x) => html("div", { class: "weather", "data-row": x }));
const FACE_DOWN = {
  kind: "hidden", name: "", zone: "hand", mana: 0, attack: 0, health: 0, baseAttack: 0, baseHealth: 0, nameHash: 0,
  tank: false, frozen: false, spent: false, hasAbility: false, counters: {}, counterText: "",
};
export const handChanges = [];
export let onBoard = new Map();
let namesOfPlayers = {};

export const playerName = (number) => namesOfPlayers[number] || `Player ${number}`;

function layTable(rowSize) {
  document.body.style.setProperty("--places", rowSize);
  slots.push(...ROW_NAMES.map((_, x) => Array.from({ length: rowSize }, (_, y) => html("div", { class: "slot", "data-x": x, "data-y": y }))));
  // The grid's first line has the numbers of the places, and its fourth the status.
  weather.forEach((band, x) => (band.style.gridRow = `${x < 2 ? x + 2 : x + 3} / span 1`));
  byId("table").append(
    ...weather,
    html("div", {}),
    ...slots[0].map((_, y) => html("div", { class: "axis" }, `y=${y}`)),
    ...slots.flatMap((row, x) => [
      ...(x === 2 ? [html("div", { id: "status" })] : []),
      html("div", { class: "axis" }, `x=${x}`, html("small", {}, ROW_NAMES[x])),
      ...row,
    ]),
  );
}

// Each hand is stored as a change to the one before it.
export function cardsOfHand(place) {
  const changes = [];
  for (let at = place; at !== null; at = handChanges[at].before) changes.push(handChanges[at]);
  const cards = [];
  for (const { start, removed, added } of changes.reverse()) cards.splice(start, removed, ...added);
  return cards;
}

// `name` gives a player's text or element. Only a live game can be stopped.
function headlineParts({ round, turn, over, winner, choice, isStopped }, name) {
  if (isStopped) return [`Stopped in round ${round}`];
  if (over) return winner ? [name(winner), ` wins in round ${round}`] : [`A draw in round ${round}`];
  return [`Round ${round} · `, name(choice?.player ?? turn), choice ? " to choose" : " to move"];
}

const headline = (scene) => headlineParts(scene, (number) => `${scene.over ? "Player" : "player"} ${number}`).join("");
const namedHeadline = (scene) => html("span", {}, headlineParts(scene, (number) => html("bdi", {}, playerName(number))));

function graveyardTip(number, { buried, graveyard }) {
  const earlier = buried > graveyard.length ? [`${buried - graveyard.length} earlier cards`] : [];
  return [html("h2", {}, `${playerName(number)}'s graveyard`), html("p", {}, [...earlier, ...graveyard].join(", ") || "Empty.")];
}

function effectChip({ name, label, times }) {
  const chip = html("span", { class: "chip", "aria-label": label }, html("span", {}, name), times ? html("small", {}, times) : null);
  return withTip(chip, () => [html("h2", {}, name), html("p", {}, label), html("p", {}, html("b", {}, ART.cards.get(name)?.text))]);
}

function drawInfo(number, player, handSize, secrets, scene) {
  const info = byId(`info${number}`);
  const active = scene.over ? scene.winner : (scene.choice?.player ?? scene.turn);
  info.classList.toggle("active", active === number);
  info.replaceChildren(
    html("h2", {}, playerName(number)),
    html("div", { class: "mana" }, html("i", {}), html("b", {}, player.mana), " mana"),
    html("div", { class: "deck" }, html("i", {}), html("b", {}, player.deck), " deck"),
    html("div", { class: "hand-size" }, html("i", {}), html("b", {}, handSize), " hand"),
    ...(player.graveyard ? [withTip(html("div", { class: "graveyard" }, html("i", {}), html("b", {}, player.buried), " buried"), () => graveyardTip(number, player))] : []),
    ...(secrets.length ? [html("div", { class: "secrets", role: "group", "aria-label": "Secrets" }, secrets)] : []),
    ...(player.effects ?? []).map(effectChip),
    html("div", { class: "active-mark" }, scene.over ? "★ winner" : "▸ to act"),
  );
}

function drawBoard(scene, viewer) {
  const earlier = onBoard;
  onBoard = new Map();
  const cardFor = (piece) => {
    const card = earlier.get(piece.id) ?? newCard(piece.id);
    if (card.piece !== piece) drawCard(card, piece);
    onBoard.set(piece.id, card);
    return card;
  };
  // Moving an element would take the focus from it.
  const put = (holder, card) => holder.firstChild !== card && holder.replaceChildren(...(card ? [card] : []));
  weather.forEach((band, x) => band.replaceChildren(...(scene.rowEffects?.[x] ?? []).map(effectChip)));
  slots.forEach((row, x) => row.forEach((slot, y) => put(slot, scene.rows[x][y] ? cardFor(scene.rows[x][y]) : null)));
  scene.players.forEach((player, index) => {
    const owner = index + 1;
    const seen = (piece, zone, at) => (!piece || (viewer && viewer !== owner) ? { ...FACE_DOWN, zone, owner, id: `hidden${owner}.${zone}${at}` } : piece);
    const priced = (piece) => {
      const [cost, stats] = [player.costs?.[piece.id], player.buffed?.[piece.id]];
      if (cost === undefined && !stats) return piece;
      return { ...piece, ...(cost !== undefined && { cost }), ...(stats && { attack: stats[0], health: stats[1] }) };
    };
    const hand = cardsOfHand(player.hand).map((piece, at) => cardFor(priced(seen(piece, "hand", at))));
    const secrets = (player.secrets ?? []).map((piece, at) => cardFor(seen(piece, "secret", at)));
    const holder = byId(`hand${owner}`);
    holder.setAttribute("aria-label", `${playerName(owner)}'s hand`);
    // Only the places that hold another card are rebuilt, since a hand may be very long.
    const places = [...holder.children];
    for (const place of places.slice(hand.length)) place.remove();
    hand.forEach((card, at) => {
      if (!places[at]) holder.append(html("div", { class: "held" }, card, at));
      else if (places[at].firstChild !== card) places[at].replaceChildren(card, at);
    });
    put(byId(`hero${owner}`), cardFor(player.hero));
    const mana = viewer && viewer !== owner ? (player.apparentMana ?? player.mana) : player.mana;
    drawInfo(owner, { ...player, mana }, hand.length, secrets, scene);
  });
  byId("status").replaceChildren(namesOfPlayers[1] ? namedHeadline(scene) : headline(scene));
  for (const owner of [1, 2]) countOutOfSight(byId(`hand${owner}`));
  const pointedAt = document.querySelector(".card:focus, .card:hover");
  pointedAt?.piece ? showTip(pointedAt) : hideTip();
}

function measureBoard() {
  const measured = (card) => ({ card, art: card.querySelector("svg"), zone: card.piece.zone, box: card.getBoundingClientRect() });
  // Far along a long hand, the browser lays out only the cards in sight, and measuring the rest is slow.
  const laidOut = [...onBoard].filter(([, card]) => card.checkVisibility?.({ contentVisibilityAuto: true }) ?? true);
  return new Map(laidOut.map(([id, card]) => [id, measured(card)]));
}

// Names are drawn for the size of the cards, which follows the window's.
function followCardWidth() {
  const width = slots[0][0].offsetWidth || ART.cardWidth;
  if (width === ART.cardWidth) return;
  ART.cardWidth = width;
  for (const card of onBoard.values()) drawCard(card, card.piece);
}

function choiceDetails({ choice }, viewer) {
  if (!choice) return [];
  const asker = choice.card ? [html("b", {}, choice.card), ` asks player ${choice.player}: `] : [];
  const place = ({ x, y }) => (x === undefined ? "" : ` at (${x},${y})`);
  const about = Object.entries(choice.about).map(([role, unit]) => html("p", { class: "hint" }, `${role}: ${unit.name}${place(unit)}`));
  const options = canSee(choice, viewer) && html("ol", { start: 0 }, choice.options.map((option) => html("li", {}, option)));
  return section(`Player ${choice.player} must choose`, html("div", { id: "choice" }, html("span", { class: "gist" }, asker, choice.prompt), about, options));
}

export function createBoard({ artwork, animations, scenes }) {
  Object.assign(ART, { cards: new Map(artwork.cards.map((card) => [card.name, card])), hiddenLook: artwork.hiddenLook, animations });
  layTable(artwork.rowSize);
  for (const scene of new Set(scenes)) handChanges.push(...scene.handChanges);
  addEventListener("keydown", (event) => event.key === "Escape" && hideTip());
  addEventListener("scroll", onScrollWithTip, true);
  for (const owner of [1, 2]) watchHand(byId(`hand${owner}`));
  followCardWidth();
  new ResizeObserver(followCardWidth).observe(slots[0][0]);
  return {
    draw({ scene, viewer, animation, names = {} }) {
      namesOfPlayers = names;
      stopAnimations();
      clearConcerned();
      const before = animation && measureBoard();
      drawBoard(scene, viewer);
      return animation ? animateStep(before, measureBoard(), animation.events, animation.speed) : 0;
    },
    headline,
    caption: (scene) => scene.players.map((player) => player.hero.name).join(" v "),
    onTurn: (scene) => [scene.turn],
    startsTurn: (step) => step.told.events.some((event) => event.event === "turnStart"),
    label: (text) => text.replace(/card(Attacker|Attacked)=/g, ""),
    details: choiceDetails,
    mark: (step) => markConcerned(step, slots, onBoard),
    keys: { Tab: "a card's rules" },
  };
}
