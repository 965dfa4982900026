// What the lobby and a game's page have in common.

import { DATA } from "gamebatch/tools/server/page/app.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";
import { listed, seatClass } from "gamebatch/tools/viewer/page/words.js";

// A browser may forbid storage, and then nothing is remembered.
export function recall(key) {
  try {
    return localStorage.getItem(`gamebatch.${key}`);
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`gamebatch.${key}`, value);
  } catch {}
}

// Makes a field keep its value from one visit to the next.
export function keepValue(field, key) {
  const kept = recall(key);
  const isOffered = !field.options || [...field.options].some((option) => option.value === kept && !option.disabled);
  if (kept !== null && isOffered) field.value = kept;
  field.oninput = () => remember(key, field.value);
  return field;
}

export function deckOptions(decks, { isAgainstPerson = false } = {}) {
  return decks.map(({ id, name, problem, isChanged }) => {
    const obstacle = problem ? "not playable yet" : isAgainstPerson && isChanged && "has changed cards";
    const attributes = { value: id, disabled: obstacle ? "" : undefined, title: problem ?? undefined };
    return html("option", attributes, obstacle ? `${name} (${obstacle})` : name);
  });
}

export function anyStarter(decks) {
  const starters = decks.filter((deck) => deck.isStarter && !deck.problem);
  return starters[Math.floor(Math.random() * starters.length)]?.id;
}

export const gamePath = (id) => `/games/${encodeURIComponent(id)}`;
export const nameOf = (game, seat) => game.names[seat] ?? "A free seat";
export const seatName = (game, seat) => html("bdi", { class: seatClass(seat) }, nameOf(game, seat));

// The seat that is called "you". On a shared screen none is.
export const ownSeat = (game) => (game.seats.length === 1 ? game.seats[0] : null);

export function outcome(game) {
  const { winners } = game;
  if (!winners.length) return "No winner";
  const others = winners.filter((seat) => seat !== ownSeat(game)).map((seat) => nameOf(game, seat));
  if (others.length < winners.length) return `${listed(["You", ...others]).join("")} win!`;
  return `${listed(others).join("")} ${others.length > 1 ? "win" : "wins"}`;
}

export function turnText(game) {
  if (game.status === "open") return `Waiting for ${Object.keys(game.names).length > 2 ? "players" : "an opponent"}`;
  if (game.status === "over") return outcome(game);
  return game.toMove === ownSeat(game) ? "Your turn" : `${nameOf(game, game.toMove)}'s turn`;
}

// Whether `value` differs from the last one given for `key`. Drawing again for nothing would lose the focus.
const lastDrawn = new Map();
export function hasChanged(key, value) {
  const [before, now] = [lastDrawn.get(key), JSON.stringify(value)];
  lastDrawn.set(key, now);
  return before !== now;
}

export const KNOWS_RULES = `${DATA.game} rules`;

export const openGuide = () => byId("guide").showModal();
// It must open even when the part of the page that it came in is hidden.
document.body.append(byId("guide"));
byId("open-guide").addEventListener("click", openGuide);
byId("guide").addEventListener("close", () => remember(KNOWS_RULES, "yes"));
