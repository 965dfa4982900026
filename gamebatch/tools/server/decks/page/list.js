// The open deck: its hero, its mana curve, its cards, and what the server says of it.

import {
  CARDS, cardsText, changeCount, countOf, draft, HEROES, manaOf, painter, redraw, writtenDeck,
} from "gamebatch/tools/server/decks/page/draft.js";
import { button, call } from "gamebatch/tools/server/page/app.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

const LAST_BAR = 7;
const review = { asked: null, isBusy: false };

export function drawHero() {
  const { hero } = draft;
  const card = CARDS.get(hero.name);
  const names = new Set([...HEROES.map(({ name }) => name), hero.name]);
  byId("hero").replaceChildren(...[...names].map((name) => html("option", { value: name }, name)));
  byId("hero").value = hero.name;
  byId("hero-picture").replaceChildren(card ? painter.picture(card.piece, hero) : "");
  byId("hero-text").textContent = card?.text ?? "This hero's pack is not loaded.";
}

export function drawCurve() {
  const known = draft.entries.filter((entry) => manaOf(entry) !== undefined);
  const counts = Array(LAST_BAR + 1).fill(0);
  for (const entry of known) counts[Math.min(manaOf(entry), LAST_BAR)] += entry.count;
  const label = (mana) => (mana === LAST_BAR ? `${mana}+` : String(mana));
  const bar = (count, mana) => html("div", { style: `--share: ${count / Math.max(1, ...counts)}` },
    html("b", {}, count || ""), html("i", {}), html("span", {}, label(mana)));
  const spoken = counts.flatMap((count, mana) => (count ? [`${count} at ${label(mana)} mana`] : []));
  byId("curve").replaceChildren(...counts.map(bar));
  byId("curve").setAttribute("aria-label", spoken.join(", ") || "No cards");
  const mana = known.reduce((sum, entry) => sum + manaOf(entry) * entry.count, 0);
  byId("average").textContent = known.length ? `${(mana / countOf(known)).toFixed(1)} on average` : "";
}

// An imported deck keeps its order, so equal cards may be several entries. They are shown as one row.
function groupedEntries() {
  const groups = new Map();
  for (const entry of draft.entries) {
    const key = `${entry.name}\n${painter.changesText(entry)}`;
    groups.set(key, [...(groups.get(key) ?? []), entry]);
  }
  const cost = ([entry]) => manaOf(entry) ?? -1;
  return [...groups.values()].sort((one, other) => cost(one) - cost(other) || one[0].name.localeCompare(other[0].name));
}

function entryRow(group) {
  const entry = group.at(-1);
  const card = CARDS.get(entry.name);
  const note = card ? painter.changesText(entry) : "not loaded";
  const label = note ? `${entry.name} (${note})` : entry.name;
  return html("li", { title: card?.text },
    html("span", { class: "cost" }, manaOf(entry) ?? "?"),
    html("span", { class: "title" }, entry.name, note && html("small", {}, note)),
    html("div", { class: "stepper" },
      button("−", () => changeCount(entry, -1), { "aria-label": `One less ${label}` }),
      html("b", {}, countOf(group)),
      button("+", () => changeCount(entry, 1), { "aria-label": `One more ${label}` })));
}

export function drawEntries() {
  const list = byId("entries");
  const focused = list.contains(document.activeElement) && document.activeElement.getAttribute("aria-label");
  list.replaceChildren(...groupedEntries().map(entryRow));
  if (focused) {
    const same = [...list.querySelectorAll("button")].find((each) => each.getAttribute("aria-label") === focused);
    (same ?? list).focus({ preventScroll: true });
  }
  byId("size").textContent = cardsText(countOf(draft.entries));
  byId("view-size").textContent = `(${countOf(draft.entries)})`;
}

function usePackStats() {
  draft.hero = painter.withoutChanges(draft.hero);
  draft.entries = draft.entries.map(painter.withoutChanges);
  byId("entries").focus({ preventScroll: true });
  redraw();
}

function drawVerdict({ problems, changed }) {
  const parts = problems.map((problem) => html("p", { class: "problem" }, problem));
  if (changed.length) {
    const cause = `Stats are changed on ${changed.join(", ")}, so it cannot be played against another person.`;
    parts.push(html("p", { class: "warning" }, cause), button("Use the packs' stats", usePackStats));
  }
  byId("verdict").replaceChildren(...(parts.length ? parts : [html("p", { class: "fine" }, "Ready to play.")]));
  byId("view-size").classList.toggle("problem", problems.length > 0);
}

// One request at a time, until the answer is about the deck as it is now.
export async function askForVerdict() {
  if (review.isBusy) return;
  review.isBusy = true;
  try {
    while (review.asked !== JSON.stringify(writtenDeck())) {
      review.asked = JSON.stringify(writtenDeck());
      drawVerdict(await call("POST", "/api/decks/review", { deck: writtenDeck() }));
    }
  } catch (error) {
    review.asked = null;
    drawVerdict({ problems: [`The deck could not be checked. ${error.message}`], changed: [] });
  } finally {
    review.isBusy = false;
  }
}
