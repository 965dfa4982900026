// The recorder's page. It sends the scenario with each edit, and draws what the server answers.

const LAST_STEP = 2 ** 31 - 1;
const MODES = ["setup", "play", "expect"];
const ADVICE = {
  setup: "Click a card in the list to add it, or drag it onto the table or a hand. Then choose Play.",
  play: "Move for either side: pick a card and its target, or drag it. Illegal moves are recorded too.",
  expect: "Click a card, one of its numbers, a hero, the mana or an empty place to expect it.",
};
const modeButtons = document.querySelectorAll("#modes [data-mode]");
const timeline = createHistory(DATA.storageKey);
const { versions } = timeline;
// The server's last answer, and the artwork and palette of its ruleset.
let view = null;
let kit = null;
let board = null;
// Whether what is being drawn follows a refused request, so that fields must show the old values again.
let hasFailed = false;
let queue = Promise.resolve();
let waiting = 0;

// Requests go one at a time, so that each edit starts from the one before. Resolves to whether it worked.
function inTurn(work) {
  document.body.setAttribute("aria-busy", ++waiting > 0);
  const attempt = async () => {
    try {
      await work();
      return true;
    } catch (error) {
      if (error.status === undefined) reportError(error);
      else notify(error.message);
      hasFailed = true;
      if (view) draw();
      hasFailed = false;
      return false;
    } finally {
      document.body.setAttribute("aria-busy", --waiting > 0);
    }
  };
  return (queue = queue.then(attempt));
}

function ask({ text, file, game, step }, change) {
  return call("POST", "/api/record/show", { text, file, game, step, edit: change, kit: kit?.key });
}

const load = async (version) => accept(await ask(version), version);

// `step` is where the edit applies, if not at the present step.
function edit(kind, value, step) {
  return inTurn(async () => {
    const answer = await ask({ ...versions.now, step: step ?? versions.now.step }, { kind, value });
    if (kind === "addGame") versions.mode = "setup";
    if (versions.mode === "setup" && answer.step) versions.mode = "play";
    accept(answer, versions.now, kind === "move" && !answer.steps[answer.step - 1].refusal);
  });
}

// Setting up shows the start, and any other mode goes back to the step that was left.
function goTo(game, step, mode) {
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

function setMode(mode) {
  if (view) goTo(undefined, undefined, mode);
}

function travel(from) {
  inTurn(async () => {
    if (!versions[from].length) return;
    const answer = await ask(versions[from].at(-1));
    timeline.travel(from);
    if (versions.mode === "setup" && answer.step) versions.mode = "play";
    accept(answer, versions.now);
  });
}

function accept(answer, { file, name, stamp, test = Date.now() }, animate = false) {
  timeline.advance({ text: answer.text, file, name, stamp, test, game: answer.game, step: answer.step });
  timeline.keep();
  view = answer;
  if (answer.kit && !useKit(answer.kit)) return;
  draw(animate);
}

// Returns false if the table has another size, which takes a new page.
function useKit(next) {
  if (kit && kit.art.artwork.rowSize !== next.art.artwork.rowSize) {
    removeEventListener("beforeunload", askBeforeLeaving);
    location.reload();
    return false;
  }
  kit = next;
  board ??= createLiveBoard(kit.art, { onGesture: (gesture) => edit("move", gesture), onSpot: onKeyAtSpot });
  ART.cards = new Map(kit.art.artwork.cards.map((card) => [card.name, card]));
  drawPalette();
  drawSubjects();
  return true;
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
  drawSteps();
  drawJson();
  drawFile();
}

// Returns whether the click or key was the recorder's, and not part of a move.
function onBoardEvent(event) {
  if (versions.mode === "setup") onSetupClick(event.target);
  else if (versions.mode === "expect" || event.shiftKey || event.target.closest(".info, #status")) onExpectClick(event);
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
    "/": () => goTo(undefined, undefined, "setup").then(() => byId("search").select()),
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
  onExpectClick(event);
});
addEventListener("keydown", onShortcut);
// The file may have been edited while another window was in front.
addEventListener("focus", () => view && versions.now.file && inTurn(noteStamp));
startSetup();
startSteps();
startFiles();
begin();
