// The replay's data, the list of commands, the details of one, and the timeline's marks.

// Equal values come out as the same object, so `===` tells whether something has changed.
function unpool(pool) {
  const values = [];
  for (const item of pool) {
    if (!Array.isArray(item)) {
      values.push(item);
      continue;
    }
    const parts = item.slice(1).map((index) => values[index]);
    values.push(item[0] < 0 ? parts : Object.fromEntries(values[item[0]].map((key, at) => [key, parts[at]])));
  }
  return values.at(-1);
}

const REPLAY = unpool(JSON.parse(byId("data").textContent));
for (const difference of REPLAY.differences) REPLAY.steps[difference.step].difference = difference;
const board = createBoard({ artwork: REPLAY.artwork, animations: REPLAY.animations, scenes: REPLAY.steps.map((step) => step.scene) });

const ROW_HEIGHT = 26;
const PLAYER_COLOURS = 6;
const isRefusal = (step) => Boolean(step.told.refusal);
const isMismatch = (step) => Boolean(step.difference || step.failures.length);
const startsTurn = (steps, at) => board.startsTurn(steps[at], steps[at - 1]);

// Only the rows in sight exist, so a long game costs no more than a short one.
function drawList(steps, current) {
  const list = byId("list");
  const first = Math.max(0, Math.floor(list.scrollTop / ROW_HEIGHT) - 5);
  const rows = steps.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 10).map((step, offset) => {
    const at = first + offset;
    const classes = ["row", step.told.answer && "output" in step.told.answer && "query", startsTurn(steps, at) && "new-turn"];
    const row = html(
      "div",
      {
        class: classes.filter(Boolean).join(" "), id: `row${at}`, role: "option", "data-at": at,
        "aria-selected": at === current, "aria-posinset": at + 1, "aria-setsize": steps.length,
      },
      html("span", { class: "number" }, step.number < 0 ? "" : step.number),
      html("span", { class: "label" }, board.label(step.told.private?.[viewer()] ?? step.told.label)),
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
  const { told, difference } = step;
  const secret = html("p", {}, `${viewer > 0 ? `Player ${viewer}` : "A spectator"} cannot see this.`);
  const visible = canSee(told, viewer);
  const events = told.events.filter((event) => canSee(event, viewer));
  const parts = [
    html("h2", {}, step.number < 0 ? "Start of the game" : `Step ${step.number}`, html("small", {}, `line ${step.line}`)),
    step.comment && html("p", { id: "comment", class: "verdict" }, html("b", { class: "commented" }, "✎ Comment: "), step.comment),
    told.command && html("pre", { id: "command" }, told.private?.[viewer] ?? commandText(told.command)),
    told.refusal && html("p", { class: "verdict refused" }, html("b", {}, `✕ Refused by rule ${told.refusal.rule}: `), told.refusal.message),
    step.failures.map((text) => html("p", { class: "verdict differs" }, html("b", {}, "≠ Expectation failed: "), visible && text)),
    difference && [html("p", { class: "verdict differs" }, html("b", {}, "≠ The outputs differ here")), visible ? sideBySide(difference) : []].flat(),
    events.length > 0 && section("Events", html("ul", { id: "events" }, events.map((event) => html("li", {}, event.text, html("small", {}, event.rule))))),
    board.details(step.scene, viewer),
    told.answer && !(difference && visible) && section("Output",
      visible ? html("pre", { id: "output" }, jsonText("output" in told.answer ? told.answer.output : told.answer)) : secret),
  ];
  byId("detail").replaceChildren(...parts.flat().filter(Boolean));
  byId("detail").scrollTop = 0;
}

// A player's turns, in a lane of their own. Player 1's is the lowest.
function lane(steps, players, index) {
  const height = 16 / players.length;
  const top = 25 - (index + 1) * height;
  let path = "";
  let from = null;
  steps.forEach((step, at) => {
    const isOnTurn = at < steps.length - 1 && board.onTurn(step.scene).includes(players[index]);
    if (isOnTurn) {
      from ??= at;
    } else if (from !== null) {
      path += `M${from} ${top}H${at}v${height}H${from}z`;
      from = null;
    }
  });
  return svg("path", { class: `p${(index % PLAYER_COLOURS) + 1}`, d: path });
}

function drawTimeline(steps) {
  const last = Math.max(1, steps.length - 1);
  const players = REPLAY.players[steps[0].game];
  const ticks = (test, top) => steps.map((step, at) => (test(step) ? `M${at} ${top}v7` : "")).join("");
  byId("marks").setAttribute("viewBox", `0 0 ${last} 34`);
  byId("marks").replaceChildren(
    ...players.map((_, index) => lane(steps, players, index)),
    svg("path", { class: "refusal", d: ticks(isRefusal, 27) }),
    svg("path", { class: "mismatch", d: ticks(isMismatch, 0) }),
  );
  byId("scrub").max = steps.length - 1;
}
