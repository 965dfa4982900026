// The list of commands, the details of one, and the timeline's marks.

const ROW_HEIGHT = 26;
const isRefusal = (step) => Boolean(step.told.refusal);
const isMismatch = (step) => Boolean(step.difference || step.failures.length);
const startsTurn = (step) => step.told.events.some((event) => event.event === "turnStart");

// Only the rows in sight exist, so a long game costs no more than a short one.
function drawList(steps, current) {
  const list = byId("list");
  const first = Math.max(0, Math.floor(list.scrollTop / ROW_HEIGHT) - 5);
  const rows = steps.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 10).map((step, offset) => {
    const at = first + offset;
    const classes = ["row", step.told.answer && "output" in step.told.answer && "query", startsTurn(step) && "new-turn"];
    const row = html(
      "div",
      {
        class: classes.filter(Boolean).join(" "), id: `row${at}`, role: "option", "data-at": at,
        "aria-selected": at === current, "aria-posinset": at + 1, "aria-setsize": steps.length,
      },
      html("span", { class: "number" }, step.number < 0 ? "" : step.number),
      html("span", { class: "label" }, step.told.label.replace(/card(Attacker|Attacked)=/g, "")),
      Boolean(step.comment) && html("span", { class: "commented", title: step.comment }, "✎ comment"),
      isRefusal(step) && html("span", { class: "refused" }, `✕ ${step.told.refusal.rule}`),
      isMismatch(step) && html("span", { class: "differs" }, "≠ differs"),
      html("span", { class: "line" }, `:${step.line}`),
    );
    row.style.top = `${at * ROW_HEIGHT}px`;
    return row;
  });
  byId("rows").replaceChildren(...rows);
  list.setAttribute("aria-activedescendant", `row${current}`);
}

function revealRow(steps, at) {
  const list = byId("list");
  byId("rows").style.height = `${steps.length * ROW_HEIGHT}px`;
  const margin = Math.min(2 * ROW_HEIGHT, list.clientHeight / 3);
  const [lowest, highest] = [(at + 1) * ROW_HEIGHT + margin - list.clientHeight, at * ROW_HEIGHT - margin];
  list.scrollTop = Math.max(lowest, Math.min(list.scrollTop, highest));
}

// Indented, but with each list of plain values on one line.
function jsonText(value) {
  return JSON.stringify(value, null, 2).replace(/\[\n(?:\s*(?:"(?:[^"\\\n]|\\.)*"|[\w.-]+),?\n)+\s*\]/g, (list) =>
    list.replace(/\n\s*/g, " "));
}

function commandText(command) {
  const inline = (value) => JSON.stringify(value, null, 1).replace(/\n\s*/g, " ");
  const members = Object.entries(command).map(([key, value]) => `${inline(key)}: ${inline(value)}`);
  return `{ ${members.join(members.length > 2 ? ",\n  " : ", ")} }`;
}

// Lines come as [text, kind], where the kind is "same", "differs" or "gap".
function sideBySide({ sides, fields }) {
  const line = ([text, kind]) => html(kind === "differs" ? "mark" : "span", { class: kind }, `${text}\n`);
  const columns = sides.map((lines, index) =>
    html("div", {}, html("h3", {}, REPLAY.sideNames[index]), html("pre", {}, lines.length ? lines.map(line) : "(no entry)")));
  const hasEscapedSpace = sides.flat().some(([text]) => text.includes("\\u0020"));
  return [
    html("ul", {}, fields.map((field) => html("li", {}, html("code", {}, field)))),
    hasEscapedSpace && html("p", { class: "hint" }, html("code", {}, "\\u0020"), " is a space."),
    html("div", { class: "sides" }, columns),
  ];
}

function drawDetail(step, viewer) {
  const { told, difference, scene: { choice } } = step;
  const section = (title, content) => [html("h3", {}, title), content];
  const secret = html("p", {}, `Player ${viewer} cannot see this.`);
  const visible = canSee(told, viewer);
  const events = told.events.filter((event) => canSee(event, viewer));
  const parts = [
    html("h2", {}, step.number < 0 ? "Start of the game" : `Step ${step.number}`, html("small", {}, `line ${step.line}`)),
    step.comment && html("p", { id: "comment", class: "verdict" }, html("b", { class: "commented" }, "✎ Comment: "), step.comment),
    told.command && html("pre", { id: "command" }, commandText(told.command)),
    told.refusal && html("p", { class: "verdict refused" }, html("b", {}, `✕ Refused by rule ${told.refusal.rule}: `), told.refusal.message),
    step.failures.map((text) => html("p", { class: "verdict differs" }, html("b", {}, "≠ Expectation failed: "), visible && text)),
    difference && [html("p", { class: "verdict differs" }, html("b", {}, "≠ The outputs differ here")), visible ? sideBySide(difference) : []].flat(),
    events.length > 0 && section("Events", html("ul", { id: "events" }, events.map((event) => html("li", {}, event.text, html("small", {}, event.rule))))),
    choice && section(`Player ${choice.player} must choose`, html("div", {}, choice.prompt,
      canSee(choice, viewer) && html("ol", { start: 0 }, choice.options.map((option) => html("li", {}, option))))),
    told.answer && !(difference && visible) && section("Output",
      visible ? html("pre", { id: "output" }, jsonText("output" in told.answer ? told.answer.output : told.answer)) : secret),
  ];
  byId("detail").replaceChildren(...parts.flat().filter(Boolean));
  byId("detail").scrollTop = 0;
}

// Player 2's turns are in the upper lane and player 1's in the lower, as they sit at the table.
function drawTimeline(steps) {
  const last = Math.max(1, steps.length - 1);
  const lanes = { 1: "", 2: "" };
  let from = 0;
  steps.forEach((step, at) => {
    const { turn } = steps[from].scene;
    if (step.scene.turn === turn && at < last) return;
    lanes[turn] += `M${from} ${turn === 2 ? 9 : 17}H${at}v8H${from}z`;
    from = at;
  });
  const ticks = (test, top) => steps.map((step, at) => (test(step) ? `M${at} ${top}v7` : "")).join("");
  byId("marks").setAttribute("viewBox", `0 0 ${last} 34`);
  byId("marks").replaceChildren(
    svg("path", { class: "p1", d: lanes[1] }),
    svg("path", { class: "p2", d: lanes[2] }),
    svg("path", { class: "refusal", d: ticks(isRefusal, 27) }),
    svg("path", { class: "mismatch", d: ticks(isMismatch, 0) }),
  );
  byId("scrub").max = steps.length - 1;
}
