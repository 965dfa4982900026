// The test that is open. Each edit goes to the server with the scenario, and the answer is kept here.

import { call, DATA, notify } from "gamebatch/tools/server/page/app.js";
import { createHistory } from "gamebatch/tools/server/recorder/page/history.js";

export const LAST_STEP = 2 ** 31 - 1;
// The subject that stands for the end of the game.
export const WINNER = Symbol("winner");
export const timeline = createHistory(DATA.storageKey);
export const { versions } = timeline;
// The server's last answer, and the artwork and palette of its ruleset.
export let view = null;
export let kit = null;
// Whether what is being drawn follows a refused request, so that fields must show the old values again.
export let hasFailed = false;
let queue = Promise.resolve();
export let waiting = 0;
// What shows an answer: `draw`, `useKit` and `reload`. recorder.js supplies it, since it knows every part.
let page = null;

export const setPage = (given) => (page = given);

// Requests go one at a time, so that each edit starts from the one before. Resolves to whether it worked.
export function inTurn(work) {
  document.body.setAttribute("aria-busy", ++waiting > 0);
  const attempt = async () => {
    try {
      await work();
      return true;
    } catch (error) {
      if (error.status === undefined) reportError(error);
      else notify(error.message);
      hasFailed = true;
      if (view) page.draw();
      hasFailed = false;
      return false;
    } finally {
      document.body.setAttribute("aria-busy", --waiting > 0);
    }
  };
  return (queue = queue.then(attempt));
}

export function ask({ text, file, game, step }, change) {
  return call("POST", "/api/record/show", { text, file, game, step, edit: change, kit: kit?.key });
}

export const load = async (version) => accept(await ask(version), version);

// `step` is where the edit applies, if not at the present step.
export function edit(kind, value, step) {
  return inTurn(async () => {
    const answer = await ask({ ...versions.now, step: step ?? versions.now.step }, { kind, value });
    if (kind === "addGame") versions.mode = "setup";
    if (versions.mode === "setup" && answer.step) versions.mode = "play";
    accept(answer, versions.now, kind === "move" && !answer.steps[answer.step - 1].refusal);
  });
}

// Setting up shows the start, and any other mode goes back to the step that was left.
export function goTo(game, step, mode) {
  return inTurn(async () => {
    const isReturn = step === undefined;
    const target = { ...versions.now, game: game ?? versions.now.game, step: isReturn ? stepFor(mode) : step };
    const answer = await ask(target);
    if (mode === "setup" && versions.mode !== "setup") versions.leftAt = versions.now.step;
    versions.mode = mode ?? (versions.mode === "setup" && answer.step ? "play" : versions.mode);
    accept(answer, target);
  });
}

function stepFor(mode) {
  if (mode === "setup") return 0;
  return versions.mode === "setup" ? (versions.leftAt ?? LAST_STEP) : versions.now.step;
}

export function setMode(mode) {
  if (view) goTo(undefined, undefined, mode);
}

export function travel(from) {
  inTurn(async () => {
    if (!versions[from].length) return;
    const answer = await ask(versions[from].at(-1));
    timeline.travel(from);
    if (versions.mode === "setup" && answer.step) versions.mode = "play";
    accept(answer, versions.now);
  });
}

export function accept(answer, { file, name, stamp, test = Date.now() }, animate = false) {
  timeline.advance({ text: answer.text, file, name, stamp, test, game: answer.game, step: answer.step });
  timeline.keep();
  view = answer;
  if (answer.kit) {
    // A table of another size takes a new page.
    if (kit && kit.art.artwork.rowSize !== answer.kit.art.artwork.rowSize) return page.reload();
    kit = answer.kit;
    page.useKit();
  }
  page.draw(animate);
}
