// Opening, saving, copying and deleting decks, and joining the page's parts.

const deckPath = (id) => `/api/decks/${encodeURIComponent(id)}`;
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

function redraw() {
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

function showDraft() {
  drawShelf();
  redraw();
}

async function refreshShelf() {
  const { decks } = await call("GET", "/api/decks");
  if (JSON.stringify(decks) === JSON.stringify(shelf)) return;
  shelf = decks;
  drawShelf();
  drawOpponents();
}

async function openDeck(id) {
  setDraft(await call("GET", deckPath(id)));
  showDraft();
}

async function mayLeaveDraft() {
  return !isUnsaved() || confirmed(`"${draft.name}" has unsaved changes. Discard them?`, "Discard");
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

function freeName(wanted) {
  let name = wanted;
  for (let number = 2; shelf.some((deck) => deck.name === name); number++) {
    name = `${[...wanted].slice(0, DATA.nameLength - 3).join("")} ${number}`;
  }
  return name;
}

async function saveAsNew() {
  await store("POST", "/api/decks", { ...content(), name: freeName(draft.name.trim()) });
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
    save, new: startNewDeck, copy: saveAsNew, delete: deleteDeck, import: openImport, export: openExport,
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
  addEventListener("keydown", onShortcut);
  addEventListener("focus", reporting(catchUp));
  addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
}

async function start() {
  const linked = shelf.find((deck) => `#${deck.id}` === location.hash);
  const kept = keptDraft();
  if (kept) draft = kept;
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
