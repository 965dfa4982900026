// Import and export.

import { content, draft, writtenDeck } from "gamebatch/tools/server/decks/page/draft.js";
import { mayLeaveDraft, openDeck, refreshShelf } from "gamebatch/tools/server/decks/page/shelf.js";
import { call } from "gamebatch/tools/server/page/app.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

function showImportError(message) {
  byId("import-errors").textContent = message;
  byId("import-errors").hidden = !message;
}

export async function openImport() {
  if (!(await mayLeaveDraft())) return;
  showImportError("");
  byId("importing").showModal();
}

export async function importText(file, text) {
  let answer;
  try {
    answer = await call("POST", "/api/decks/import", { file, text });
  } catch (error) {
    return showImportError(error.message);
  }
  const { added, notes } = answer;
  byId("import-text").value = "";
  byId("importing").close();
  await refreshShelf();
  await openDeck(added[0].id);
  const names = `Added: ${added.map(({ name }) => name).join(", ")}.`;
  byId("imported-title").textContent = added.length === 1 ? "1 deck imported" : `${added.length} decks imported`;
  byId("import-notes").replaceChildren(...[names, ...notes].map((note) => html("li", {}, note)));
  byId("imported").showModal();
}

export async function importFile() {
  const [file] = byId("import-file").files;
  if (!file) return;
  let text;
  try {
    text = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
  } catch {
    return showImportError(`${file.name} cannot be read as UTF-8 text.`);
  } finally {
    // The same file can then be picked again, once it is mended.
    byId("import-file").value = "";
  }
  await importText(file.name, text);
}

export async function openExport() {
  const scenario = await call("POST", "/api/decks/export", content());
  const link = byId("download");
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([JSON.stringify(scenario, null, 2), "\n"], { type: "application/json" }));
  link.download = `${draft.name.trim()}.json`;
  const lines = writtenDeck().cards.map((card) => `    ${JSON.stringify(card)}`);
  byId("export-text").value = `{"comment": ${JSON.stringify(draft.name.trim())}, "decks": [\n  [\n${lines.join(",\n")}\n  ]\n]}`;
  byId("copied").textContent = "";
  byId("exporting").showModal();
  byId("export-text").select();
  byId("export-text").scrollTop = 0;
}

export async function copyExport() {
  byId("export-text").select();
  try {
    await navigator.clipboard.writeText(byId("export-text").value);
    byId("copied").textContent = "Copied.";
  } catch {
    // A page that is not served over HTTPS, or from this machine, has no clipboard.
    byId("copied").textContent = "It is selected: press Ctrl+C.";
  }
}
