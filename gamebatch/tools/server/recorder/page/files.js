// New, Open, Save and Download.

import { resetSetup } from "author";
import { button, call, confirmed, DATA, notify, reporting } from "gamebatch/tools/server/page/app.js";
import {
  accept, ask, inTurn, kit, load, timeline, versions, view,
} from "gamebatch/tools/server/recorder/page/editing.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

// A name from the first move, so that a test can be saved without typing.
function suggestedName() {
  const move = view.steps.find((step) => step.refusal) ?? view.steps.find((step) => step.isMove);
  const words = move ? `${move.command.replace(/[A-Z]/g, "-$&")} ${move.arguments} ${move.refusal?.rule ?? ""}` : "new-test";
  return words.toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-").slice(0, 60).replace(/-$/, "");
}

const chosenName = () => byId("name").value.trim().replace(/\.json$/i, "") || suggestedName();

export function drawFile() {
  const { name, file, text, stamp } = versions.now;
  if (document.activeElement !== byId("name")) byId("name").value = name ?? "";
  byId("name").placeholder = suggestedName();
  const state = text === versions.savedText ? "Same as" : "Unsaved changes to";
  const where = file ? `${state} ${file} in ${DATA.root}` : `Not saved yet. Save writes into ${DATA.root}`;
  const changed = file && stamp !== view.stampNow && `${file} has changed since you opened it. Save under another name, or open it again.`;
  byId("where").textContent = DATA.isOwner ? changed || where : "Only the owner's link can open and save the suite's files.";
}

export async function noteStamp() {
  view.stampNow = (await ask(versions.now)).stampNow;
  drawFile();
}

export async function openFile(file) {
  const answer = await call("POST", "/api/record/open", { file, kit: kit?.key });
  versions.mode = "play";
  versions.savedText = answer.note ? null : answer.text;
  versions.safeText = answer.text;
  accept(answer, answer);
  if (answer.note) notify(answer.note, "good");
}

async function chooseFile() {
  const files = await call("GET", "/api/record/tests");
  const list = () => {
    const found = files.filter((file) => file.toLowerCase().includes(byId("filter").value.toLowerCase()));
    const choices = found.map((file) => button(file, () => {
      byId("opener").close();
      inTurn(() => leaveFor(() => openFile(file)));
    }));
    byId("tests").replaceChildren(...(choices.length ? choices : [html("p", { class: "hint" }, "No scenario was found.")]));
  };
  byId("filter").oninput = list;
  byId("filter").onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    byId("tests").querySelector("button")?.click();
  };
  list();
  byId("opener").showModal();
}

// `safeText` is a text that is no loss: as it was begun, opened or downloaded.
const hasUnsavedWork = () => versions.past.length > 0 && ![versions.savedText, versions.safeText].includes(versions.now.text);

export function askBeforeLeaving(event) {
  if (hasUnsavedWork()) event.preventDefault();
}

async function leaveFor(another) {
  const hasChanges = hasUnsavedWork();
  await another();
  if (hasChanges) notify("The last test was not saved. Undo brings it back.", "good");
}

export async function startNew() {
  const answer = await call("POST", "/api/record/show", { kit: kit?.key });
  versions.mode = "setup";
  versions.safeText = answer.text;
  resetSetup();
  accept(answer, {});
}

async function save() {
  const { text, file, stamp } = versions.now;
  const request = { text, file, stamp, name: chosenName() };
  let answer = await call("POST", "/api/record/save", request);
  while (answer.existing) {
    if (!(await confirmed(answer.question, answer.isOwn ? "Save" : "Replace"))) return;
    answer = await call("POST", "/api/record/save", { ...request, replace: answer.existing });
  }
  versions.savedText = answer.text;
  // Undo should not take back the name, unless earlier versions have paths that start elsewhere.
  const saved = { file: answer.file, name: request.name, stamp: answer.stamp };
  if (answer.text === text) {
    const all = [...versions.past, versions.now, ...versions.future];
    for (const version of all.filter(({ test }) => test === versions.now.test)) Object.assign(version, saved);
  }
  await load({ ...versions.now, ...saved, text: answer.text });
  notify(`Saved ${answer.saved.join(" and ")}.${DATA.codeFlag ? ` Check it with the same ${DATA.codeFlag}.` : ""}`, "good");
}

function download() {
  const address = URL.createObjectURL(new Blob([versions.now.text], { type: "application/json" }));
  html("a", { href: address, download: `${chosenName().split("/").at(-1)}.json` }).click();
  URL.revokeObjectURL(address);
  versions.safeText = versions.now.text;
  timeline.keep();
}

export function startFiles() {
  addEventListener("beforeunload", askBeforeLeaving);
  byId("saving").addEventListener("submit", (event) => {
    event.preventDefault();
    if (view) inTurn(DATA.isOwner ? save : download);
  });
  byId("name").addEventListener("input", () => {
    versions.now.name = byId("name").value;
    timeline.keep();
  });
  byId("download").addEventListener("click", () => view && inTurn(download));
  byId("new").addEventListener("click", () => inTurn(() => leaveFor(startNew)));
  byId("open")?.addEventListener("click", reporting(chooseFile));
}
