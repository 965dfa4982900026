// The menu of stored decks, and opening one of them.

import { draft, isUnsaved, redraw, setDraft, setShelf, shelf } from "gamebatch/tools/server/decks/page/draft.js";
import { drawOpponents } from "gamebatch/tools/server/decks/page/trial.js";
import { call, confirmed } from "gamebatch/tools/server/page/app.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

export const deckPath = (id) => `/api/decks/${encodeURIComponent(id)}`;

function drawShelf() {
  const option = ({ id, name, problem }) => html("option", { value: id }, problem ? `${name} (cannot be played)` : name);
  const group = (label, decks) => (decks.length ? [html("optgroup", { label }, decks.map(option))] : []);
  const isListed = shelf.some((deck) => deck.id === draft.id);
  byId("shelf").replaceChildren(
    ...(isListed ? [] : [option({ id: draft.id ?? "", name: draft.id ? "A deleted deck" : "A new deck" })]),
    ...group("Your decks", shelf.filter((deck) => !deck.isStarter)),
    ...group("Starter decks", shelf.filter((deck) => deck.isStarter)),
  );
  byId("shelf").value = draft.id ?? "";
  history.replaceState(null, "", draft.id ? `#${draft.id}` : location.pathname);
}

export function showDraft() {
  drawShelf();
  redraw();
}

export async function refreshShelf() {
  const { decks } = await call("GET", "/api/decks");
  if (JSON.stringify(decks) === JSON.stringify(shelf)) return;
  setShelf(decks);
  drawShelf();
  drawOpponents();
}

export async function openDeck(id) {
  setDraft(await call("GET", deckPath(id)));
  showDraft();
}

export async function mayLeaveDraft() {
  return !isUnsaved() || confirmed(`"${draft.name}" has unsaved changes. Discard them?`, "Discard");
}
