// Setting up in the recorder: the palette, the picked card's numbers, and each player's.

import { allowDragging, ART, onBoard } from "board";
import { button, call, reporting } from "gamebatch/tools/server/page/app.js";
import { edit, hasFailed, kit, versions, view, waiting } from "gamebatch/tools/server/recorder/page/editing.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

export { subjectAt } from "gamebatch/games/gwentstone/web/page/subjects.js";

export const ADVICE = {
  setup: "Click a card in the list to add it, or drag it onto the table or a hand. Then choose Play.",
  play: "Move for either side: pick a card and its target, or drag it. Illegal moves are recorded too.",
  expect: "Click a card, one of its numbers, a hero, the mana or an empty place to expect it.",
  subjects: "In Expect, click a card, a number or an empty place to expect what it shows now. "
    + "In Play, right-click it. Or expect one of these:",
};

const DESTINATIONS = [
  { player: 1, inHand: false }, { player: 1, inHand: true }, { player: 2, inHand: false }, { player: 2, inHand: true },
];
const CARD_FIELDS = { mana: "Mana", attackDamage: "Attack", health: "Health", frozen: "Frozen", spent: "Spent" };
const PLAYER_FIELDS = { hero: "Hero", heroHealth: "Health", mana: "Mana", heroSpent: "Hero spent" };
let destination = DESTINATIONS[0];
let pickedId = null;
// The deck builder's, by name and id.
let decks = [];

const arrange = (change) => edit("arrange", change);

export function resetSetup() {
  [pickedId, destination] = [null, DESTINATIONS[0]];
}

async function addCard(name, where) {
  const before = view.position.cards;
  if (!(await arrange({ do: "add", subject: name, ...where }))) return;
  pickedId = Object.keys(view.position.cards).findLast((id) => !before[id]);
  drawSetup();
}

function destinationAt(element) {
  const slot = element?.closest(".slot");
  const side = element?.closest(".hand, .hero, .info");
  const player = slot ? (slot.dataset.x < 2 ? 2 : 1) : Number(side?.id.at(-1));
  return DESTINATIONS.find((each) => each.player === player && each.inHand === !slot);
}

function movePicked(onto) {
  const where = destinationAt(onto);
  const [slot, held] = [onto?.closest(".slot"), onto?.closest(".held")];
  const place = slot ? { x: Number(slot.dataset.x), y: Number(slot.dataset.y) } : held && { y: [...held.parentNode.children].indexOf(held) };
  const subject = pickedId;
  pickedId = null;
  if (where) arrange({ do: "move", subject, ...where, ...place });
}

function deckField(player) {
  const options = decks.map(({ id, name }) => html("option", { value: id }, name));
  const attributes = { id: `deck-${player}`, "aria-label": `Player ${player}: deck` };
  const select = html("select", attributes, html("option", { value: "" }, "Pick…"), options);
  select.addEventListener("change", reporting(async () => {
    const { deck } = await call("GET", `/api/decks/${encodeURIComponent(select.value)}`);
    await arrange({ do: "deck", player, value: deck });
  }));
  return select;
}

async function loadDecks() {
  decks = (await call("GET", "/api/decks")).decks;
  if (view) drawSetup();
}

export function onSetupClick(element) {
  const piece = element.closest(".card")?.piece;
  const side = element.closest(".hero, .info");
  const key = side?.matches(".hero") ? "heroHealth" : "mana";
  if (side) return byId(`${key}-${side.id.at(-1)}`)?.focus();
  pickedId = piece?.id;
  if (!piece) destination = destinationAt(element) ?? destination;
  drawSetup();
  if (piece) byId("card-editor").scrollIntoView({ block: "nearest" });
}

export async function removePicked() {
  const subject = pickedId;
  pickedId = null;
  if (subject) await arrange({ do: "remove", subject });
}

// A checkbox, a number or a list, as the value and `choices` call for.
function field(id, label, value, onChange, choices) {
  const attributes = { id, "aria-label": label };
  const type = typeof value === "boolean" ? "checkbox" : "number";
  const input = choices
    ? html("select", attributes, choices.map((choice) => html("option", {}, choice)))
    : html("input", { ...attributes, type, min: 0, inputmode: "numeric" });
  input[type === "checkbox" ? "checked" : "value"] = value;
  input.addEventListener("focus", () => input.select?.());
  input.addEventListener("change", () => {
    if (type === "checkbox") onChange(input.checked);
    else if (input.value === "") input.value = value;
    else onChange(typeof value === "number" ? Number(input.value) : input.value);
  });
  return input;
}

// Keeps the fields that are there, so that an answer never takes away the focus or what is being typed.
function redraw(holder, key, children) {
  if (holder.dataset.key !== key) {
    holder.dataset.key = key;
    return holder.replaceChildren(...children);
  }
  // The fields are ahead of this answer if another edit is waiting.
  if (waiting > 1 && !hasFailed) return;
  for (const fresh of html("div", {}, children).querySelectorAll("input, select")) {
    const old = holder.querySelector(`[id="${fresh.id}"]`);
    if (old.type === "checkbox") old.checked = fresh.checked;
    else if (old !== document.activeElement || old.matches("select") || hasFailed) old.value = fresh.value;
  }
}

