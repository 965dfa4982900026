// The recorder's page. It draws what the server answers to each edit.

import {
  ADVICE, drawSetup, onSetupClick, removePicked, startSetup, subjectAt, useKit as useTools,
} from "author";
import { createLiveBoard } from "board";
import { DATA } from "gamebatch/tools/server/page/app.js";
import {
  edit, goTo, inTurn, kit, load, setMode, setPage, travel, versions, view,
} from "gamebatch/tools/server/recorder/page/editing.js";
import { drawSubjects, expectSubject, refusalButton } from "gamebatch/tools/server/recorder/page/expecting.js";
import {
  askBeforeLeaving, drawFile, noteStamp, openFile, startFiles, startNew,
} from "gamebatch/tools/server/recorder/page/files.js";
import { drawJson, drawSteps, startSteps } from "gamebatch/tools/server/recorder/page/steps.js";
import { byId, html } from "gamebatch/tools/viewer/page/dom.js";

const MODES = ["setup", "play", "expect"];
const modeButtons = document.querySelectorAll("#modes [data-mode]");
let board = null;

function reload() {
  removeEventListener("beforeunload", askBeforeLeaving);
  location.reload();
}

function useKit() {
  board ??= createLiveBoard(kit.art, { onGesture: (gesture) => edit("move", gesture), onSpot: onKeyAtSpot });
  useTools();
}

function draw(animate = false) {
  const { mode } = versions;
  const last = view.steps[view.step - 1];
  document.body.dataset.mode = mode;
  for (const each of modeButtons) each.setAttribute("aria-pressed", each.dataset.mode === mode);
  byId("setup-tools").hidden = mode !== "setup";
  byId("expect-tools").hidden = mode === "setup";
  byId("undo").disabled = !versions.past.length;
  byId("redo").disabled = !versions.future.length;
  const isAmid = mode === "play" && view.step < view.steps.length;
  const text = isAmid ? "A move goes in after this step. The later steps are kept, and played again." : ADVICE[mode];
  board.show(mode === "play" ? view.frame : { ...view.frame, offers: [] }, { animate, text });
  if (last?.refusal) byId("prompt").replaceChildren(refusalButton(last, view.step));
  else if (last?.expect && last.isPlayed && !last.problems.length) {
    byId("prompt").replaceChildren(html("p", {}, `${last.command} expects `, html("code", {}, last.expect)));
  }
  drawSetup();
  drawSubjects(ADVICE.subjects);
  drawSteps();
  drawJson();
  drawFile();
}

// Returns whether the click or key was the recorder's, and not part of a move.
function onBoardEvent(event) {
  if (versions.mode === "setup") onSetupClick(event.target);
  else if (versions.mode === "expect" || event.shiftKey || event.target.closest(".info, #status")) expectSubject(subjectAt(event));
  else return false;
  return true;
}

const onKeyAtSpot = (spot, event) => event.type === "keydown" && onBoardEvent(event);

function onShortcut(event) {
  if (!view || document.querySelector("dialog[open]")) return;
  const key = event.key.toLowerCase();
  const isTyping = event.target.matches("input:not([type=checkbox], [type=number]), textarea");
  const withControl = { s: () => byId("saving").requestSubmit() };
  if (!isTyping) Object.assign(withControl, { z: () => travel(event.shiftKey ? "future" : "past"), y: () => travel("future") });
  const alone = event.target.matches("input, select, textarea") ? {} : {
    ...Object.fromEntries(MODES.map((mode, index) => [index + 1, () => setMode(mode)])),
    "/": () => goTo(undefined, undefined, "setup").then(() => byId("search")?.select()),
    delete: () => versions.mode === "setup" && removePicked(),
  };
  const action = event.altKey ? null : (event.ctrlKey || event.metaKey ? withControl : alone)[key];
  if (!action) return;
  event.preventDefault();
  // A number that is being typed counts before the shortcut does.
  if (event.target.matches("[type=number]")) event.target.blur();
  action();
}

// If the tab's test no longer plays, as when a pack is gone, it stays in the history and in the JSON editor.
async function begin() {
  if (versions.now) {
    if (!(await inTurn(() => load(versions.now)))) byId("json").textContent = versions.now.text;
  } else if (!(DATA.given && (await inTurn(() => openFile(DATA.given))))) {
    await inTurn(startNew);
  }
}

for (const each of modeButtons) each.addEventListener("click", () => setMode(each.dataset.mode));
byId("undo").addEventListener("click", () => travel("past"));
byId("redo").addEventListener("click", () => travel("future"));
byId("board").addEventListener("click", (event) => view && onBoardEvent(event) && event.stopImmediatePropagation(), true);
byId("board").addEventListener("contextmenu", (event) => {
  if (!view || versions.mode === "setup" || !subjectAt(event)) return;
  event.preventDefault();
  expectSubject(subjectAt(event));
});
addEventListener("keydown", onShortcut);
// The file may have been edited while another window was in front.
addEventListener("focus", () => view && versions.now.file && inTurn(noteStamp));
setPage({ draw, useKit, reload });
startSetup();
startSteps();
startFiles();
begin();
