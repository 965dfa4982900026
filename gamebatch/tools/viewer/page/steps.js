// The replay's data, the list of commands, the details of one, and the timeline's marks.

import { createBoard } from "board";
import { byId, canSee, html, section, svg } from "gamebatch/tools/viewer/page/dom.js";
import { withNames } from "gamebatch/tools/viewer/page/words.js";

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

export const REPLAY = unpool(JSON.parse(byId("data").textContent));
for (const difference of REPLAY.differences) REPLAY.steps[difference.step].difference = difference;
export const board = createBoard({ artwork: REPLAY.artwork, animations: REPLAY.animations, scenes: REPLAY.steps.map((step) => step.scene) });

const ROW_HEIGHT = matchMedia("(pointer: coarse)").matches ? 40 : 26;
byId("list").style.setProperty("--row", `${ROW_HEIGHT}px`);
const PLAYER_COLOURS = 6;
export const NAMES = REPLAY.played?.names ?? {};
const named = (text) => (REPLAY.played ? withNames(text, NAMES) : [text]);
const standingOut = (step) => step.told.events.filter((event) => event.standsOut && canSee(event, viewer()));
export const viewer = () => Number(byId("viewer").value);
export const isRefusal = (step) => Boolean(step.told.refusal);
export const isMismatch = (step) => Boolean(step.difference || step.failures.length);
export const startsTurn = (steps, at) => board.startsTurn(steps[at], steps[at - 1]);

// Only the rows in sight exist, so a long game costs no more than a short one.
export function drawList(steps, current) {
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
      standingOut(step).length > 0 && html("span", { class: "stands-out" }, `✸ ${[...new Set(standingOut(step).map(({ event }) => event))].join(", ")}`),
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

export function revealRow(steps, at) {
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

const ruleText = (rule) => (Object.hasOwn(REPLAY.ruleTexts, rule) ? REPLAY.ruleTexts[rule] : "");
const letterTag = (letter) => (letter ? html("b", { class: "letter" }, letter) : null);

function withLetters(text, letters = []) {
  const pieces = letters.flatMap(({ letter, at }, index) => [...named(text.slice(letters[index - 1]?.at ?? 0, at)), letterTag(letter)]);
  return [...pieces, ...named(text.slice(letters.at(-1)?.at ?? 0))];
}

// An event whose rule has a text opens to show it.
function eventItem({ text, rule, standsOut }, letters) {
  const line = [html("span", { class: standsOut ? "gist stands-out" : "gist" }, withLetters(text, letters)), html("small", {}, rule)];
  if (!ruleText(rule)) return html("li", {}, line);
  return html("li", {}, html("details", {}, html("summary", { title: ruleText(rule) }, line), html("p", { class: "hint" }, ruleText(rule))));
}

function refusalVerdict({ rule, message }, letters) {
  return [
    html("p", { class: "verdict refused gist" }, html("b", {}, `✕ Refused by rule ${rule}: `), message),
    ruleText(rule) && html("p", { id: "rule", class: "hint" }, html("b", {}, `Rule ${rule}: `), ruleText(rule)),
    letters.length > 0 && html("p", { id: "aims", class: "hint" }, letters.map(({ name, letter }) => html("span", {}, name, letterTag(letter)))),
  ];
}

export function drawDetail(step, viewer) {
  const { told, difference, scene } = step;
  const secret = html("p", {}, `${viewer > 0 ? `Player ${viewer}` : "A spectator"} cannot see this.`);
  const visible = canSee(told, viewer);
  const events = told.events.filter((event) => canSee(event, viewer));
  // After a move that was carried out, its positions may hold other cards.
  const changedNothing = !told.private?.[viewer] && (told.refusal || (told.answer && "output" in told.answer));
  const letters = board.mark?.({ scene, command: changedNothing ? told.command : null, events }) ?? { command: [], events: [] };
  const parts = [
    html("h2", {}, step.number < 0 ? "Start of the game" : `Step ${step.number}`, html("small", {}, `line ${step.line}`)),
    step.comment && html("p", { id: "comment", class: "verdict" }, html("b", { class: "commented" }, "✎ Comment: "), step.comment),
    told.command && html("pre", { id: "command" }, told.private?.[viewer] ?? commandText(told.command)),
    told.refusal && !told.private?.[viewer] && refusalVerdict(told.refusal, letters.command),
    step.failures.map((text) => html("p", { class: "verdict differs gist" }, html("b", {}, "≠ Expectation failed: "), visible && text)),
    difference && [html("p", { class: "verdict differs gist" }, html("b", {}, "≠ The outputs differ here")), visible ? sideBySide(difference) : []].flat(),
    board.details(scene, viewer),
    events.length > 0 && section("Events", html("ul", { id: "events" }, events.map((event, at) => eventItem(event, letters.events[at])))),
    told.answer && !(difference && visible) && section("Output",
      visible ? html("pre", { id: "output" }, jsonText("output" in told.answer ? told.answer.output : told.answer)) : secret),
  ];
  byId("detail").replaceChildren(...parts.flat().filter(Boolean));
  byId("detail").scrollTop = 0;
  drawGist(step, viewer);
}

// On a narrow screen the details are below the fold, so their gist stays by the buttons.
function drawGist({ number, told }, viewer) {
  const label = board.label(told.private?.[viewer] ?? told.label);
  const weight = (line) => Number(line.matches(".stands-out"));
  const lines = [...byId("detail").querySelectorAll(".gist")].sort((one, other) => weight(other) - weight(one)).map((line) => {
    const tone = ["refused", "differs", "stands-out"].find((name) => line.classList.contains(name));
    return html("span", { class: tone }, [...line.cloneNode(true).childNodes]);
  });
  const output = byId("output") && html("code", {}, byId("output").textContent.slice(0, 400));
  byId("gist").replaceChildren(html("code", {}, number < 0 ? label : `${number}: ${label}`), html("span", {}, lines, output));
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

export function drawTimeline(steps) {
  const last = Math.max(1, steps.length - 1);
  const players = REPLAY.players[steps[0].game];
  const ticks = (test, top) => steps.map((step, at) => (test(step) ? `M${at} ${top}v7` : "")).join("");
  byId("marks").setAttribute("viewBox", `0 0 ${last} 34`);
  byId("marks").replaceChildren(
    ...players.map((_, index) => lane(steps, players, index)),
    svg("path", { class: "stands-out", d: ticks((step) => standingOut(step).length, 27) }),
    svg("path", { class: "refusal", d: ticks(isRefusal, 27) }),
    svg("path", { class: "mismatch", d: ticks(isMismatch, 0) }),
  );
  byId("scrub").max = steps.length - 1;
}