function drawCardEditor() {
  const subject = pickedId;
  const card = view.position.cards?.[subject];
  byId("card-editor").hidden = view.position.isDealt;
  if (!card) {
    const hint = "Click a card on the board to change its numbers, freeze it or remove it.";
    return redraw(byId("card-editor"), "", [html("p", { class: "hint" }, hint)]);
  }
  const fields = Object.entries(CARD_FIELDS).filter(([key]) => key in card).map(([key, label]) => {
    const input = field(`card-${key}`, label, card[key], (value) => arrange({ do: "card", subject, key, value }));
    return html("label", { class: input.type }, label, input);
  });
  const title = html("div", { class: "heading" }, html("h2", {}, card.name), button("Remove", removePicked, { class: "danger" }));
  redraw(byId("card-editor"), `${subject} ${card.name}`, [title, ...fields]);
  onBoard.get(subject)?.classList.add("picked");
}

function drawPlayers() {
  const { position } = view;
  const cells = [html("span", {}), ...[1, 2].map((player) => html("b", { class: `player${player}` }, `Player ${player}`))];
  for (const [key, label] of Object.entries(PLAYER_FIELDS).filter(([key]) => position[key])) {
    const fields = [1, 2].map((player) => {
      const onChange = (value) => arrange({ do: "player", player, key, value });
      const choices = key === "hero" ? kit.palette.heroes : undefined;
      return field(`${key}-${player}`, `Player ${player}: ${label.toLowerCase()}`, position[key][player - 1], onChange, choices);
    });
    // A hero's name needs the whole width.
    if (key === "hero") cells.unshift(...fields.flatMap((each, at) => [html("span", { class: `player${at + 1}` }, `Hero ${at + 1}`), each]));
    else cells.push(html("span", {}, label), ...fields);
  }
  cells.push(html("span", {}, "Deck"), deckField(1), deckField(2));
  const ofGame = (key, label, value, choices) =>
    html("label", {}, label, field(key, label, value, (value) => arrange({ do: "game", key, value }), choices));
  const packs = Object.entries(kit.palette.packs).map(([subject, isOn]) => {
    const input = field(`pack-${subject}`, subject, isOn, (value) => arrange({ do: "pack", subject, value }));
    return html("label", { class: "checkbox" }, subject, input);
  });
  const timing = position.isDealt ? [] : [ofGame("turn", "Turn", position.turn, [1, 2]), ofGame("round", "Round", position.round)];
  const edition = ofGame("edition", "Edition", kit.palette.edition, kit.palette.editions);
  cells.push(html("div", { class: "game-fields" }, timing, edition, packs));
  redraw(byId("players"), `${kit.key} ${position.isDealt} ${JSON.stringify(decks)}`, cells);
}

function paletteButton({ name, kind, mana, attack, health, traits }) {
  const { text } = ART.cards.get(name);
  const element = button([
    html("i", {}, mana), html("span", {}, name, traits.length > 0 && html("em", {}, traits.join(", "))), html("small", {}, kind === "minion" ? `${attack}/${health}` : kind),
  ], () => addCard(name, destination), { draggable: "true", title: text, "aria-label": name });
  element.addEventListener("dragstart", (event) => event.dataTransfer.setData("text/x-card", name));
  return element;
}

function drawPalette() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const fits = (text) => words.every((word) => text.toLowerCase().includes(word));
  const byName = kit.palette.cards.filter((card) => fits(card.name));
  const byText = kit.palette.cards.filter((card) => fits(`${card.name} ${card.kind} ${ART.cards.get(card.name).text}`));
  const found = [...new Set([...byName, ...byText])].map(paletteButton);
  byId("palette").replaceChildren(...(found.length ? found : [html("p", { class: "hint" }, "No card fits.")]));
}

export function useKit() {
  ART.cards = new Map(kit.art.artwork.cards.map((card) => [card.name, card]));
  drawPalette();
}

export function drawSetup() {
  const isOn = versions.mode === "setup";
  for (const element of byId("board").querySelectorAll(isOn ? ".destination, .picked" : ".destination")) {
    element.classList.remove("destination", "picked");
  }
  if (!isOn) return;
  byId("dealt").hidden = !view.position.isDealt;
  byId("adding").hidden = view.position.isDealt;
  DESTINATIONS.forEach((each, index) => byId("destinations").children[index].setAttribute("aria-pressed", each === destination));
  for (const element of view.position.isDealt ? [] : byId("board").querySelectorAll(".slot, .hand")) {
    element.classList.toggle("destination", destinationAt(element) === destination);
  }
  drawCardEditor();
  drawPlayers();
}

export function startSetup() {
  byId("destinations").append(...DESTINATIONS.map((each) => button(`P${each.player} ${each.inHand ? "hand" : "table"}`, () => {
    destination = each;
    drawSetup();
  })));
  byId("search").addEventListener("input", drawPalette);
  byId("search").addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    byId("palette").querySelector("button")?.click();
    byId("search").select();
  });
  allowDragging({
    canDrag: (spot) => versions.mode === "setup" && !view.position.isDealt && /^(card|hand):/.test(spot),
    onLift: (_, card) => (pickedId = card.piece.id),
    onDrop: (_, onto) => movePicked(onto),
  });
  reporting(loadDecks)();
  // They may have changed in the deck builder's tab.
  addEventListener("focus", reporting(loadDecks));
  byId("board").addEventListener("dragover", (event) => destinationAt(event.target) && event.preventDefault());
  byId("board").addEventListener("drop", (event) => {
    const name = event.dataTransfer.getData("text/x-card");
    event.preventDefault();
    if (name) addCard(name, destinationAt(event.target));
  });
}
