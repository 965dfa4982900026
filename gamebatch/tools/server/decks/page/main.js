// Saving, copying and deleting decks, and joining the page's parts.

import { pickHero, setUpCollection, tiles } from "gamebatch/tools/server/decks/page/collection.js";
import {
  content, draft, isOwn, isUnsaved, keepDraft, keptDraft, redraw, restoreDraft, setBlankDraft, setDraft, setRedraw,
  shelf,
} from "gamebatch/tools/server/decks/page/draft.js";
import { copyExport, importFile, importText, openExport, openImport } from "gamebatch/tools/server/decks/page/files.js";
import { askForVerdict, drawCurve, drawEntries, drawHero } from "gamebatch/tools/server/decks/page/list.js";
import { deckPath, mayLeaveDraft, openDeck, refreshShelf, showDraft } from "gamebatch/tools/server/decks/page/shelf.js";
import { drawOpponents, markStaleTrial, pollTrial, startOrStopTrial } from "gamebatch/tools/server/decks/page/trial.js";
import { call, confirmed, notify, reporting } from "gamebatch/tools/server/page/app.js";
import { byId } from "gamebatch/tools/viewer/page/dom.js";

let isBusy = false;

// An action that ignores a second click while the first is under way.
const oneAtATime = (action) => reporting(async () => {
  if (isBusy) return;
  isBusy = true;
  try {
    await action();
  } finally {
    isBusy = false;
    byId("shelf").value = draft.id ?? "";
  }
});

function savedText() {
  if (isUnsaved()) return "Unsaved changes";
  if (isOwn()) return "Saved";
  return draft.id ? "A starter deck" : "";
}

function drawDraft() {
  if (byId("name").value !== draft.name) byId("name").value = draft.name;
  byId("saved").textContent = savedText();
  byId("saved").classList.toggle("warning", isUnsaved());
  byId("save").textContent = draft.id && !isOwn() ? "Save as mine" : "Save";
  byId("delete").disabled = !isOwn();
  for (const { update } of tiles) update();
  drawHero();
  drawCurve();
  drawEntries();
  markStaleTrial();
  keepDraft();
  askForVerdict();
}

async function openPicked() {
  const id = byId("shelf").value;
  if (await mayLeaveDraft()) await openDeck(id);
}

async function startNewDeck() {
  if (!(await mayLeaveDraft())) return;
  setBlankDraft();
  showDraft();
  byId("name").select();
}

// Changes that are made while the request is under way stay unsaved.
async function store(method, path, sent) {
  const nameBefore = draft.name;
  const { id, name, revision } = await call(method, path, sent);
  if (draft.name === nameBefore) draft.name = name;
  Object.assign(draft, { id, revision, base: JSON.stringify({ name, deck: sent.deck }) });
  redraw();
  await refreshShelf();
}

async function saveAsNew() {
  await store("POST", "/api/decks", content());
  notify(`Saved as "${draft.name}".`, "good");
}

async function save() {
  if (!isOwn()) return saveAsNew();
  try {
    await store("PUT", deckPath(draft.id), { ...content(), revision: draft.revision });
  } catch (error) {
    if (![404, 409].includes(error.status)) throw error;
    await refreshShelf();
    if (await confirmed(`${error.message} Save what you have here as a new deck?`, "Save as new")) await saveAsNew();
  }
}

async function deleteDeck() {
  if (!(await confirmed(`Delete "${draft.name}"? This cannot be undone.`, "Delete"))) return;
  try {
    await call("DELETE", deckPath(draft.id), { revision: draft.revision });
  } catch (error) {
    if (error.status === 409) {
      if (!isUnsaved()) await openDeck(draft.id);
      return notify(`${error.message} It was not deleted.`);
    }
    if (error.status !== 404) throw error;
  }
  setBlankDraft();
  showDraft();
  byId("new").focus();
  await refreshShelf();
}

// Takes over what another tab has saved, unless there is work here that it would replace.
async function catchUp() {
  await refreshShelf();
  if (isBusy || !isOwn()) return;
  if (!shelf.some((deck) => deck.id === draft.id)) {
    // It was deleted, so this tab has the only copy.
    draft.base = null;
    return redraw();
  }
  const stored = await call("GET", deckPath(draft.id));
  if (isBusy || isUnsaved() || stored.id !== draft.id || stored.revision <= draft.revision) return;
  setDraft(stored);
  showDraft();
}

function showView(view) {
  byId("builder").dataset.view = view;
  scrollTo(0, 0);
  for (const each of byId("views").children) each.setAttribute("aria-pressed", each.dataset.view === view);
}

function onShortcut(event) {
  if (document.querySelector("dialog[open]")) return;
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    byId("save").click();
  } else if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    showView("cards");
    byId("search").select();
  }
}

function listen() {
  const clicks = {
    save, new: startNewDeck, copy: saveAsNew, delete: deleteDeck, "copy-export": copyExport, import: openImport, export: openExport,
    run: startOrStopTrial, "import-pasted": () => importText("pasted", byId("import-text").value),
  };
  for (const [id, action] of Object.entries(clicks)) byId(id).addEventListener("click", oneAtATime(action));
  for (const each of byId("views").children) each.addEventListener("click", () => showView(each.dataset.view));
  byId("shelf").addEventListener("change", oneAtATime(openPicked));
  byId("import-file").addEventListener("change", oneAtATime(importFile));
  byId("hero").addEventListener("change", () => pickHero(byId("hero").value));
  byId("name").addEventListener("input", () => {
    draft.name = byId("name").value;
    redraw();
  });
  byId("name").addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && byId("save").click());
  addEventListener("keydown", onShortcut);
  addEventListener("focus", reporting(catchUp));
  addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
}

async function start() {
  setRedraw(drawDraft);
  const linked = shelf.find((deck) => `#${deck.id}` === location.hash);
  const kept = keptDraft();
  if (kept) restoreDraft(kept);
  else if (linked) await call("GET", deckPath(linked.id)).then(setDraft, setBlankDraft);
  else setBlankDraft();
  setUpCollection();
  listen();
  showView("cards");
  showDraft();
  drawOpponents();
  pollTrial();
}

start();
